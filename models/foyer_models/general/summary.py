"""What a build needs of the library, without reading its sentences again."""

import math
from collections import Counter
from dataclasses import dataclass

from foyer.language.language import Language
from foyer_models.general.library import in_normal_form, needs

COMMON_FROM, COMMON_AT = 8, 150  # needs that use a word, between which it says less and less


@dataclass(frozen=True)
class LibrarySummary:
    """Each list is by need."""

    ids: list[str]
    abouts: list[str]
    masked: list[bool]  # its questions have a name masked
    questions: list[list[str]]  # in normal form
    stems: list[frozenset[str]]
    commonness: dict[str, float]


def summarise(language: Language) -> LibrarySummary:
    text = language.text
    stems = [frozenset(text.content_stems(text.words(" ".join(need.questions)))) for need in needs()]
    users = Counter(stem for own in stems for stem in own)
    span = math.log(COMMON_AT / COMMON_FROM)
    commonness = {
        stem: round(min(1, math.log(n / COMMON_FROM) / span), 2) for stem, n in users.items() if n > COMMON_FROM
    }
    abouts = ["" if need.has_name else need.about for need in needs()]
    questions = [[in_normal_form(one, language) for one in need.questions] for need in needs()]
    masked = [need.has_name for need in needs()]
    return LibrarySummary([need.id for need in needs()], abouts, masked, questions, stems, commonness)
