"""A language's words: their one normal form, shared by training, the recognisers and the kiosk, and their classes."""

import re
import string
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import product, takewhile
from threading import Lock
from typing import Any, NamedTuple, TypeVar

import Stemmer

LONGEST_CARDINAL_DIGITS = 6
LONGEST_THING = 2  # words
_APOSTROPHES = str.maketrans("’‘ʼ`´", "'''''")
_ACCENT = re.compile("[\u0300-\u036f]")
_LETTER_WITH_ITS_MARKS = re.compile(".[\u0300-\u036f\u3099\u309a\uff9e\uff9f]*", re.DOTALL)
_DIGIT = re.compile("[0-9]")
_LETTERS = re.compile(r"[^\W\d_]+")
_AFTER_A_SENTENCE = re.compile(r"(?<=[.?!])\s+|(?<=[。？！])(?![」』）。？！])\s*")
FULL_STOPS = ".?!。？！"
QUESTION_MARKS = ("?", "？")
KANA_AND_KANJI = "\u3040-\u30ff\u3400-\u9fff"  # for a character class

Key = TypeVar("Key")


class Token(NamedTuple):
    word: str  # in normal form
    start: int  # in the text as it was written; the words of one number share theirs
    end: int


def word_set(lines: str | Iterable[str]) -> frozenset[str]:
    return frozenset((lines if isinstance(lines, str) else " ".join(lines)).split())


def unaccented(text: str) -> str:
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text.translate(_APOSTROPHES))))


def _bare(text: str) -> str:
    return unaccented(text).casefold()


def in_lower_case(text: str) -> str:
    return unicodedata.normalize("NFKC", text.translate(_APOSTROPHES)).lower()


