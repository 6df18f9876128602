"""What a build learnt about a venue's answers, apart from the classifier's own files."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from foyer.core.bundle import SHARED, Bundle
from foyer.language.text import TextRules
from foyer.understanding.lexicon import Mention

FOLDER = "understanding"
MODEL_DATA = f"{FOLDER}/learnt.json"
GENERAL = f"{FOLDER}/general"
SHARED_GENERAL, SHARED_TUNED = f"{SHARED}/general", f"{SHARED}/tuned"  # encoders that serve several languages
MASK = "[MASK]"  # the general encoder reads this in place of a name
OFF_TOPIC = -1  # the label of what must not be answered; an answer's label is its place in `ModelData.profiles`


@dataclass(frozen=True)
class Profile:
    """What one answer is about."""

    id: str
    topic: str
    takes: frozenset[str]  # kinds that its questions or its text name
    needs: frozenset[str]  # kinds without which it cannot be given
    only: dict[str, frozenset[str]]  # by kind, the only entries that it is true of
    subject: frozenset[str]  # stems for the one thing it is about, where the lexicon lacks it
    vocabulary: frozenset[str]  # the stems of its questions and text
    open_ended: bool  # its questions name all sorts of things, so a new one is no surprise
    looks_up: bool = False  # it gives the hours of whatever place is named


@dataclass(frozen=True)
class Thresholds:
    """On the probability that the best answer is the right one."""

    answer: float
    ask_back: float


@dataclass(frozen=True)
class ModelData:
    profiles: tuple[Profile, ...]
    exact: dict[str, int]  # labels by example, in normal form or as a pattern
    thresholds: Thresholds
    sounds: tuple[str, ...]  # of each of the lexicon's names, in order
    multilingual: bool = False  # its encoders are the shared ones


def read_model_data(bundle: Bundle, text: TextRules) -> ModelData:
    data = bundle.read(MODEL_DATA, ModelData)
    if bundle.manifest.format > 1:
        return data

    def stems(words: frozenset[str]) -> frozenset[str]:
        """Format 1 kept each word without any final "s", so "class" is there as "clas"."""
        return frozenset(text.stem(word + ending) for word in words for ending in ("", "s"))

    profiles = (replace(one, subject=stems(one.subject), vocabulary=stems(one.vocabulary)) for one in data.profiles)
    return replace(data, profiles=tuple(profiles))


def marker(kind: str) -> str:
    return "{" + "_".join(kind.split()) + "}"


def as_pattern(question: Sequence[str], mentions: Sequence[Mention]) -> tuple[str, ...]:
    """With `{kind}` in place of each name."""
    pattern = list(question)
    for mention in reversed(mentions):
        pattern[mention.start : mention.end] = [marker(mention.entries[0].kind)]
    return tuple(pattern)


def as_masked(question: Sequence[str], spans: Sequence[range]) -> str:
    """What the general encoder reads, to judge a question's shape apart from the names in it."""
    text = list(question)
    for span in reversed(spans):
        text[span.start : span.stop] = [MASK]
    return " ".join(text)


def tagged(question: Sequence[str], mentions: Sequence[Mention], rules: TextRules) -> str:
    """What the classifier reads. As in August, each name carries its kind, so that one it has not met still counts."""
    text = list(question)
    for mention in reversed(mentions):
        text.insert(mention.end, rules.plain(mention.entries[0].kind))
    return " ".join(text)
