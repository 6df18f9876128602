"""Chooses among the rows that share an id: by kiosk, by date, and by who is asking."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta

from foyer.core.templates import fold
from foyer.core.venue import Answer
from foyer.language.statements import DateRange, Statement
from foyer.language.wording import Wording

MOST_NOTICES_SAID = 2


class AnswerRows:
    def __init__(self, answers: Sequence[Answer], kiosk_name: str | None, wording: Wording) -> None:
        self._wording = wording
        self._rows: dict[str, list[Answer]] = {}
        for row in answers:
            if row.kiosk is None or fold(row.kiosk) == fold(kiosk_name or ""):
                self._rows.setdefault(row.id, []).append(row)

    @property
    def ids(self) -> Sequence[str]:
        return list(self._rows)

    def has_rows_for(self, answer_id: str, child: bool) -> bool:
        return bool(self._for_visitor(answer_id, child))

    def current(self, answer_id: str, now: datetime | None, child: bool = False) -> Answer | None:
        """The row that holds now, with `text` as this visitor should hear it. With no clock, only an undated one."""
        rows = [row for row in self._for_visitor(answer_id, child) if _holds(row, now)]
        return max(rows, key=_precedence, default=None)

    def has_notices(self, answer_id: str) -> bool:
        return any(map(_is_dated, self._rows.get(answer_id, ())))

    def on_days(self, answer_id: str, days: Sequence[date], child: bool) -> Answer | None:
        """For days other than today. A notice comes with its dates, since its words may say "today"."""
        rows = [row for row in self._for_visitor(answer_id, child) if _is_dated(row)]
        notices = [row for row in rows if any(_touches(row, day) for day in days)]
        return self._with_dates(None, notices) if notices else self.current(answer_id, None, child)

    def with_notices(self, answer_id: str, built: date, child: bool) -> Answer | None:
        """For a kiosk with no clock: the undated row, then notices with their dates."""
        undated = self.current(answer_id, None, child)
        notices = [row for row in self._for_visitor(answer_id, child) if _is_dated(row)]
        notices.sort(key=lambda row: row.starts or datetime.min)
        may_hold = [row for row in notices if (row.expires or datetime.max) > datetime.combine(built, time())]
        said = may_hold or ([] if undated else notices[-1:])
        return self._with_dates(undated, said) if said else undated

    def _with_dates(self, undated: Answer | None, said: Sequence[Answer]) -> Answer:
        standing = [Statement("dialogue.standing-answer", text=undated.text)] if undated else []
        dated = (Statement("dialogue.notice", dates=_lifetime(row), text=row.text) for row in said[:MOST_NOTICES_SAID])
        more = [Statement("dialogue.more-notices")] * (len(said) > MOST_NOTICES_SAID)
        untranslated = any(row.untranslated for row in (undated, *said[:MOST_NOTICES_SAID]) if row)
        return replace(undated or said[0], text=self._wording.say(*standing, *dated, *more), untranslated=untranslated)

    def _for_visitor(self, answer_id: str, child: bool) -> list[Answer]:
        rows = self._rows.get(answer_id, [])
        if child:
            rows = [replace(row, text=row.child_text) if row.child_text else row for row in rows]
        return [row for row in rows if row.text]


def _lifetime(row: Answer) -> DateRange:
    return DateRange(row.starts and row.starts.date(), row.expires and (row.expires - timedelta.resolution).date())


def _touches(row: Answer, day: date) -> bool:
    dates = _lifetime(row)
    return (dates.first or date.min) <= day <= (dates.last or date.max)


def _is_dated(row: Answer) -> bool:
    return bool(row.starts or row.expires)


def _holds(row: Answer, now: datetime | None) -> bool:
    return (row.starts or datetime.min) <= now < (row.expires or datetime.max) if now else not _is_dated(row)


def _precedence(row: Answer) -> tuple[object, ...]:
    """A notice beats one kiosk's standing answer: directions are no use when the lift is broken."""
    ends_sooner = datetime.max - (row.expires or datetime.max)
    return _is_dated(row), row.kiosk is not None, row.starts or datetime.min, ends_sooner, bool(row.child_text)
