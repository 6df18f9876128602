"""The words by which a visitor asks about buses and trains, times of day among them. Reads `departures.toml`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from foyer.core.venue import Vehicle
from foyer.language.patterns import spans_of, with_parts
from foyer.language.text import TextRules, Token, in_lower_case, word_set

Which = Literal["later", "earlier", "both", "last", "first", "several", "next"]
Relation = Literal["between", "beyond", "after", "by", "before", "around", "at", "ahead"]
DepartureCue = Literal[
    "timing",
    "how_long",
    "departures",
    "pointer",
    "there",
    "other_matters",
    "station",
    "some_day",
    "route",
    "which_one",
    "from",
    "to",
]
NOON, MIDNIGHT = 12 * 60, 24 * 60
_COLONS = (":", "：")
_FIGURES_OR_LETTERS = re.compile(r"\d+|[^\W\d_]+|(?<=\d)\.(?=\d)")


class Unit(NamedTuple):
    """A word, or a whole number in figures."""

    text: str
    span: range  # of words; the parts of "X5" share theirs
    typed: bool = False  # it was written with figures


@dataclass(frozen=True)
class ClockTime:
    minutes: int  # from midnight
    certain: bool  # otherwise it may mean twelve hours later


@dataclass(frozen=True)
class TimeMention:
    relation: Relation
    time: ClockTime  # for `ahead`, the minutes from now
    until: ClockTime | None = None


class DepartureCues:
    def __init__(self, data: Mapping[str, Any], text: TextRules) -> None:
        self._text = text
        self._clock = data["clock"]
        parts = text.patterns(data["parts"])
        self._times: dict[Relation, str] = with_parts(text.patterns(data["times"]), parts)
        self._ahead: dict[str, str] = with_parts(text.patterns(data["ahead"]), parts)
        self._which: dict[Which, str] = with_parts(text.patterns(data["which"]), parts)
        self._patterns: dict[DepartureCue, str] = with_parts(text.patterns(data["patterns"]), parts)
        self._after: dict[DepartureCue, str] = with_parts(text.patterns(data.get("after", {})), parts)
        self._same = {
            word: said.split()[0] for key, said in data["same_words"].items() for word in (key, *said.split())
        }
        self.vehicles: dict[str, Vehicle] = {
            word: vehicle for vehicle, words in data["vehicles"].items() for word in words.split()
        }
        self.words = text.vocabulary(data["words"]).union(self.vehicles, text.function_words, text.padding)
        self.generic = frozenset(map(self.name_word, word_set(data["generic"])))
        self.stop_labels = word_set(data["stop_labels"])
        self._with_a_stop: list[str] = data["with_a_stop"]
        self._vehicle_words: dict[str, str] = {vehicle: words.split()[0] for vehicle, words in data["vehicles"].items()}

    def round_a_stop(self, vehicle: Vehicle) -> Iterator[tuple[list[str], list[str]]]:
        """The words before and after a stop's name, in some usual questions."""
        for question in self._with_a_stop:
            before, _, after = question.replace("{vehicle}", self._vehicle_words[vehicle]).partition("{stop}")
            yield list(self._text.words(before)), list(self._text.words(after))

    def units(self, text: str, tokens: Sequence[Token]) -> list[Unit]:
        written = [in_lower_case(text[token.start : token.end]) for token in tokens]
        typed = [any(map(str.isdigit, one)) and not self._text.is_ordinal(one) for one in written]
        spelt = ["" if is_typed else token.word for token, is_typed in zip(tokens, typed, strict=True)]
        units, at = list[Unit](), 0
        while at < len(tokens):
            if typed[at]:
                span = range(at, at + sum(token.start == tokens[at].start for token in tokens[at:]))
                colon = [":"] * bool(at and typed[at - 1] and text[tokens[at - 1].end : tokens[at].start] in _COLONS)
                parts = (part.replace(".", ":") for part in _FIGURES_OR_LETTERS.findall(written[at]))
                units += [Unit(part, span, typed=True) for part in (*colon, *parts)]
            else:
                said, end = self._text.cardinal_at(spelt, at) or (spelt[at], at + 1)
                units.append(Unit(said, span := range(at, end)))
            at = span.stop
        return units

    def name_word(self, unit: str) -> str:
        """The form in which the words of stops' names are compared."""
        return self._same.get(unit) or self._text.stem(unit.replace("'", ""))

    def reading_of(self, key: Sequence[str]) -> str:
        return "".join(map(self._text.reading_of, key))

    def name_key(self, name: str) -> tuple[str, ...]:
        return tuple(self.name_word(unit.text) for unit in self.units(name, self._text.tokens(name)))

    def find(self, cue: DepartureCue, said: Sequence[str]) -> list[range]:
        return [span for _, span in spans_of(self._patterns[cue], said)]

    def marks(self, cue: DepartureCue, said: Sequence[str], span: range) -> bool:
        """Whether the words before these, or those after, give them that part in the question."""
        is_marked_after = cue in self._after and re.match(self._after[cue], " ".join(said[span.stop :]))
        return bool(is_marked_after or self.find(cue, said[: span.start]))

    def which(self, said: Sequence[str]) -> tuple[Which, int, range] | None:
        """With how many are wanted, or 0."""
        for which, pattern in self._which.items():
            for match, span in spans_of(pattern, said):
                return which, int(match.groupdict().get("count") or 0), span
        return None

    def time(self, said: Sequence[str]) -> tuple[TimeMention, range] | None:
        for minutes, pattern in self._ahead.items():
            for match, span in spans_of(pattern, said):
                ahead = int(minutes) * int(match.groupdict().get("count") or 1)
                return TimeMention("ahead", ClockTime(ahead, certain=True)), span
        for relation, pattern in self._times.items():
            for match, span in spans_of(pattern, said):
                if time := self._clock_time(match["clock"]):
                    until = match.groupdict().get("until")
                    return TimeMention(relation, time, self._clock_time(until) if until else None), span
        return None

    def _clock_time(self, said: str) -> ClockTime | None:
        clock = self._clock
        added = next((minutes for words, minutes in clock["words"].items() if re.search(rf"\b{words}\b", said)), 0)
        is_named, rest = added >= NOON, " ".join(str(clock.get("hours", {}).get(word, word)) for word in said.split())
        for name, sign in (("past", 1), ("to", -1)):
            if match := re.search(clock[name], rest):
                added, rest = added + sign * int(match["minutes"]), match["rest"]
        if is_named:
            return ClockTime(added, certain=True)
        if not (figures := re.search(clock["figures"], rest)):
            return None
        hour, minute = int(figures["hour"]), int(figures["minute"] or 0) + added
        if hour > 24 or minute >= 60:
            return None
        if hour > 12 or figures["hour"].startswith("0"):
            return ClockTime(hour * 60 + minute, certain=True)
        minutes = hour % 12 * 60 + minute
        if re.search(clock["night"], said):
            return ClockTime(minutes + (MIDNIGHT if hour % 12 < 5 else NOON), certain=True)
        is_pm = bool(re.search(clock["pm"], said))
        if minutes < 0 and not is_pm:  # "halb zwölf"
            minutes += NOON
        if is_pm or re.search(clock["am"], said):
            return ClockTime(minutes + NOON * is_pm, certain=True)
        return ClockTime(minutes, certain=False)
