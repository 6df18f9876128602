"""The words by which a visitor agrees, refuses, asks for a search or points back at something."""

import re
from collections.abc import Iterable, Sequence
from functools import cache

from foyer.english.grammar import word_set
from foyer.english.number_words import number_words

_HESITATIONS = "um uh er erm hmm oh ah well so actually sorry please thanks thank you"
_YES = word_set("yes yeah yea yep yup aye sure ok okay correct right alright exactly absolutely indeed")
_NO = word_set("no nope nah not wrong neither none never nevermind cancel forget didn't don't isn't")
_AROUND_YES_OR_NO = word_set(
    f"{_HESITATIONS} i it it's that that's is was did do does what meant mean said asked want wanted all at the one "
    "of those them course really quite mind go on ahead would like very much"
)
_YES_IN_OTHER_WORDS = re.compile(
    r"(?:i d(?:id|o)|it is|that's (?:it|the one|what i meant)|of course|go (?:on|ahead))\b"
)

_AROUND_A_NAME = word_set(
    f"{_HESITATIONS} and or but then also too instead ok okay yes no what how about the a an for on in at of to over "
    "i i'd i'll mean meant said want would like have it's same"
)
_LEAD_IN = re.compile(r"(?:(?:ok|okay|so|oh|um|no|thanks) )*(?:and\b|(?:what|how) about\b|i meant?\b)|no\b")
_ELLIPSIS = re.compile(r"(?:and |(?:what|how) about )+(?:the|its) ")
_POINTS_BACK = re.compile(
    r"\b(?:its|they|they're|them|their|theirs)\b"
    # Not the empty "it" of "is it possible" and "what does it cost to park".
    r"|\bit(?:'s)?\b(?! (?:possible|true|ok|okay|alright|all right)\b)(?! (?!next|close|near|open)\w+ to (?!get\b))"
    # Not the "there" of "is there a lift".
    r"|(?<!\bis )(?<!\bare )(?<!\bwill )(?<!'s )\bthere\b(?! (?:is|are|was|were|will|be|a|an|any)\b)(?!')"
    r"|\bthat(?:$| (?:one|place|room|open|close|shut)\b)"
)
_SEARCH = re.compile(
    r"\W*(?:(?:please|ok|okay|can you|could you|would you|i want to|i'd like to)\W+)*"
    r"(?:(?:do a )?search(?: (?:the|your|in|on) \w+| wikipedia| online)?(?: for| about)|search|look up)"
    r"\W+(?P<query>\w.*)",
    re.IGNORECASE | re.DOTALL,
)

# They tell nothing of which answer is wanted. "When" and "where" do, so they are not among them.
_EMPTY_WORDS = _AROUND_A_NAME - {"how"} | word_set(
    "one it its they they're them their there that this is are was do does can could will me we my what's"
)

_SAME_FACTS = (frozenset({"floor", "level", "storey"}),)
CATEGORY_FACTS = ("type", "category")  # a visitor names their values without naming the fact


def agrees(question: Sequence[str]) -> bool | None:
    """True for a plain yes, False for a plain no, and None for anything more or else."""
    said = set(question)
    if not said <= _YES | _NO | _AROUND_YES_OR_NO:
        return None
    if said & _NO:
        return False
    return True if said & _YES or _YES_IN_OTHER_WORDS.match(" ".join(question)) else None


def search_query(text: str) -> str | None:
    match = _SEARCH.fullmatch(text)
    return match["query"].rstrip(".?! ") if match else None


def beyond_padding(question: Sequence[str], beside_a_name: bool) -> list[str]:
    """What is left of "and what about ..., please" and the like. "One" is padding in "the big one", not "floor one"."""
    padding = _AROUND_A_NAME | {"one"} if beside_a_name or "the" in question else _AROUND_A_NAME
    return [word for word in question if word not in padding]


def carries_on(question: Sequence[str]) -> bool:
    """Whether it opens as a continuation: "and ...", "what about ...", "no, I meant ..."."""
    return bool(_LEAD_IN.match(" ".join(question)))


def points_back(question: Sequence[str]) -> bool:
    """Whether it speaks of something named before: "when does it close?", "and the phone number?"."""
    text = " ".join(question)
    return bool(_POINTS_BACK.search(text) or _ELLIPSIS.match(text))


def telling_words(question: Iterable[str]) -> set[str]:
    return {stem(word) for word in question if word not in _EMPTY_WORDS}


def stem(word: str) -> str:
    """One form for singular and plural, and for "second" and "two". It need not be a word."""
    if word in _cardinals():
        return _cardinals()[word]
    word = word.removesuffix("'s")
    if len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us")):
        word = word[:-1]
    return word if len(word) <= 3 else re.sub("(?:ie|y)$", "i", word).removesuffix("e")


def stems_of_fact(name: Iterable[str]) -> set[str]:
    """The words by which a visitor may call a fact."""
    said = set(name)
    return {stem(word) for word in said.union(*(same for same in _SAME_FACTS if same & said))}


def is_number(stems: Iterable[str]) -> bool:
    return all(word in number_stems() for word in stems)


@cache
def _cardinals() -> dict[str, str]:
    numbers = (*range(20), *range(20, 101, 10), 1000)
    return {number_words(f"{number}{end}")[-1]: str(number) for number in numbers for end in ("", "th")}


@cache
def number_stems() -> frozenset[str]:
    return frozenset([*_cardinals().values(), "and", "point"])
