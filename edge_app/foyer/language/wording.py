"""Puts statements into a language's words, from its `wording.toml`.

An entry is a text with `{gaps}`, or a table of such texts. One of those is chosen by the statement's `place` (`venue`
when there is none, or else its plural category), by its `count`, or by the kind of value; `other` serves for the rest.
In `{gap:a,b}`, each word is `sentence`, is one of `_EDITS`, or names a form of the value, which the language may
invent: `{day:on}` uses the entry `day.on`.
"""

import re
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from datetime import time
from functools import cache
from itertools import groupby
from string import Formatter
from typing import Any

from foyer.core.reply import Table
from foyer.language.calendar import Calendar
from foyer.language.grammar import Grammar
from foyer.language.statements import (
    MOST_ROWS,
    Date,
    DateRange,
    Day,
    Filling,
    Grid,
    Listing,
    Month,
    Name,
    OpeningTimes,
    Statement,
    Value,
    Weekdays,
)
from foyer.language.text import FULL_STOPS, TextRules

_BETWEEN_SENTENCES = re.compile(rf"(?:^|[{FULL_STOPS}:：\n–—-])\s*\Z")
_ALL_DAY = ((time(), time()),)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


_EDITS: dict[str, Callable[[str], str]] = {
    "capital": capitalised,
    "lower": str.lower,
    "no-mark": lambda text: text.rstrip(FULL_STOPS).lstrip("¿¡").rstrip("\u00a0\u202f "),
    "no-stop": lambda text: text.rstrip(".。"),
    "heading": lambda text: " ".join(re.sub(r"(?<=[a-z])(?=[A-Z])|[_-]", " ", text).lower().split()),  # coffeeDrink
}


