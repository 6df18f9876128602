"""Finds the routes, stops and destinations of a venue's timetables by the words that a visitor has for them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from rapidfuzz import fuzz, process

from foyer.core.venue import Line
from foyer.language.departures import DepartureCues

Key = tuple[str, ...]
_Index = dict[Key, dict[int, str]]  # for each line that has such a name, how it spells it

FEWEST_FOR_A_SUFFIX = 6  # names, half of which must have a word for it to be the operator's and not the place's
MISSPELT_FROM, SHORTEST_MISSPELT = 85, 6
MOST_OFFERED = 6


@dataclass(frozen=True)
class Choice:
    """A name that the visitor said, and the lines that it picks. It picks none if the timetable lacks it."""

    said: str
    lines: dict[int, str] = field(default_factory=dict, hash=False)  # with the name as each spells it
    between: tuple[str, ...] = ()  # the different places that it may mean
    is_here: bool = False  # it is one of the venue's own stops


class StopNames:
    def __init__(self, lines: Sequence[Line], not_called_at: Iterable[str], cues: DepartureCues) -> None:
        self._cues = cues
        keys = {name: cues.name_key(name) for line in lines for name in (*line.calls, line.to, line.stop)}
        counts = Counter(word for key in keys.values() for word in set(key[1:]) if not word.isdigit())
        common = (word for word, count in counts.items() if 2 * count > len(keys) >= FEWEST_FOR_A_SUFFIX)
        self._suffixes = frozenset(common) - cues.generic
        self._calls: _Index = {}
        self._signs: _Index = {}
        self._stops: _Index = {}
        self._routes: dict[str, dict[int, str]] = {}
        bare = {name: self._bare(key) for name, key in keys.items()}
        for number, line in enumerate(lines):
            for index, names in ((self._calls, line.calls), (self._signs, [line.to]), (self._stops, [line.stop])):
                for name in filter(keys.get, names):
                    index.setdefault(bare[name], {}).setdefault(number, name)
            for code in {line.platform, line.stop if len(keys[line.stop]) == 1 else ""} - {""}:
                for label in cues.stop_labels:
                    self._stops.setdefault(cues.name_key(f"{label} {code}"), {})[number] = code
        for name in {name for line in lines for name in (line.route, line.long_name)} - {""}:
            named = {number: line.route for number, line in enumerate(lines) if name in (line.route, line.long_name)}
            self._routes.setdefault("".join(cues.name_key(name)), {}).update(named)
        self._unserved = {self._bare(cues.name_key(name)) for name in not_called_at}
        self._spellings = {"".join(key): key for key in (*self._signs, *self._calls)}
        self._readings = {reading: key for key in self._spellings.values() if (reading := cues.reading_of(key))}
        self._names = {*self._calls, *self._signs, *self._stops, *self._unserved}
        self._names |= {telling for telling in map(self._telling, self._names) if len(telling) > 1}
        self.longest = max(map(len, keys.values()), default=0) + 1

    def is_a_name(self, said: Key) -> bool:
        """With or without its operator's name, or a word such as "station"."""
        return said[0] not in self._suffixes and (self._bare(said) in self._names or self._as_read(said) != said)

    def shortest_form(self, words: Sequence[str]) -> Key:
        """Of a stop's name, as a visitor would say it."""
        needless = self._suffixes | self._cues.generic
        return tuple(word for word in words if self._cues.name_word(word) not in needless) or tuple(words)

    def route(self, said: Key) -> dict[int, str]:
        return self._routes.get("".join(said), {})

    def own_stop(self, said: Key) -> dict[int, str]:
        said = self._bare(said)
        return self._stops.get(said) or _union(self._stops, _holding(self._stops, self._telling(said)))

    def destination(self, said: Key, written: str) -> Choice:
        """A whole name beats the start of one, and that a word from the middle: San Francisco is not South of it."""
        said = self._bare(self._as_read(said))
        telling = self._telling(said)
        if said in self._calls:
            return Choice(written, self._calls[said])
        if any(self._telling(stop) == telling for stop in self._stops) and said not in self._signs:
            return Choice(written, is_here=True)
        if said in self._unserved:
            return Choice(written)
        for words in (said, telling):
            starting = [key for key in self._calls if key[: len(words)] == words]
            # "Millbrook Station" may be listed as Millbrook, but is not Millbrook Road.
            starting = starting if words == said else [key for key in starting if self._telling(key) == words]
            if lines := _union(self._signs, [key for key in self._signs if key[: len(said)] == said]) | _union(
                self._calls, starting + self._called_like(said, telling)
            ):
                return Choice(written, lines)
        for index in (self._calls, self._signs):
            if len(holding := _holding(index, said)) > 1:
                names = (next(iter(index[key].values())) for key in holding[:MOST_OFFERED])
                return Choice(written, between=tuple(names))
            if holding:
                return Choice(written, index[holding[0]])
        return Choice(written, self._misspelt(said))

    def _called_like(self, said: Key, telling: Key) -> list[Key]:
        """Trains that go beyond a terminus call there too, though the stop is spelt otherwise than on the sign."""
        return [key for key in self._calls if key[: len(telling)] == telling] if said in self._signs else []

    def _misspelt(self, said: Key) -> dict[int, str]:
        letters = "".join(said)
        if len(letters) < SHORTEST_MISSPELT or any(map(str.isdigit, letters)):
            return {}
        close = process.extract(letters, list(self._spellings), scorer=fuzz.ratio, score_cutoff=MISSPELT_FROM, limit=2)
        if len(close) != 1 or close[0][0][0] != letters[0]:
            return {}
        key = self._spellings[close[0][0]]
        return self._calls.get(key) or self._signs[key]

    def _as_read(self, said: Key) -> Key:
        """The name that is read so, for one that was typed by its sound."""
        return said if said in self._names else self._readings.get(self._cues.reading_of(said), said)

    def _bare(self, key: Key) -> Key:
        return tuple(word for word in key if word not in self._suffixes) or key

    def _telling(self, key: Key) -> Key:
        return tuple(word for word in key if word not in self._cues.generic) or key


def _holding(index: _Index, said: Key) -> list[Key]:
    return [key for key in index if set(said) <= set(key)]


def _union(index: _Index, keys: Iterable[Key]) -> dict[int, str]:
    return {line: name for key in keys for line, name in index[key].items()}
