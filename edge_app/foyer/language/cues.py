"""The words by which a visitor agrees, refuses, asks for a search, points back, or shows that they have more to say."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any, Literal, get_args

from foyer.language.clauses import ClauseReader
from foyer.language.text import FULL_STOPS, TextRules, word_set

HoursAspect = Literal["week", "opening", "closing", "holidays"]
Ending = Literal["complete", "may-go-on", "unfinished"]
VoiceRequest = Literal["slower", "faster", "louder", "quieter"]
LONGEST_OPENING = 2  # words, as in "No, ..." and "In Spanish, ..."


@dataclass(frozen=True)
class Signals:
    agrees: bool | None = None  # True for a plain yes, False for a plain no, and None for anything more or else
    carries_on: bool = False  # "and ...", "what about ...", "no, I meant ..."
    points_back: bool = False  # "when does it close?", "and the phone number?"
    asks_the_way: bool = False
    search_for: str | None = None
    picks: int | None = None  # "the second one"; -1 for the last
    voice: frozenset[VoiceRequest] = frozenset()  # "speak up", "more slowly"


class Cues:
    """Reads `cues.toml`."""

    def __init__(self, data: Mapping[str, Any], text: TextRules) -> None:
        self._text = text
        self._yes, self._no = word_set(data["yes"]), word_set(data["no"])
        self._in_a_reply = self._yes | self._no | text.vocabulary(data["around_yes_or_no"])
        self._patterns = text.patterns(data["patterns"])  # `re` compiles each when it is first used
        self._hours = text.patterns(data["hours"])
        picks = text.patterns(data["picks"]).items()
        self._picks = [(int(number), self._patterns["pick"].replace("<pick>", pick)) for number, pick in picks]
        self._voice = text.patterns(data["voice"])
        self._about_the_voice = text.vocabulary(data["voice"]["words"])
        self._idioms = text.patterns({"idioms": data["idioms"]})["idioms"]
        self.about_a_language = text.vocabulary(data["about_a_language"])
        self.clauses = ClauseReader(text.patterns(data["clauses"]))
        self.general_event_words = text.vocabulary(data["general_event_words"])

    def signals(self, text: str, words: Sequence[str]) -> Signals:
        said, patterns = " ".join(words), self._patterns
        search = re.fullmatch(patterns["search"], text, re.IGNORECASE | re.DOTALL)
        return Signals(
            agrees=self.agrees(words),
            carries_on=bool(re.match(patterns["carries_on"], said)),
            points_back=bool(re.search(patterns["points_back"], said)),
            asks_the_way=bool(re.search(patterns["asks_the_way"], said)),
            search_for=search["query"].rstrip(f"{FULL_STOPS} ") if search else None,
            voice=self._voice_requests(words),
            picks=next((number for number, pick in self._picks if re.fullmatch(pick, said)), None),
        )

    def agrees(self, words: Sequence[str]) -> bool | None:
        said, idioms = re.subn(self._idioms, "", " ".join(words))
        if not self._in_a_reply.issuperset(words := said.split()):
            return None
        if self._no.intersection(words):
            return False
        return True if idioms or self._yes.intersection(words) or re.match(self._patterns["yes"], said) else None

    def _voice_requests(self, words: Sequence[str]) -> frozenset[VoiceRequest]:
        """Only where nothing else is spoken of: "is there a quieter room?" is a question for the venue."""
        said = " ".join(words) if self._about_the_voice.issuperset(words) else ""
        return frozenset(asked for asked in get_args(VoiceRequest) if said and re.search(self._voice[asked], said))

    def pointer(self, words: Sequence[str]) -> range:
        """The "it" or "there" for which a name could stand; failing that, the empty span at the end.

        A match of no words marks where a subject was left out.
        """
        said = " ".join(words)
        match = re.search(self._patterns["points_back"], said)
        at = said.count(" ", 0, match.start()) if match and " " not in match[0] else len(words)
        return range(at, min(at + bool(match and match[0]), len(words)))

    def hours_aspects(self, words: Sequence[str]) -> frozenset[HoursAspect]:
        said = " ".join(words)
        return frozenset(aspect for aspect in get_args(HoursAspect) if re.search(self._hours[aspect], said))

    def events_named(self, words: Sequence[str]) -> list[str]:
        """The "pilates class" of "when is the next pilates class on?"."""
        match = re.search(self._patterns["names_an_event"], " ".join(words))
        return list(
            takewhile(lambda word: word not in self._text.function_words, match["name"].split() if match else ())
        )

    def ending(self, transcript: str) -> Ending:
        """Whether a recogniser's words stop where a question can. Its punctuation counts."""
        bare = transcript.lower().rstrip(f"{FULL_STOPS} ")
        said = (bare.split() if self._text.has_spaces else self._text.words(bare)) or [""]
        last, closed = said[-1].rstrip(",").lstrip("¿¡"), transcript.endswith(tuple(FULL_STOPS))
        never = last in self._text.never_last or (*said[-2:-1], last) in self._text.never_last_pairs
        if never or (last in self._text.seldom_last and not closed):
            return "unfinished"
        may_go_on = len(said) <= LONGEST_OPENING or last in self._text.seldom_last or bare.endswith((",", "、"))
        return "may-go-on" if may_go_on else "complete"