def entries_of(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    """Each text with its dotted id."""
    for key, entry in table.items():
        yield from entries_of(entry, f"{prefix}{key}.") if isinstance(entry, dict) else [(prefix + key, entry)]


@cache
def _gaps(entry: str) -> tuple[tuple[str, str | None, list[str]], ...]:
    return tuple((text, gap, spec.split(",") if spec else []) for text, gap, spec, _ in Formatter().parse(entry))


class Wording:
    def __init__(self, catalogue: Mapping[str, Any], calendar: Calendar, grammar: Grammar, text: TextRules) -> None:
        self._entries = dict(entries_of(catalogue))
        self._calendar = calendar
        self._grammar = grammar
        self._text = text
        self._full_stop = self._entries.get("full-stop", ".")
        self._edits = _EDITS | {"sentence": self._as_sentence}

    def say(self, *statements: Value) -> str:
        """Whole sentences, one after another. The author's own text is left as it is."""
        said = (one if isinstance(one, str) else capitalised(self._phrase(one)) for one in statements)
        return self._entries["between.sentences"].join(filter(None, said))

    def tabulate(self, grid: Grid) -> Table:
        rows = tuple(tuple(map(self.say, row)) for row in grid.rows[:MOST_ROWS])
        more = self.say(Statement("list.cut", count=MOST_ROWS)) if len(grid.rows) > MOST_ROWS else ""
        return Table(capitalised(self._phrase(grid.title)), rows, tuple(map(self.say, grid.header)), more)

    def fill(self, parts: Iterable[str | Filling]) -> str:
        """Joins the author's text and what its placeholders stand for, mending articles and verbs to suit."""
        text, afterword = "", list[Statement]()
        last: tuple[str, str] | None = None  # the text before the last placeholder, and its name if it was one
        for part in parts:
            if isinstance(part, str):
                doubled_stop = last and part[:1] == self._full_stop == text[-1:]
                text += part[1:] if doubled_stop else self._grammar.agreeing(*last, part) if last else part
                continue
            stands_alone = bool(_BETWEEN_SENTENCES.search(text))
            if stands_alone and part.sentences:
                said = self.say(*part.sentences)
            else:
                said = self._phrase(part.phrase)
                afterword += part.afterword
                if stands_alone and text.rstrip()[-1:] in FULL_STOPS and self._grammar.opens_with_article(said):
                    said = capitalised(said)
            last = text, said if isinstance(part.phrase, Name) else ""
            text = self._grammar.with_name(text, said)
        return self.say(self._as_sentence(text), *afterword) if afterword else text

    def written_sentences(self, text: str) -> list[str]:
        return self._text.sentences(text)

    def stock_sentences(self, but: Container[str] = ()) -> Iterator[str]:
        """Those with no gaps, which a build can render as speech. `but` names tables to leave out."""
        texts = (text for id, text in self._entries.items() if id.partition(".")[0] not in but)
        return (text for text in texts if "{" not in text and text[1:].endswith(tuple(FULL_STOPS)))

    def _as_sentence(self, text: str) -> str:
        return text if text.rstrip("\"'”’“»)」』）\u00a0").endswith(tuple(FULL_STOPS)) else text + self._full_stop

    def _phrase(self, value: Value, form: str = "plain") -> str:
        match value:
            case str() | int():
                return str(value)
            case Statement():
                return self._entry(value.id, self._variant(value.values), value.values)
            case Name():
                return self._grammar.definite(value.text) if value.definite else value.text
            case Listing():
                items = [self._phrase(item, form) for item in value.items]
                if value.joined_by == "pause":
                    return self._entries["between.parts"].join(items)
                return items[0] if len(items) == 1 else self._calendar.joined(items, value.joined_by)
            case Date():
                return self._calendar.date(value.day, value.weekday, value.year)
            case None:
                return ""
        kind, variant, values = self._taken_apart(value)
        return self._entry(f"{kind}.{form}", variant, values)

    def _taken_apart(
        self, value: time | Day | DateRange | Weekdays | Month | OpeningTimes
    ) -> tuple[str, str, Mapping[str, Value]]:
        """A value's kind and variant, and what the entries for it may use."""
        match value:
            case time():
                variant = "other" if value.hour or value.minute else "midnight"
                return "time", variant, {"time": self._calendar.clock(value)}
            case Day(day, today, dated):
                ahead = (day - today).days if today else None
                if ahead == 0 or (ahead is not None and 0 < ahead < 7 and not dated):
                    return "day", "other" if ahead else "today", {"day": self._calendar.weekday_names[day.weekday()]}
                return "day", "other", {"day": Date(day, year=ahead is None or not -7 <= ahead < 365)}
            case DateRange(first, last):
                variant = "one-day" if first == last else "both" if first and last else "from" if first else "until"
                start = Date(first, weekday=False, year=last is None or first.year != last.year) if first else None
                return (
                    "dates",
                    variant,
                    {"first": start, "last": Date(last, weekday=False, year=True) if last else None},
                )
            case Weekdays(days):
                runs = list(self._runs(days))
                variant = "all" if len(days) == 7 else "other" if all(isinstance(run, str) for run in runs) else "run"
                return "weekdays", variant, {"days": Listing(runs)}
            case Month(number):
                return "month", "other", {"month": self._calendar.month_names[number - 1]}
            case OpeningTimes(times):
                spans = Listing(Statement("range", first=opens, last=closes) for opens, closes in times)
                return "times", "all-day" if times == _ALL_DAY else "other" if times else "closed", {"spans": spans}

    def _runs(self, weekdays: Sequence[int]) -> Iterator[Value]:
        for _, neighbours in groupby(enumerate(weekdays), lambda pair: pair[1] - pair[0]):
            run = [self._calendar.weekday_names[weekday] for _, weekday in neighbours]
            yield from [Statement("range", first=run[0], last=run[-1])] if len(run) > 2 else run

    def _variant(self, values: Mapping[str, Value]) -> str:
        if isinstance(count := values.get("count"), int):
            return self._calendar.plural_category(count)
        return self._grammar.number(place.text) if isinstance(place := values.get("place"), Name) else "venue"

    def _entry(self, id: str, variant: str, values: Mapping[str, Value]) -> str:
        entry = self._entries.get(id) or self._entries.get(f"{id}.{variant}") or self._entries[f"{id}.other"]
        text = ""
        for plain, gap, words in _gaps(entry):
            text += plain
            if gap:
                said = self._phrase(values[gap], next((word for word in words if word not in self._edits), "plain"))
                for edit in filter(None, map(self._edits.get, words)):
                    said = edit(said)
                text += said
        return text
