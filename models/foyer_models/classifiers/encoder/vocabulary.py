"""Cuts a multilingual encoder's 250,000 pieces down to the fifth that Foyer's languages use, all in lower case.

Questions reach the encoder with no capitals, and it knows a German noun only with one. So pieces that differ only in
case become one, with the vector of whichever is usual.
"""

import json
import math
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open
from tokenizers import Tokenizer

from foyer.core.encoder import TOKENIZER
from foyer.language.loading import load, shipped
from foyer.understanding.model_data import MASK
from foyer_models.cache import cached
from foyer_models.common_words import common_words
from foyer_models.pretrained.catalogue import encoder_key, encoder_spec, fetch

RECIPE = 1
TABLE = "words.npy"
SPECIAL = 4  # its first pieces mark the start, padding, the end and the unknown
RARE_FORM = 0.05
_UNSPACED = r"[\p{Hiragana}\p{Katakana}\p{Han}ー]"
# The normal form puts spaces where the encoder never met them.
_NEEDLESS_SPACE = rf" (?={_UNSPACED})|(?<=') "


def cut_vocabulary(name: str) -> Path:
    """A folder with the tokeniser, and with the pieces' vectors."""
    return cached("vocabulary", (RECIPE, encoder_key(name)), lambda folder: _cut(name, folder), prune=True)


def _cut(name: str, folder: Path) -> None:
    path = fetch(name)[encoder_spec(name).tokeniser]
    tokeniser = json.loads(path.read_bytes())
    pieces: list[tuple[str, float]] = tokeniser["model"]["vocab"]
    scores = np.array([score for _, score in pieces])
    uses = _uses(Tokenizer.from_file(str(path)).compile(), scores)
    letters = {letter for code in shipped() for word in common_words(code) for letter in word}
    alike: dict[str, dict[int, float]] = defaultdict(dict)
    for number, (piece, score) in enumerate(pieces[SPECIAL:], SPECIAL):
        if number in uses or piece == "▁" or piece.removeprefix("▁") in letters:
            alike[piece.lower()][number] = (uses.get(number, 0) + math.exp(score) / 1000) ** 2
    alike[f"▁{MASK}"] = {len(pieces) - 1: 1.0}  # its own mask comes last
    with safe_open(fetch(name)["model.safetensors"], "numpy") as stored:
        table = stored.get_tensor("embeddings.word_embeddings.weight")
    merged = [np.average(table[list(some)], axis=0, weights=list(some.values())) for some in alike.values()]
    np.save(folder / TABLE, np.vstack([table[:SPECIAL], *merged]).astype(np.float16))
    kept = [(piece, float(np.logaddexp.reduce(scores[list(some)]))) for piece, some in alike.items()]
    tokeniser["model"]["vocab"] = [*pieces[:SPECIAL], *kept]
    tokeniser["added_tokens"] = []
    tokeniser["normalizer"] = {"type": "Replace", "pattern": {"Regex": _NEEDLESS_SPACE}, "content": ""}
    (folder / TOKENIZER).write_text(json.dumps(tokeniser, ensure_ascii=False), encoding="utf-8")


def _uses(tokeniser: Any, scores: Any) -> dict[int, float]:
    """How often each piece is met in Foyer's languages."""
    uses: dict[int, float] = defaultdict(float)
    for code in shipped():
        has_spaces = load(code).text.has_spaces
        for word, share in common_words(code).items():
            forms = [
                tokeniser.encode(form).ids[1:-1] for form in (word, word.capitalize() if has_spaces else f",{word}")
            ]
            odds = [math.exp(scores[form].sum()) if has_spaces else 1.0 for form in forms]
            for form, own in zip(forms, odds, strict=True):
                for piece in form if own > RARE_FORM * sum(odds) else ():
                    uses[piece] += share * own / sum(odds)
    return uses
