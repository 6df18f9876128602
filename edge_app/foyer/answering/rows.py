"""Chooses among the rows that share an id: by kiosk, by date, and by who is asking."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time

from foyer.core.templates import SLOT_FORMS, SUBJECT_FORMS, Placeholder, fold, placeholders
from foyer.core.venue import Answer, Venue
from foyer.english.calendar_words import CalendarWords
from foyer.english.phrases import as_sentence, notice

MOST_NOTICES_WITHOUT_CLOCK = 2


@dataclass(frozen=True)
class Needs:
    """What the rows of one id look up."""

    placeholders: tuple[Placeholder, ...]
    forms: frozenset[str]
    kinds: frozenset[str]  # of the slots that it cannot do without

    @property
    def day(self) -> bool:
        """Whether the answer changes with the day that is asked about."""
        return "entry_hours" in self.forms or not self.forms.isdisjoint(SUBJECT_FORMS)


class AnswerRows:
    def __init__(self, venue: Venue, kiosk_name: str | None) -> None:
        self._calendar = CalendarWords.of(venue.settings)
        self._needs: dict[str, Needs] = {}
        self._rows: dict[str, list[Answer]] = {}
        for row in venue.answers:
            if row.kiosk is None or fold(row.kiosk) == fold(kiosk_name or ""):
                self._rows.setdefault(row.id, []).append(row)

    @property
    def ids(self) -> Sequence[str]:
        return list(self._rows)

    def needs(self, answer_id: str) -> Needs:
        if answer_id not in self._needs:
            texts = (text for row in self._rows.get(answer_id, ()) for text in (row.text, row.child_text))
            wanted = tuple(found for text in texts for found in placeholders(text))
            kinds = frozenset(found.kind for found in wanted if found.form in SLOT_FORMS)
            self._needs[answer_id] = Needs(wanted, frozenset(found.form for found in wanted), kinds)
        return self._needs[answer_id]

    def has_rows_for(self, answer_id: str, child: bool) -> bool:
        return bool(self._for_visitor(answer_id, child))

    def current(self, answer_id: str, now: datetime | None, child: bool = False) -> Answer | None:
        """The row that holds now, with `text` as this visitor should hear it. With no clock, only an undated one."""
        rows = [row for row in self._for_visitor(answer_id, child) if _holds(row, now)]
        return max(rows, key=_precedence, default=None)

    def with_notices(self, answer_id: str, built: date, child: bool) -> Answer | None:
        """For a kiosk with no clock: the undated row, then notices with their dates."""
        undated = self.current(answer_id, None, child)
        notices = [row for row in self._for_visitor(answer_id, child) if _is_dated(row)]
        notices.sort(key=lambda row: row.starts or datetime.min)
        may_hold = [row for row in notices if (row.expires or datetime.max) > datetime.combine(built, time())]
        said = may_hold[:MOST_NOTICES_WITHOUT_CLOCK] or ([] if undated else notices[-1:])
        if not said:
            return undated
        texts = [notice(self._calendar.lifetime(row.starts, row.expires), row.text) for row in said]
        if undated:
            return replace(undated, text=" ".join([as_sentence(undated.text), *texts]))
        return replace(said[0], text=" ".join(texts))

    def _for_visitor(self, answer_id: str, child: bool) -> list[Answer]:
        rows = self._rows.get(answer_id, [])
        if child:
            rows = [replace(row, text=row.child_text) if row.child_text else row for row in rows]
        return [row for row in rows if row.text]


def _is_dated(row: Answer) -> bool:
    return bool(row.starts or row.expires)


def _holds(row: Answer, now: datetime | None) -> bool:
    return (row.starts or datetime.min) <= now < (row.expires or datetime.max) if now else not _is_dated(row)


def _precedence(row: Answer) -> tuple[object, ...]:
    """A notice beats one kiosk's standing answer: directions are no use when the lift is broken."""
    ends_sooner = datetime.max - (row.expires or datetime.max)
    return _is_dated(row), row.kiosk is not None, row.starts or datetime.min, ends_sooner, bool(row.child_text)
