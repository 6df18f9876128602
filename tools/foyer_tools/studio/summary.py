"""Counts what a manager wants to know from the logs."""

import math
import time
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cache
from zoneinfo import ZoneInfo

import numpy as np

from foyer.core.venue import Settings, code_of
from foyer.language.loading import load, shipped
from foyer.visit_log.records import DAY_S, Report
from foyer_tools.studio.draft import Draft
from foyer_tools.studio.history import Asked, History, Moment
from foyer_tools.studio.label_store import Label
from foyer_tools.studio.quoting import Quotes
from foyer_tools.venue_reader.taught import ANSWER

MOST_LISTED = 10
MOST_BARS = 120
QUARTER_HOUR_S = 900  # every zone is a whole number of these from UTC
WAIT_STEP_S, WAIT_STEPS = 0.25, 12
VISITS_TO_BE_QUOTED = 2  # a saved report outlives the 90 days, and what one visitor alone said may be about them
OUTCOMES = {
    "answered": "answered",
    "builtin": "answered",
    "found": "answered",
    "clarify": "asked",
    "unknown": "declined",
}


@dataclass(frozen=True)
class Ranked:
    title: str
    count: int
    taught: bool = False  # a gap that has been labelled since, and no longer fails
    language: str = ""  # the code of its title's


@dataclass(frozen=True)
class LanguageSummary:
    name: str
    visits: int
    questions: int
    declined: int
    shares: dict[str, float]


@dataclass(frozen=True)
class KioskSummary:
    report: Report
    collected: date
    visits: int
    shares: dict[str, float]


@dataclass(frozen=True)
class Summary:
    settings: Settings
    made: date
    visits: int
    untimed_visits: int
    questions: int
    noises: int
    urgent: int  # turns in which someone was sent to help
    urgent_visits: int
    shares: dict[str, float]  # per cent of the questions: answered, asked, declined, and urgent if any were
    days_a_bar: int
    by_day: dict[date, int]  # visits, by each bar's first day
    last_day: date | None
    by_hour: list[int]
    top_questions: list[Ranked]
    top_gaps: list[Ranked]
    unquoted_gaps: int
    waits_s: tuple[float, float] | None  # the median, and the 95th percentile
    by_wait: list[int]  # in steps of WAIT_STEP_S; the last is open-ended
    kiosks: list[KioskSummary]
    languages: list[LanguageSummary]  # empty where there is only one


