"""Makes pocketsphinx's language model and dictionary from a venue's sentences."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

from pocketsphinx import get_model_path

from foyer.hearing.recognisers.sphinx.decoder import DICTIONARY, LANGUAGE_MODEL
from foyer.language.speech import SpeechRules

ORDER = 3
Run = tuple[str, ...]


def write_sphinx_model(sentences: Iterable[Run], said_as: Mapping[str, str], speech: SpeechRules, folder: Path) -> None:
    """`said_as` gives the sound of words that are not said as they are spelt."""
    sentences = list(sentences)
    sounds = _pronunciations({word for sentence in sentences for word in sentence}, said_as, speech)
    lines = [
        f"{word}{f'({number})' if number > 1 else ''} {sound}\n"
        for word in sorted(sounds)
        for number, sound in enumerate(sounds[word], start=1)
    ]
    (folder / DICTIONARY).write_text("".join(lines), encoding="utf-8", newline="\n")
    sayable = (("<s>", *(word for word in sentence if word in sounds), "</s>") for sentence in sentences)
    (folder / LANGUAGE_MODEL).write_text(_arpa(sayable), encoding="utf-8", newline="\n")


def _pronunciations(vocabulary: set[str], said_as: Mapping[str, str], speech: SpeechRules) -> dict[str, list[str]]:
    """Only the venue's words: with the whole dictionary a small language model takes seconds to load."""
    sounds = defaultdict(list)
    for line in Path(get_model_path("en-us/cmudict-en-us.dict")).read_text(encoding="utf-8").splitlines():
        head, _, sound = line.partition(" ")
        if (word := head.partition("(")[0]) in vocabulary:
            sounds[word].append(sound)
    for word in (vocabulary - sounds.keys()) | (vocabulary & said_as.keys()):
        if sound := speech.sphinx_phones(said_as.get(word, word)):
            sounds[word].append(sound)
    return dict(sounds)


def _arpa(sentences: Iterable[Run]) -> str:
    """A Witten-Bell trigram. pocketsphinx's own builder gives every context the same, far too large, discount."""
    following: dict[Run, Counter[str]] = defaultdict(Counter)
    for sentence in sentences:
        for end in range(len(sentence)):
            for start in range(max(0, end + 1 - ORDER), end + 1):
                following[sentence[start:end]][sentence[end]] += 1
    spare = {context: len(words) / (words.total() + len(words)) for context, words in following.items()}
    chance: dict[Run, float] = {}
    sections: list[list[str]] = [[] for _ in range(ORDER)]
    for context in sorted(following, key=lambda context: (len(context), context)):
        total = following[context].total()
        for word, count in sorted(following[context].items()):
            run = (*context, word)
            shorter = chance[run[1:]] if context else count / total
            chance[run] = (1 - spare[context]) * count / total + spare[context] * shorter
            back_off = f" {math.log10(spare.get(run, 1)):.4f}" if len(run) < ORDER else ""
            sections[len(context)].append(f"{math.log10(chance[run]):.4f} {' '.join(run)}{back_off}\n")
    head = "".join(f"ngram {order}={len(lines)}\n" for order, lines in enumerate(sections, start=1))
    body = "".join(f"\n\\{order}-grams:\n{''.join(lines)}" for order, lines in enumerate(sections, start=1))
    return f"\\data\\\n{head}{body}\n\\end\\\n"
