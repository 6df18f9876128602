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


def in_normal_form(text: str, language: Language) -> str:
    return f" {MASK} ".join(map(language.text.plain, text.split(NAME))).strip()


def classes(language: Language) -> dict[str, list[str]]:
    """All that the encoder learns to tell apart, in normal form."""
    small_talk = {
        row.id: examples for row, examples in language.builtin_answers(Settings()).items() if row.mood != "urgent"
    }
    written = {need.id: [*need.questions, *need.answers] for need in needs()}
    written |= {id: [example.text for example in examples] for id, examples in small_talk.items() if examples}
    written |= {f"danger.{kind}": texts for kind, texts in danger_sentences().items() if kind != LOOK_ALIKE}
    return {id: [in_normal_form(text, language) for text in texts] for id, texts in written.items()}