def summarise(
    history: History,
    draft: Draft,
    labels: Mapping[str, Label],
    quotes: Quotes,
    days: int | None,
    to_keep: bool,
    failing: Collection[str] = (),
) -> Summary:
    settings, now = draft.venue.settings, time.time()
    zone = ZoneInfo(settings.timezone) if settings.timezone else None
    quarter = cache(lambda number: datetime.fromtimestamp(number * QUARTER_HOUR_S, zone))

    def local(seconds: float) -> datetime:
        return quarter(max(seconds, DAY_S) // QUARTER_HOUR_S)  # Windows has no local times before 1970

    since = (local(now) - timedelta(days - 1)).replace(hour=0, minute=0).timestamp() if days else 0
    moments = [moment for moment in history.moments if moment.about >= since]
    visits = list({(moment.kiosk_id, moment.visit): moment for moment in reversed(moments)}.values())
    dates = Counter(local(visit.about).date() for visit in visits)
    hours = Counter(local(visit.about).hour for visit in visits if visit.timed)
    days_a_bar, by_day = _by_day(dates)
    answers = Counter(moment.answer for moment in moments if moment.answer)
    mended = {seen for seen, label in labels.items() if seen not in failing and not draft.lacking(label)}
    gaps, unquoted = _gaps(moments, labels, mended, quotes, VISITS_TO_BE_QUOTED if to_keep else 1)
    waits_s = np.clip([moment.wait_ms / 1000 for moment in moments if moment.wait_ms is not None], 0, DAY_S)
    outcomes: dict[str, Counter[str]] = defaultdict(Counter)
    for moment in moments:
        outcomes[moment.kiosk_id][_kind(moment)] += 1
    overall, kiosk_visits = sum(outcomes.values(), Counter[str]()), Counter(visit.kiosk_id for visit in visits)
    return Summary(
        settings=settings,
        made=local(now).date(),
        visits=len(visits),
        untimed_visits=len(visits) - hours.total(),
        questions=len(moments) - overall["noise"],
        noises=overall["noise"],
        urgent=overall["urgent"],
        urgent_visits=len({(moment.kiosk_id, moment.visit) for moment in moments if moment.urgent}),
        shares=_shares(overall),
        days_a_bar=days_a_bar,
        by_day=by_day,
        last_day=max(dates, default=None),
        by_hour=[hours[hour] for hour in range(24)],
        top_questions=[
            Ranked(draft.title(name), count, language=draft.language.code)
            for name, count in answers.most_common(MOST_LISTED)
        ],
        top_gaps=gaps,
        unquoted_gaps=unquoted,
        waits_s=(float(np.median(waits_s)), float(np.percentile(waits_s, 95))) if len(waits_s) else None,
        by_wait=np.bincount(np.minimum(waits_s // WAIT_STEP_S, WAIT_STEPS).astype(int), None, WAIT_STEPS + 1).tolist(),
        kiosks=[
            KioskSummary(one, local(one.collected).date(), kiosk_visits[one.kiosk_id], _shares(outcomes[one.kiosk_id]))
            for one in sorted(history.kiosks, key=lambda one: one.title)
        ],
        languages=_by_language(moments, settings),
    )


def _kind(moment: Moment) -> str:
    return "urgent" if moment.urgent else OUTCOMES.get(moment.outcome, "noise")


def _by_language(moments: Sequence[Moment], settings: Settings) -> list[LanguageSummary]:
    """A visit counts once, in the language in which it ended. The venue's own come first, even with no visit."""
    outcomes = defaultdict(Counter[str], {code_of(tag): Counter[str]() for tag in settings.languages})
    for moment in moments:
        outcomes[moment.language if moment.language in shipped() else ""][_kind(moment)] += 1
    last = {(moment.kiosk_id, moment.visit): moment.language for moment in moments}
    visits = Counter(code if code in shipped() else "" for code in last.values())
    return [
        LanguageSummary(
            load("en").calendar.language_name(code) if code else "Others",
            visits[code],
            counts.total() - counts["noise"],
            counts["declined"],
            _shares(counts),
        )
        for code, counts in outcomes.items()
        if len(outcomes) > 1
    ]


def _shares(outcomes: Counter[str]) -> dict[str, float]:
    questions = outcomes.total() - outcomes["noise"]
    kinds = [*OUTCOMES.values(), *["urgent"] * bool(outcomes["urgent"])]
    return {kind: 100 * outcomes[kind] / questions for kind in kinds} if questions else {}


def _by_day(dates: Counter[date]) -> tuple[int, dict[date, int]]:
    """A long period goes by whole weeks."""
    if not dates:
        return 1, {}
    first = min(dates)
    span = (max(dates) - first).days + 1
    step = 1 if span <= MOST_BARS else 7 * math.ceil(span / 7 / MOST_BARS)
    bars = {first + timedelta(start): 0 for start in range(0, span, step)}
    for day, count in dates.items():
        bars[day - timedelta((day - first).days % step)] += count
    return step, bars


def _gaps(
    moments: Sequence[Moment], labels: Mapping[str, Label], mended: Collection[str], quotes: Quotes, fewest_visits: int
) -> tuple[list[Ranked], int]:
    """Declined questions, together where their content words are the same; and how many cannot be quoted."""
    wordings: dict[str, tuple[Asked, list[str]]] = {}
    for moment in moments:
        if moment.outcome == "unknown" and (asked := moment.asked):
            wordings.setdefault(asked.seen, (asked, []))[1].append(moment.visit)
    groups: dict[tuple[str, frozenset[str]], list[tuple[str, str, list[str]]]] = defaultdict(list)
    withheld = 0
    for seen, (asked, visits) in wordings.items():
        if seen in labels and labels[seen].verdict != ANSWER:
            continue
        if text := quotes.of(asked):
            groups[asked.language, frozenset(quotes.stems(text, asked.language) or [text])].append((seen, text, visits))
        else:
            withheld += 1
    gaps = []
    for (language, _), group in groups.items():
        if len({visit for _, _, visits in group for visit in visits}) >= fewest_visits:
            seen, text, _ = max(group, key=lambda wording: (len(wording[2]), -len(wording[1])))
            gaps.append(Ranked(text, sum(len(visits) for _, _, visits in group), seen in mended, language))
    return sorted(gaps, key=lambda gap: -gap.count)[:MOST_LISTED], withheld + len(groups) - len(gaps)
