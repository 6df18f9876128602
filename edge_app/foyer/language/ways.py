"""The words by which a visitor asks the way, says where from, and says what they cannot climb. Reads `ways.toml`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from typing import Any, Literal

from foyer.core.venue import Means
from foyer.language.patterns import spans_of, with_parts
from foyer.language.statements import Statement
from foyer.language.text import TextRules, word_set

Wish = Literal["needs-lift", "any-way", "denied", "no-lift", "step-free", "stairs"]
WayCue = Literal["from", "is_at", "not_from", "onward", "here", "there", "back", "nearest", "asks", "to"]


class WayCues:
    def __init__(self, data: Mapping[str, Any], text: TextRules) -> None:
        self._data = data
        self._text = text
        self.words = text.vocabulary(data["words"])
        self.alike = frozenset(map(text.stem, word_set(data["alike"])))
        self.same_places = [frozenset(map(text.stem, word_set(line))) for line in data["same_places"]]
        self._main_word: Literal["last", "first", "either"] = data.get("main_word", "last")
        parts = text.patterns(data["parts"])
        self._wishes: dict[Wish, str] = with_parts(text.patterns(data["wishes"]), parts)
        self._after_a_route = with_parts(text.patterns(data["after_a_route"]), parts)["step-free"]
        self._patterns, self._after = text.patterns(data["patterns"]), text.patterns(data.get("after", {}))
        self._means: Mapping[Means, str] = text.patterns(data["means"])

    def is_alike(self, stems: Sequence[str]) -> bool:
        """Whether a name is of something of which any will do."""
        return stems[0 if self._main_word == "first" else -1] in self.alike

    def shortenings(self, name: tuple[str, ...]) -> set[tuple[str, ...]]:
        """The stems of each part of a name that keeps its main word. A number or a letter at its end may go too."""
        text = self._text
        stems = tuple(map(text.stem, name))
        if self._main_word == "first":  # an adjective may still lead: "grand ascenseur"
            leading = len(list(takewhile((text.articles | text.neutral_qualifiers).__contains__, name[:-1])))
            return {stems[at:end] for at in range(leading + 1) for end in range(leading + 1, len(stems) + 1)}
        bare = stems[:-1] if stems[-1].isdigit() or text.is_a_letter(stems[-1]) else stems
        found = {whole[at:] for whole in (stems, bare) for at in range(len(whole))}
        # "Toilette West" is a toilet, but the "Bahnhof Apotheke" is no station.
        return found | {stems[:1]} if self._main_word == "either" and stems[0] in self.alike else found

    def wishes(self, words: Sequence[str]) -> Iterator[tuple[Wish, range]]:
        left = list(words)
        for wish, pattern in self._wishes.items():
            for _, span in spans_of(pattern, left):
                left[span.start : span.stop] = ["_"] * len(span)
                yield wish, span

    def doubts_the_steps(self, words: Sequence[str]) -> bool:
        """As "is there a lift?" does, when it follows a route."""
        return bool(re.search(self._after_a_route, " ".join(words)))

    def says(self, cue: WayCue, words: Sequence[str]) -> bool:
        return bool(re.search(self._patterns[cue], " ".join(words)))

    def follows(self, cue: WayCue, words: Sequence[str], span: range) -> bool:
        return cue in self._after and bool(re.match(self._after[cue], " ".join(words[span.stop :])))

    def marks(self, cue: WayCue, words: Sequence[str], span: range) -> bool:
        """Whether the words before these, or those after, give them that part in the question."""
        return self.says(cue, words[: span.start]) or self.follows(cue, words, span)

    def means_named(self, name: str) -> Means | None:
        said = self._text.plain(name)
        return next((means for means, pattern in self._means.items() if re.fullmatch(pattern, said)), None)

    def floor(self, written: str) -> Statement:
        forms = (form for form, pattern in self._data["floors"].items() if re.fullmatch(pattern, written.lower()))
        return Statement(f"routes.floor.{next(forms, 'other')}", floor=written)

    def height(self, floor: str) -> int | None:
        """Only for telling up from down. None where the name does not show it."""
        if figures := re.fullmatch(r"(?:[^\W\d]{3,} )?(-?\d+)", floor):
            return int(figures[1])
        nouns = self._text.stems_of_fact(self._data["floor_fact"])
        words = [word for word in self._text.words(floor) if self._text.stem(word) not in nouns]
        said = " ".join(word for word in words if word not in self._text.articles)
        named = (height for height, pattern in self._data["heights"].items() if re.fullmatch(pattern, said))
        number = next(named, self._text.stem(said))
        return int(number) if re.fullmatch(r"-?\d+", number) else None
