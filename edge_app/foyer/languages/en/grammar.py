"""Articles, plurals and agreement for names that the author's sentences were not written for."""

import re
from collections.abc import Iterator

from foyer.language.grammar import Grammar
from foyer.language.text import word_set
from foyer.language.wording import capitalised

SHORTEST_INFLECTED = 4  # or a room called "A" would be found in "as"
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
_ASKING_VERB = re.compile(r"(^|\b(?:[Ww]h\w+|time|much) )([Ii]s|[Dd]oes)( the )$")
_OPENING_ARTICLE = re.compile(r"(?:^|[.?!]\s+)The $")


def _plural_of(verb: str) -> str:
    return capitalised(_PLURAL_VERBS[verb.lower()]) if verb.istitle() else _PLURAL_VERBS[verb]


class EnglishGrammar(Grammar):
    def name_forms(self, name: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
        """Plural, singular, possessive, or without "The"."""
        if len(name) > 1 and name[0] == "the":
            name = name[1:]
            yield name
        if len("".join(name)) < SHORTEST_INFLECTED - 1:
            return
        *front, last = name
        yield from self.slurred_forms(name)
        yield (*front, last + "'s")
        yield tuple(word.replace("'", "") for word in name)
        if not last.endswith("s"):
            yield (*front, last + "s")
        elif len("".join(name)) > SHORTEST_INFLECTED and not last.endswith("ss"):
            yield (*front, last[:-1])

    def slurred_forms(self, name: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
        """The "d" of "iced tea" is hardly said, and recognisers leave it out."""
        for index, word in enumerate(name[:-1]):
            if word.endswith("ed") and len(word) >= SHORTEST_INFLECTED:
                yield (*name[:index], word[:-1], *name[index + 1 :])

    def definite(self, name: str) -> str:
        """It is "the Café", but "Room 3" and "Luigi's"."""
        return name if _TAKES_NO_ARTICLE.search(name) else f"the {name}"

    def number(self, name: str) -> str:
        head = name.lower().partition(" of ")[0].rpartition(" ")[2]
        return "other" if _PLURAL.search(head) and head not in _SINGULARS_IN_S else "one"

    def opens_with_article(self, text: str) -> bool:
        return text.startswith("the ")

    def ends_with_article(self, text: str) -> bool:
        return text[-5:].lower().split()[-1:] == ["the"] and text.endswith(" ")

    def with_name(self, text: str, name: str) -> str:
        """A "the" that ends the text is not doubled, and does not stand before "Room 2"."""
        if self.number(name) == "other":  # "Where are the Toilets?"
            text = _ASKING_VERB.sub(lambda found: found[1] + _plural_of(found[2]) + found[3], text)
        if not self.ends_with_article(text):
            return text + name
        if _NUMBERED_PLACE.search(name):
            return text[:-4] + (capitalised(name) if text[-4] == "T" else name)
        return text + (name[4:] if name[:4].lower() == "the " else name)

    def agreeing(self, before: str, name: str, after: str) -> str:
        """Where the name opens a sentence the verb follows its number: "The Toilets are"."""
        if _OPENING_ARTICLE.search(before) and self.number(name) == "other":
            return _FIRST_VERB.sub(lambda verb: f" {_PLURAL_VERBS[verb[1]]}", after)
        return after
