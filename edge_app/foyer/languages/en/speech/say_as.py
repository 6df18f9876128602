"""Says names and other words as their `say_as` column asks."""

import re
import unicodedata
from collections.abc import Iterable

from foyer.core.venue import Entry, Pronunciation
from foyer.languages.en.speech.markup import without_markup

_TOKEN = re.compile(r"\d+(?:[.,:]\d+)*|[^\W\d]+|\S")
# Names that are other words, said differently, without their capital.
_NEED_A_CAPITAL = frozenset({"reading", "nice", "polish", "job", "mobile", "slough", "bow", "lead", "august"})

Key = tuple[str, ...]


def _folded(token: str) -> str:
    return (
        token.lower() if token.isascii() else re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", token.lower()))
    )


class SayAs:
    """Costs the same for each word of a text, however many names there are."""

    def __init__(self, lexicon: Iterable[Entry | Pronunciation]) -> None:
        self._names: dict[Key, tuple[str, str, bool]] = {}
        for entry in lexicon:
            if entry.say_as and (name := without_markup(entry.name)):
                is_a_word_too = name.lower() in _NEED_A_CAPITAL and (isinstance(entry, Entry) or name.istitle())
                case_matters = is_a_word_too or (name.isupper() and len(name) <= 4)
                self._names.setdefault(tuple(map(_folded, _TOKEN.findall(name))), (name, entry.say_as, case_matters))
        self._beginnings = {key[:length] for key in self._names for length in range(1, len(key) + 1)}

    def __call__(self, text: str) -> str:
        if not self._names:
            return text
        tokens = list(_TOKEN.finditer(text))
        parts, copied = [], 0
        for first, token in enumerate(tokens):
            if token.start() >= copied and (found := self._longest(text, tokens, first)):
                parts += [text[copied : token.start()], without_markup(found[1])]
                copied = found[0]
        return "".join(parts) + text[copied:]

    def _longest(self, text: str, tokens: list[re.Match[str]], first: int) -> tuple[int, str] | None:
        """Where the longest name that starts at this token ends, and how to say it."""
        key: Key = ()
        found = None
        start = tokens[first].start()
        for position in range(first, len(tokens)):
            key += (_folded(tokens[position][0]),)
            if key not in self._beginnings:
                break
            end = tokens[position].end()
            if key in self._names and _stands_alone(text, start, end):
                name, say_as, case_matters = self._names[key]
                if not case_matters or text[start:end] in {name, name.upper()}:
                    found = end, say_as
        return found


def _stands_alone(text: str, start: int, end: int) -> bool:
    """Not as part of a longer word, or of a mail or web address."""
    return not (
        re.search(r"(?:[\w@]|\w\.)\Z", text[max(0, start - 2) : start])
        or re.match(r"[\w@]|\.[a-z]", text[end : end + 2])
    )
