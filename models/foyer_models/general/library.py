"""Reads the model-written sentences from which the general model is trained."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from foyer.core.venue import Settings
from foyer.language.language import Language
from foyer.understanding.model_data import MASK

DATA = Path(__file__).with_name("data")
NAME = "{name}"
LOOK_ALIKE = "look_alike"


@dataclass(frozen=True)
class Need:
    """What one answer of an FAQ would settle."""

    id: str
    about: str  # completes "I have no information about ..."
    questions: tuple[str, ...]  # the first is the plainest
    answers: tuple[str, ...]  # as some venue might word it
    places: tuple[str, ...] = ()  # the sorts of venue where it is asked, or "all"
    common: int = 3  # 1: daily; 2: weekly; 3: now and then

    @property
    def has_name(self) -> bool:
        """Whether it is about some entry of a lexicon."""
        return NAME in self.questions[0]


@cache
def needs() -> tuple[Need, ...]:
    tables = (tomllib.loads(path.read_text(encoding="utf-8")) for path in sorted(DATA.glob("needs/*.toml")))
    return tuple(
        Need(
            id,
            row["about"],
            tuple(row["questions"]),
            tuple(row["answers"]),
            tuple(row.get("places", "").split()),
            row.get("common", 3),
        )
        for table in tables
        for id, row in table.items()
    )


def danger_sentences() -> dict[str, list[str]]:
    """By kind. `look_alike` holds those in which nobody is in danger."""
    return {path.stem: path.read_text(encoding="utf-8").splitlines() for path in sorted(DATA.glob("danger/*.txt"))}


def translations(code: str, of: str) -> list[tuple[str, str]]:
    """Each English sentence of the "needs" or of "danger" that has been put into this language, and what it became."""
    path = DATA / "translations" / code / f"{of}.tsv"
    lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
    return [(english, translated) for english, _, translated in (line.partition("\t") for line in lines)]


def translated_codes() -> list[str]:
    return sorted(path.name for path in DATA.glob("translations/*"))


def in_normal_form(text: str, language: Language) -> str:
    return f" {MASK} ".join(map(language.text.plain, text.split(NAME))).strip()


def small_talk(language: Language) -> dict[str, list[str]]:
    """The examples of the built-in answers, by id."""
    answers = language.builtin_answers(Settings()).items()
    return {row.id: [one.text for one in examples] for row, examples in answers if examples and row.mood != "urgent"}


def classes(language: Language) -> dict[str, list[str]]:
    """All that the encoder learns to tell apart, in normal form."""
    written = {need.id: [*need.questions, *need.answers] for need in needs()}
    written |= small_talk(language)
    written |= {f"danger.{kind}": texts for kind, texts in danger_sentences().items() if kind != LOOK_ALIKE}
    return {id: [in_normal_form(text, language) for text in texts] for id, texts in written.items()}
