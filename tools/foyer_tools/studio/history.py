"""The collected logs, as the studio needs them: each turn in brief, and each different question once."""

import hashlib
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from foyer.core.reply import Outcome
from foyer.core.venue import code_of
from foyer.language.language import Language
from foyer.language.loading import load, shipped
from foyer.visit_log.records import Report, Turn
from foyer_tools.servicing.store import LoggedTurn, VisitStore
from foyer_tools.venue_reader.layouts import MAX_QUESTION_LETTERS

# Replies that leant on an earlier turn, so that their words mean nothing alone.
IN_CONTEXT = frozenset({"follow-up", "confirmed", "slot-filled", "said-no", "nothing-pending", "repeated"})
WAIT_STAGES = ("silence", "reply", "voice")  # recognising and understanding happen during the silence
EARLY_EMERGENCIES = frozenset({"foyer.fire", "foyer.injury", "foyer.lost_child"})  # a 0.1.0 log marks no turn urgent


@dataclass(slots=True)
class Asked:
    """Every turn that had the same words."""

    seen: str  # their fingerprint
    words: str  # in normal form
    language: str  # the code of that in which they were first asked
    latest: LoggedTurn
    count: int = 0
    failures: int = 0
    recording: str | None = None  # the id of a turn that has one

    @property
    def text(self) -> str:
        return self.latest.words.heard if self.latest.words else self.words


class Moment(NamedTuple):
    """One turn."""

    kiosk_id: str
    visit: str
    about: float
    timed: bool  # by a trusted clock
    outcome: Outcome
    answer: str | None
    wait_ms: float | None  # from the end of speech to the start of the answer
    asked: Asked | None
    urgent: bool
    language: str  # its code


@dataclass(frozen=True)
class History:
    moments: list[Moment] = field(default_factory=list)
    asked: dict[str, Asked] = field(default_factory=dict)  # by fingerprint
    kiosks: list[Report] = field(default_factory=list)


def fingerprint(words: str) -> str:
    """Lets a table say that a question has been dealt with, without keeping what was said."""
    return "q" + hashlib.blake2b(words.encode(), digest_size=8).hexdigest()  # the letter stops Excel seeing a number


def language_in(tag: str, default: Language) -> Language:
    """A log may hold one that the venue has since dropped, or that only a newer Foyer speaks."""
    code = code_of(tag)
    return load(code) if code != default.code and code in shipped() else default


def read_history(store: VisitStore, default: Language) -> History:
    history = History(kiosks=store.kiosks())

    @cache
    def identify(heard: str, tag: str) -> tuple[str, str, str] | None:
        language = language_in(tag, default)
        words = language.text.plain(heard[:MAX_QUESTION_LETTERS])
        is_question = 0 < len(words) <= MAX_QUESTION_LETTERS and language.cues.agrees(words.split()) is None
        return (fingerprint(words), words, language.code) if is_question else None

    turns = list(store.turns())
    # Someone in danger may say more before or after, and the same words may have gone unnoticed another time.
    urgent = [logged for logged in turns if _is_urgent(logged.turn)]
    urgent_visits = {(logged.kiosk_id, logged.turn.visit) for logged in urgent}
    codes = {code_of(logged.turn.language) for logged in turns}.intersection(shipped()) | {default.code}
    cries = (identify(logged.words.heard, code) for logged in urgent if logged.words for code in codes)
    urgent_words = {identity[0] for identity in cries if identity}
    for logged in turns:
        turn, asked = logged.turn, None
        is_ordinary = turn.reason not in IN_CONTEXT and (logged.kiosk_id, turn.visit) not in urgent_visits
        identity = identify(logged.words.heard, turn.language) if is_ordinary and logged.words else None
        if identity and identity[0] not in urgent_words:
            asked = history.asked.setdefault(identity[0], Asked(*identity, logged))
            _add(asked, logged)
        timings = turn.timings_ms
        wait_ms = sum(timings[stage] for stage in WAIT_STAGES) if all(map(timings.__contains__, WAIT_STAGES)) else None
        about, timed = max(0.0, logged.about), turn.at is not None
        what = turn.outcome, turn.answer, wait_ms, asked, _is_urgent(turn), code_of(turn.language)
        history.moments.append(Moment(logged.kiosk_id, turn.visit, about, timed, *what))
    return history


def _is_urgent(turn: Turn) -> bool:
    best = turn.candidates[0].id if turn.candidates else None
    return turn.urgent or (turn.outcome == "builtin" and turn.reason == "understood" and best in EARLY_EMERGENCIES)


def _add(asked: Asked, logged: LoggedTurn) -> None:
    turn = logged.turn
    asked.count += 1
    asked.failures += turn.outcome == "unknown" or (turn.outcome == "clarify" and turn.reason != "missing-slot")
    if logged.about >= asked.latest.about:
        asked.latest = logged
    if logged.has_sound:
        asked.recording = turn.id
