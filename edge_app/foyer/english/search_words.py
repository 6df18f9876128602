"""The English that search needs: which words carry a question, what kind of reply it wants, and where sentences end."""

import re
from collections.abc import Sequence

from foyer.english.grammar import word_set

_PERSONAL_WORDS = """
i i'm i've i'd i'll me my mine myself you you're you've your yours we we're us our ours here this these today tonight
tomorrow now nearest nearby
"""
_EMPTY_WORDS = """
a an the and or but if so as than then that those there there's it it's its he she him her his they them their what
what's which who who's whom whose when when's where where's why how how's whether is are was were be been being am do
does did done doing have has had having can can't could will would shall should may might must not no don't doesn't
isn't aren't of to in on at by for from with without about into onto over up down out off any some all each every
other else anything something anyone someone anywhere somewhere much many more most very really just also too still
ever only please thanks tell know say like want need get got go going come make take use bring leave give put let find
look see help able possible ok okay alright allowed happen happens happened kind sort type thing things information
one um uh er hi hello
"""
_PERSONAL = word_set(_PERSONAL_WORDS)
_EMPTY = _PERSONAL | word_set(_EMPTY_WORDS)
_ASKING = frozenset({"who", "who's", "what", "what's", "when", "where", "why", "how", "which", "tell"})

_STATES = r"\b(?:i|my|we|our|he|she|it|they|you|that|is|are|was|were)\b"
_VERB = r"(?:is|are|was|were|am|do|does|did|can|could|may|will|would|should|must|have|has)"
_REQUESTS = rf"^(?:\w+ )?{_VERB} (?:i|we|you|there)\b|^{_VERB}\b|\b(?:can|could|may|do) (?:i|we|you)\b"
_REQUESTS += r"|\b(?:(?:is|are) there|want|need|like to|looking for|wonder\w*|please|lost|where's|how's|about)\b"

_QUANTITY = r"\d|\b(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|\w+ty|hundred|thousand|"
_QUANTITY += r"million|dozen|half|third|quarter|no limit|an? (?:hour|day|week|fortnight|month|year))\b"
_TIME = r"\d|\b(?:\w*days?|\w*nights?|noon|morning|afternoon|evening|spring|summer|autumn|winter|weekends?|month|year|"
_TIME += r"week|january|february|march|april|may|june|july|august|\w+ember|october|easter|christmas|daily|weekly|"
_TIME += r"monthly|century|when|after|before|until|during|ago|dusk|dawn|o'clock|any time)s?\b"
_PRICE = r"[£$€]|\dp\b|\b(?:free|pence|pounds?|dollars?|euros?|charges?|costs?|prices?|fees?)\b"
# A question's form, and what any passage that answers it must hold.
_WANTS = [
    (r"\bhow much (?:is|are|does|do|did|for|to|will|would)\b|\b(?:cost|price|fee)s?\b", _PRICE),
    (r"\bhow (?:many|much|long|old|far|big|tall|high|deep|wide|heavy|fast)\b", _QUANTITY),
    (r"\bhow often\b", rf"{_TIME}|\b(?:every|once|twice|times|annual\w*)\b"),
    (r"^when\b|\b(?:what|which) (?:time|year|day|date|month)\b", _TIME),
]

_PLACING = r"(?:in|on|at|by|behind|beside|above|below|under|near|opposite|next to|outside|inside|\w+stairs)"
_LEANS_BACK = r"(?i)\b(?:it|its|they|them|their|he|she|his|her|him|this|these|those|also|others?|then|there|but|too)\b"

_SENTENCE_END = re.compile(r"""[.?!]["'”’)]? (?=["'“‘(]?[A-Z0-9£$€])""")
_ABBREVIATED = re.compile(
    r"(?:\b(?:Mrs?|Ms|Dr|Prof|Rev|St|Mt|No|Capt|Lt|Col|Gen|Sgt|approx|ext|[Tt]el|vs|ca?|[A-Z])|\.\w)$"
)


def key_words(question: Sequence[str]) -> list[str]:
    """The words that a passage should share with a question. Those that only ask for a price or a time are left out."""
    asked = " ".join(question)
    asked = re.sub(r"\bhow (?:long|old|far|big|tall|high|deep|wide|heavy|fast|often)\b", "", asked)
    asked = re.sub(r"\b(?:what|which) (?:time|year|day|date|month)\b|(?<=\w \w)\bcost$", "", asked)
    kept = [word.removesuffix("'s") for word in asked.split() if word not in _EMPTY]
    if len(kept) > 1:
        kept = [word for word in kept if word not in {"cost", "costs", "price", "prices"}] or kept
    return list(dict.fromkeys(kept))


def is_a_remark(question: Sequence[str]) -> bool:
    """Whether it asks for nothing, as "my dog is brown" does. Speech has no question marks to go by."""
    said = " ".join(question)
    return bool(re.search(_STATES, said)) and not _ASKING.intersection(question) and not re.search(_REQUESTS, said)


def could_answer(question: Sequence[str], passage: str) -> bool:
    """A question about a price, a time, a count, a person or a place is not answered by a passage that has none."""
    asked, text = " ".join(question), passage.lower()
    if re.match(r"who(?:'s| is| was) the ", asked) and not re.search(r"[a-z,] [A-Z]|[A-Z]\w+ [A-Z]", passage):
        return False
    if re.match(r"where(?:'s| is| are) ", asked) and (sought := key_words(question)):
        return bool(re.search(rf"\b{re.escape(sought[-1].removesuffix('s'))}[^.]{{0,80}} {_PLACING}\b", text))
    return all(re.search(wanted, text) for form, wanted in _WANTS if re.search(form, asked))


def is_about_the_world(question: Sequence[str]) -> bool:
    """Whether it is a question for an encyclopedia, and not one about the visitor, the venue or today."""
    rest = question[2:] if list(question[:2]) == ["tell", "me"] else question
    return question[0] in _ASKING and not _PERSONAL.intersection(rest)


def names_subject(question: Sequence[str], subject: Sequence[str]) -> bool:
    """Not as in "where is the pharmacy?", which means one nearby."""
    asked, name = f" {' '.join(question)} ".replace("'s ", " "), re.escape(" ".join(subject))
    local = len(subject) == 1 and re.search(rf" (?:the|there an?|there any) {name}s? ", asked)
    return bool(re.search(rf" {name}s? ", asked)) and not local


def stands_alone(sentence: str) -> bool:
    """Whether it makes sense without the sentence before."""
    return not re.search(_LEANS_BACK, sentence)


def written_sentences(paragraph: str) -> list[str]:
    found, start = [], 0
    for end in _SENTENCE_END.finditer(paragraph):
        if end[0][0] != "." or not _ABBREVIATED.search(paragraph[max(0, end.start() - 8) : end.start()]):
            found.append(paragraph[start : end.end() - 1])
            start = end.end()
    return [*found, paragraph[start:]]
