"""What a build needs of the library, without reading its sentences again."""

import math
from collections import Counter
from dataclasses import dataclass

from foyer.language.language import Language
from foyer.language.loading import load
from foyer_models.general.library import in_normal_form, needs, translations

COMMON_FROM, COMMON_AT = 8, 150  # needs that use a word, between which it says less and less
FEWER_BY = 2.5  # in a translation, which has few questions for each
MOST_LENT = 8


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
    """A language that has few of the library's questions is lent some English ones, which its encoder reads too."""
    text, english, translated = language.text, load("en-GB"), dict(translations(language.code, "needs"))
    is_english = language.code == english.code
    own = [need.questions if is_english else [*filter(None, map(translated.get, need.questions))] for need in needs()]
    stems = [frozenset(text.content_stems(text.words(" ".join(written)))) for written in own]
    users = Counter(stem for some in stems for stem in some)
    least, most = (COMMON_FROM, COMMON_AT) if is_english else (COMMON_FROM / FEWER_BY, COMMON_AT / FEWER_BY)
    commonness = {
        stem: round(min(1, math.log(n / least) / math.log(most / least)), 2) for stem, n in users.items() if n > least
    }
    abouts = [need.about if is_english and not need.has_name else "" for need in needs()]
    questions = [
        [in_normal_form(one, language) for one in written]
        + [in_normal_form(one, english) for one in need.questions[: 0 if is_english else MOST_LENT]]
        for need, written in zip(needs(), own, strict=True)
    ]
    masked = [need.has_name for need in needs()]
    return LibrarySummary([need.id for need in needs()], abouts, masked, questions, stems, commonness)