class TextRules:
    """Reads `words.toml`."""

    has_spaces = True  # between its words

    def __init__(self, data: Mapping[str, Any], stemmer: str, numbers: str) -> None:
        self.letters = frozenset(data.get("letters", string.ascii_lowercase) + string.digits + " ")  # with no accents
        self._symbols: dict[str, str] = data["symbols"]
        self._fold = in_lower_case if "accented" in data else _bare
        self._accents_restored = {_bare(word): word for word in word_set(data.get("accented", ""))}
        elided = "".join(f"{word}'(?=\\w)|" for word in data.get("elided", "").split())
        symbols = re.escape("".join(self._symbols))
        endings, after_a_stop = data["ordinal_endings"], data.get("after_an_ordinal_stop")
        self._ordinal_stop = after_a_stop and re.compile(rf"(?<![\d.:])\b\d\d?\.(?=\s*(?i:{after_a_stop})\b)")
        marked = rf"\d{{1,6}}(?=[^\w\s])(?:{endings})(?!\w)|" if re.search(r"[:.-]", endings) else ""  # "3:e"
        marked += f"{self._ordinal_stop.pattern}|" if self._ordinal_stop else ""
        self._word = re.compile(rf"{elided}{marked}[^\W_]+(?:(?:'|(?<=\d)[.,](?=\d))[^\W_]+)*|[{symbols}]")
        self._decimal_mark: str = data.get("decimal_mark", ".")
        self._numbers = numbers
        self._ordinal = re.compile(rf"(\d{{1,6}})(?:{endings}|\.)")
        self._number_words = {word: str(number) for word, number in data.get("number_words", {}).items()}
        self._decimal_point: str = data["decimal_point"]
        self._number_links = word_set([data["number_links"], self._decimal_point])
        self._stemmer, self._stemming = stemmer and Stemmer.Stemmer(stemmer), Lock()  # it is not safe across threads
        self._left_by_stemmer: str = data.get("left_by_the_stemmer", "")
        self.articles = word_set(data["articles"])
        self.definite_article: str = data["definite_article"]
        self.determiners = self.articles | word_set(data["determiners"])
        self.before_a_landmark = word_set(data["before_a_landmark"])
        self.after_a_landmark = word_set(data.get("after_a_landmark", ""))
        self.seldom_last = word_set(data["seldom_last"])
        self.never_last = (self.determiners - self.seldom_last) | word_set(data["never_last"])
        self.never_last_pairs = frozenset(product(*map(word_set, data.get("never_last_pairs", ("", "")))))
        self.function_words = self.never_last | self.seldom_last | self.before_a_landmark | word_set(data["function"])
        self.padding = word_set(data["padding"])
        self.stand_ins = word_set(data["stand_ins"])
        self._empty = (self.padding | self.stand_ins | word_set(data["empty"])) - word_set(data["never_empty"])
        self.neutral_qualifiers = word_set(data["neutral_qualifiers"])
        self.before_a_qualifier = self.determiners | word_set(data["before_a_qualifier"])
        self._after_a_name: Mapping[str, str] = data.get("qualifiers_after", {})
        self.before_a_number = word_set(data["before_a_number"])
        self.after_a_number = word_set(data.get("after_a_number", ""))
        self.this_venue: str = data["this_venue"]
        self.any_venue, self.within, self.pointing = (
            word_set(data[key]) for key in ("any_venue", "within", "pointing")
        )
        self.nought = word_set(data["nought"])
        self._not_things = word_set(data["not_things"])
        self._same_facts = [word_set(line) for line in data["same_facts"]]
        self.category_facts: tuple[str, ...] = tuple(data["category_facts"])
        self._swearing = re.compile(rf"\b(?:{data['swearing']})\b", re.IGNORECASE)
        self.stem = lru_cache(maxsize=16384)(self._stem)
        self._spelt_figures = lru_cache(maxsize=4096)(self._spell_figures)

    def words(self, text: str) -> list[str]:
        """Lower case, with no punctuation, and with numbers spelt out. English loses its accents too."""
        folded = self._fold(text)
        return [word for _, _, written in self._split(folded) for word in self._spelt(written)]

    def tokens(self, text: str) -> list[Token]:
        """The same words, each with its place in the text."""
        if text.isascii():
            folded, spans = text.lower(), [(at, at + 1) for at in range(len(text))]
        else:
            letters = [(self._fold(letter[0]), letter.span()) for letter in _LETTER_WITH_ITS_MARKS.finditer(text)]
            folded, spans = "".join(one for one, _ in letters), [span for one, span in letters for _ in one]
        return [
            Token(word, spans[start][0], spans[end - 1][1])
            for start, end, written in self._split(folded)
            for word in self._spelt(written)
        ]

    def _split(self, folded: str) -> Iterator[tuple[int, int, str]]:
        """Where each word starts and ends, and the word."""
        return ((match.start(), match.end(), match[0]) for match in self._word.finditer(folded))

    def plain(self, text: str) -> str:
        return " ".join(self.words(text))

    def joined(self, words: Iterable[str]) -> str:
        """As the language writes them, for showing to a visitor."""
        return (" " * self.has_spaces).join(words)

    def length(self, text: str) -> int:
        """In words as long as English ones."""
        return len(text.split())

    def sentences(self, text: str) -> list[str]:
        ordinals = {found.end() for found in self._ordinal_stop.finditer(text)} if self._ordinal_stop else set()
        gaps = [gap.span() for gap in _AFTER_A_SENTENCE.finditer(text) if gap.start() not in ordinals]
        edges = zip([0, *(end for _, end in gaps)], [*(start for start, _ in gaps), len(text)], strict=True)
        return [text[start:end] for start, end in edges]

    def vocabulary(self, listed: str) -> frozenset[str]:
        """Of a list in the data that says which words a kind of question may have."""
        return word_set(listed)

    def patterns(self, written: Mapping[Key, str]) -> Mapping[Key, str]:
        """A table of the data's regular expressions, made to fit the normal form."""
        return written

    def reading_of(self, word: str) -> str:
        """How it is spelt by its sound, in a language that may be typed so. Otherwise empty."""
        return ""

    def is_a_letter(self, word: str) -> bool:
        """As in "Room B"."""
        return len(word) == 1

    def qualifies(self, words: Sequence[str], start: int, name: range) -> bool:
        """Whether the words from `start` make one phrase with the name that follows them."""
        return words[start - 1] in self.before_a_qualifier if start else name.stop == len(words)

    def qualifier_after(self, following: Sequence[str]) -> int | None:
        """Where "routière" or "guardia" is, among the words that follow a name in its clause."""
        if not (rules := self._after_a_name) or not following:
            return None
        at = int(following[0] in rules["links"].split())
        word, after = (*following[at:], "", "")[:2]
        if not word or word in self.function_words or word in self.neutral_qualifiers or word in self._not_things:
            return None
        may_be_a_verb = not at and after and (after in rules["after_a_verb"].split() or self._names_more(after))
        return None if may_be_a_verb or self.is_number(self.stem(word)) or re.fullmatch(rules["never"], word) else at

    def _names_more(self, word: str) -> bool:
        is_neutral = word in self.neutral_qualifiers or re.fullmatch(self._after_a_name["never"], word)
        return self.is_content(word) and word not in self.function_words and not is_neutral

    def is_content(self, word: str) -> bool:
        """Whether it tells anything of which answer is wanted."""
        return word not in self._empty

    def content_stems(self, words: Iterable[str]) -> set[str]:
        return {self.stem(word) for word in words if word not in self._empty}

    def stems_of_fact(self, fact: str) -> set[str]:
        """The words by which a visitor may call a column of the lexicon."""
        said = set(self.words(fact))
        return set(map(self.stem, said.union(*(same for same in self._same_facts if same & said))))

    def things(self, words: Sequence[str]) -> Iterator[range]:
        """Where a question names something, as far as can be told from "the" and its like."""
        for index, word in enumerate(words, start=1):
            if word in self.determiners and self._not_things.isdisjoint(words[index : index + 1]):
                following = words[index : index + LONGEST_THING]
                if length := len(list(takewhile(lambda word: word not in self.function_words, following))):
                    yield range(index, index + length)

    def spell(self, number: int, ordinal: bool = False) -> tuple[str, ...]:
        from num2words import num2words

        said = num2words(number, lang=self._numbers, to="ordinal" if ordinal else "cardinal")
        return tuple(_LETTERS.findall(self._fold(said)))

    def is_number(self, stem: str) -> bool:
        """Whether it may be part of one."""
        return stem.isdigit() or stem in self._number_links

    def is_ordinal(self, written: str) -> bool:
        return bool(self._ordinal.fullmatch(written))

    def cardinal_at(self, words: Sequence[str], start: int) -> tuple[str, int] | None:
        """The longest number up to 999 that starts here, in digits, and where it ends."""
        ends = range(min(start + 5, len(words)), start, -1)
        return next(((self._said[said], end) for end in ends if (said := tuple(words[start:end])) in self._said), None)

    def number_at(self, words: Sequence[str], start: int) -> tuple[str, int] | None:
        """The whole number that starts here, in digits, and where it ends. "One oh one" and "two fourteen" are too."""
        digits, at = "", start
        while at < len(words):
            if cardinal := self.cardinal_at(words, at):
                digits, at = digits + cardinal[0], cardinal[1]
            elif digits and words[at] in self.nought and tuple(words[at + 1 : at + 2]) in self._said:
                digits, at = digits + "0", at + 1
            elif digits and self.stem(words[at]).isdigit() and len(self.stem(words[at])) > 3:  # thousands
                digits, at = digits + "000", at + 1
            else:
                break
        return (digits, at) if digits else None

    def with_numerals(self, words: Sequence[str]) -> tuple[str, ...]:
        """Writes small numbers in digits, as a recogniser often does."""
        written: list[str] = []
        for index, word in enumerate(words):
            if numeral := index and self._numerals.get((words[index - 1], word)):
                written[-1] = numeral
            else:
                written.append(self._numerals.get((word,), word))
        return tuple(written)

    def without_swearing(self, heard: str) -> str:
        """Keeps swear words, said or misheard, off a public screen."""
        return self._swearing.sub("…", heard)

    def _stem(self, word: str) -> str:
        """One form for all of a word's inflections, and digits for "second" and "two". It need not be a word."""
        with self._stemming:
            stem = self._stemmer.stemWord(word) if self._stemmer else word
            stem = re.sub(self._left_by_stemmer, "", stem) if self._left_by_stemmer else stem
            return self._digits.get(word) or unaccented(stem)

    def _spelt(self, written: str) -> Sequence[str]:
        if not written.isalpha() and _DIGIT.search(written):
            return self._spelt_figures(written)
        return (self._symbols.get(written) or self._accents_restored.get(written, written),)

    def _spell_figures(self, written: str) -> tuple[str, ...]:
        """Such as "101", "2.5", "3rd" or "b12"."""
        if ordinal := self._ordinal.fullmatch(written):
            return self.spell(int(ordinal[1]), ordinal=True)
        said: list[str] = []
        if self._decimal_mark == ",":  # a full stop then stands between thousands, or between hours and minutes
            written = re.sub(r"\.(?=\d{3})", "", written).replace(".", " ").replace(",", ".")
        for part in re.findall(r"\d+|\.|[^\W\d]+", written.replace(",", "")):
            if not (part.isascii() and part.isdigit()):
                said.append(self._decimal_point if part == "." else part)
            else:
                one_by_one = part.startswith("0") or len(part) > LONGEST_CARDINAL_DIGITS
                for number in part if one_by_one else [part]:
                    said += self.spell(int(number))
        return tuple(said)

    @cached_property
    def _digits(self) -> dict[str, str]:
        numbers = (*range(20), *range(20, 101, 10), 1000)
        # The smallest has the word, since "sept" ends "dix-sept" too.
        spelt = ((self.spell(number, ordinal), number) for number in reversed(numbers) for ordinal in (False, True))
        digits = {said[-1]: str(number) for said, number in spelt if said}  # Spanish has no ordinal for nought
        if len(self.spell(21)) == 1:  # "einundzwanzig"
            digits |= {said[0]: number for said, number in self._said.items() if len(said) == 1}
        return digits | self._number_words

    @cached_property
    def _said(self) -> dict[tuple[str, ...], str]:
        """Numbers up to 999, with and without their "and"."""
        said = {self.spell(number): str(number) for number in range(1000)}
        return said | {tuple(word for word in key if word not in self._number_links): n for key, n in said.items()}

    @cached_property
    def _numerals(self) -> dict[tuple[str, ...], str]:
        return {self.spell(number): str(number) for number in range(2, 100)}
