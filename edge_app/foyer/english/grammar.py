"""The little English grammar that hearing and understanding need."""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files


def word_set(*lines: str) -> frozenset[str]:
    return frozenset(" ".join(lines).split())


DETERMINERS = word_set("a an the your any nearest closest local")
# After these a name is a landmark, not the subject: "how do I get from the café to the gym?"
LANDMARK_CUES = word_set("from near by beside behind past at in than not without")
# A question does not end on one of these.
DANGLING = DETERMINERS | word_set(
    "and or but with of if because my our their his um uh er erm where's what's when's how's who's i i'm i'd"
)
# It seldom ends on one of these.
SELDOM_LAST = word_set(
    "to for at in on from about is are was do does can could would will should have has get find some this that",
    "where what when how who which why like want need me you tell know",
)
FUNCTION_WORDS = (DANGLING | SELDOM_LAST | LANDMARK_CUES) | word_set(
    "it its it's there here we us they them be been am did go please so then now too also again"
)
# These follow "the" without naming anything that a venue could have or lack.
NOT_THINGS = word_set(
    "way best quickest easiest right same other next last first latest earliest usual normal regular whole exact good",
    "time times hour hours opening closing moment minute day days week weekend weekends morning mornings afternoon",
    "afternoons evening evenings night month year holiday holidays summer winter monday tuesday wednesday thursday",
    "friday saturday sunday weekday place building venue site doors centre center bit lot little few chance idea",
    "cost price number phone name location question",
)
LONGEST_OPENING = 2  # words
SHORTEST_INFLECTED = 4  # or a room called "A" would be found in "as"


def name_variants(name: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    """Other forms in which a visitor may say a name: plural, singular, possessive, or without "The"."""
    if len(name) > 1 and name[0] == "the":
        name = name[1:]
        yield name
    if len("".join(name)) < SHORTEST_INFLECTED - 1:
        return
    *front, last = name
    yield from slurred(name)
    yield (*front, last + "'s")
    yield tuple(word.replace("'", "") for word in name)
    if not last.endswith("s"):
        yield (*front, last + "s")
    elif len(last) > SHORTEST_INFLECTED and not last.endswith("ss"):
        yield (*front, last[:-1])


def slurred(name: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    """The "d" of "iced tea" is hardly said, and recognisers leave it out."""
    for index, word in enumerate(name[:-1]):
        if word.endswith("ed") and len(word) >= SHORTEST_INFLECTED:
            yield (*name[:index], word[:-1], *name[index + 1 :])


def trails_off(transcript: str) -> bool:
    """Whether a recogniser's words stop where a question cannot."""
    last = transcript.lower().rstrip(".,?! ").rpartition(" ")[2]
    return last in DANGLING or (last in SELDOM_LAST and not transcript.endswith(("?", ".", "!")))


def may_go_on(transcript: str) -> bool:
    """Whether they could be the opening of a longer question: "No, ...", "In Spanish, ...", "What is it for ..."."""
    said = transcript.lower().rstrip(".?! ").split()
    return len(said) <= LONGEST_OPENING or said[-1] in SELDOM_LAST or said[-1].endswith(",")


def singular(word: str) -> str:
    return word.removesuffix("'s").removesuffix("s")


@cache
def word_list(name: str) -> tuple[str, ...]:
    """The lines of one of this package's text files."""
    lines = files(__package__).joinpath(f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return tuple(line for line in lines if not line.startswith("#"))
