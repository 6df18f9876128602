"""Cuts a question into clauses, and finds what the visitor rules out. Speech may come with no punctuation."""

import re
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from foyer.language.text import Token

_PUNCTUATION = re.compile(r"[,;:.?!…()¿¡、。，；：？！（）]|\s[-–—]|[–—]")


@dataclass(frozen=True)
class Clause:
    span: range
    asks: bool = False  # a question or a request; otherwise it only sets the scene
    rules_out: bool = False  # "I don't need X-ray", "apart from yoga", "I've just come from the café"
    refuses: bool = False  # of those, one that says outright what is not wanted
    corrects: bool = False  # "sorry, I mean the gym"
    past: bool = False  # its day is not the one that is asked about


class ClauseReader:
    """Reads the table `clauses` of `cues.toml`."""

    def __init__(self, patterns: Mapping[str, Any]) -> None:
        self._patterns = patterns

    def split(self, text: str, tokens: Sequence[Token], inside: Container[int], named: Container[int]) -> list[Clause]:
        """No clause starts at a position `inside` a name or a day. `named` is where those start."""
        words = [token.word for token in tokens]
        starts = [0]
        for at in range(1, len(words)):
            if at not in inside:
                between = text[tokens[at - 1].end : tokens[at].start]
                if _PUNCTUATION.search(between) or self._starts_at(words, starts[-1], at, named):
                    starts.append(at)
        spans = [range(start, end) for start, end in pairwise([*starts, len(words)]) if start < end]
        return [self._clause(span, " ".join(words[span.start : span.stop])) for span in spans]

    def _starts_at(self, words: Sequence[str], start: int, at: int, named: Container[int]) -> bool:
        before, rest = " ".join(words[start:at]), " ".join(words[at : at + 6])
        if self._is("lead_in", before, whole=True):
            return False
        if "ends" in self._patterns:
            return bool(re.search(self._patterns["ends"], f"{before} | {rest}"))
        if self._is("exception", rest) or self._is("correction", rest) or self._is("joined_clause", rest):
            return True
        denial = re.match(self._patterns["denial"], rest)
        if denial and any(at + skipped in named for skipped in range(1, denial[0].count(" ") + 1)):
            return not self._is("set_aside", f"{self._core(before)} {rest}")
        if re.search(self._patterns["leads_on"], before):
            return False
        if self._is("question", self._core(before)):
            return False
        return self._is("new_question", rest) or (self._is("request", rest) and at - start > 1)

    def _clause(self, span: range, said: str) -> Clause:
        core = self._core(said)
        refuses = self._is("refusal", core) or self._is("exception", core)
        rules_out = refuses or self._is("set_aside", core)
        asks = not rules_out and (self._is("question", core) or self._is("request", core))
        past = not asks and bool(re.search(self._patterns["past"], said))
        return Clause(
            span, asks, rules_out, refuses, self._is("correction", said) or self._is("correction", core), past
        )

    def _core(self, said: str) -> str:
        return re.sub(rf"^(?:{self._patterns['lead_in']}) ", "", said)

    def _is(self, name: str, said: str, whole: bool = False) -> bool:
        return bool(re.match(rf"(?:{self._patterns[name]}){'$' if whole else '(?= |$)'}", said))
