"""What the dialogue says in its own words."""

import re
from collections.abc import Sequence

from foyer.english.grammar import word_set

SILENCE = "I didn't hear anything."
NOT_CAUGHT = "Sorry, I didn't catch that."
UNKNOWN = "Sorry, I don't know that."
UNKNOWN_NAME = "Sorry, I don't know that one."
OUT_OF_DATE = "Sorry, I have nothing up to date on that."
NOTHING_FOUND = "Sorry, I found nothing about that."
FOUND = "Here's what I found."
MISUNDERSTOOD = "Sorry about that. Please try other words."
GO_AHEAD = "What would you like to know?"
NEVER_MIND = "All right. Just ask if you need anything."
IF_URGENT = "If this is an emergency, tell a member of staff at once."
NO_CLOCK = "Sorry, I can't be sure of the time or the date."
STOCK = (
    *(SILENCE, NOT_CAUGHT, UNKNOWN, UNKNOWN_NAME, OUT_OF_DATE, NOTHING_FOUND, FOUND),
    *(MISUNDERSTOOD, GO_AHEAD, NEVER_MIND, IF_URGENT, NO_CLOCK),
)

MOST_CHOICES_SAID = 4
YES_OR_NO = ("Yes", "No")
UNNAMED_VENUE = "this place"

_TAKES_NO_ARTICLE = re.compile(r"^(?:the|a|an|our) |['’]s$|\s\w?[\d.]*\d\w?$|\s\w$", re.IGNORECASE)
_NUMBERED_PLACE = re.compile(
    r"\b(?:room|studio|hall|gallery|court|gate|platform|ward|level|floor|lab|theatre|screen|zone|terminal|block)"
    r" (?:\w?[\d.]*\d\w?|\w)$",
    re.IGNORECASE,
)
_PLURAL = re.compile(r"[^'’siu]s$")
_SINGULARS_IN_S = word_set("lens news atlas canvas series species christmas pilates rhinoceros cosmos thames")
_PLURAL_VERBS = {"is": "are", "was": "were", "has": "have", "does": "do"} | {
    f"{verb}s": verb for verb in ("open", "close", "shut", "cost", "start")
}
_FIRST_VERB = re.compile(rf"^ ({'|'.join(_PLURAL_VERBS)})(?=\b|n['’]t)")
_OPENING_ARTICLE = re.compile(r"(?:^|[.?!]\s+)The $")


def joined(items: Sequence[str], conjunction: str = "and") -> str:
    *front, last = items
    return f"{', '.join(front)} {conjunction} {last}" if front else last


def some_of(items: Sequence[str], total: int) -> str:
    return joined([*items, f"{total - len(items)} more"] if total > len(items) else items)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def as_sentence(text: str) -> str:
    return text if text.rstrip("\"'”’)").endswith((".", "?", "!")) else f"{text}."


def in_words(name: str) -> str:
    """A kind or a fact as it is said: "coffeeDrink" and "coffee_drink" are both "coffee drink"."""
    return " ".join(re.sub(r"(?<=[a-z])(?=[A-Z])|[_-]", " ", name).lower().split())


def with_article(name: str) -> str:
    """It is "the Café", but "Room 3" and "Luigi's"."""
    return name if _TAKES_NO_ARTICLE.search(name) else f"the {name}"


def ends_with_article(text: str) -> bool:
    return text[-5:].lower().split()[-1:] == ["the"] and text.endswith(" ")


def with_name(text: str, name: str) -> str:
    """`text`, and then the name. A "the" that ends it is not doubled, and does not stand before "Room 2"."""
    if not ends_with_article(text):
        return text + name
    if _NUMBERED_PLACE.search(name):
        return text[:-4] + (capitalised(name) if text[-4] == "T" else name)
    return text + (name[4:] if name[:4].lower() == "the " else name)


def agreeing(before: str, name: str, after: str) -> str:
    """The words after a name. Where it opens a sentence the verb follows its number: "The Toilets are"."""
    if _OPENING_ARTICLE.search(before) and is_plural(name):
        return _FIRST_VERB.sub(lambda verb: f" {_PLURAL_VERBS[verb[1]]}", after)
    return after


def is_plural(name: str) -> bool:
    head = name.lower().partition(" of ")[0].rpartition(" ")[2]
    return bool(_PLURAL.search(head)) and head not in _SINGULARS_IN_S


def which(name: str, choices: Sequence[str]) -> str:
    if len(choices) > MOST_CHOICES_SAID:
        return f"Which {in_words(name)}? For example, {joined(choices[:2], 'or')}."
    return f"Which {in_words(name)}? {capitalised(joined(choices, 'or'))}?"


def did_you_mean(question: str) -> str:
    return f'Did you mean, "{capitalised(question).rstrip(".?!")}?"'


def you_could_ask(questions: Sequence[str]) -> str:
    return " ".join(
        f'{"Or" if index else "You could ask"}, "{as_sentence(capitalised(question))}"'
        for index, question in enumerate(questions)
    )


def no_fact(name: str, fact: str) -> str:
    return f"{UNKNOWN} I have no {in_words(fact)} listed for {name}."


def found(passage: str, source: str) -> str:
    return f"{FOUND} {as_sentence(passage)} That's from {as_sentence(source)}"


def notice(dates: str, text: str) -> str:
    return f"There is a notice that applies {dates}. {as_sentence(text)}"
