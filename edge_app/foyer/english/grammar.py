"""The little English grammar that hearing and understanding need."""

from collections.abc import Iterator

ARTICLES = frozenset({"a", "an", "the"})
SHORTEST_INFLECTED = 4  # or a room called "A" would be found in "as"


def name_variants(name: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    """Other forms in which a visitor may say a name: plural, singular, possessive, or without "The"."""
    if len(name) > 1 and name[0] == "the":
        name = name[1:]
        yield name
    if len("".join(name)) < SHORTEST_INFLECTED - 1:
        return
    *front, last = name
    yield (*front, last + "'s")
    yield tuple(word.replace("'", "") for word in name)
    if not last.endswith("s"):
        yield (*front, last + "s")
    elif len(last) > SHORTEST_INFLECTED and not last.endswith("ss"):
        yield (*front, last[:-1])
