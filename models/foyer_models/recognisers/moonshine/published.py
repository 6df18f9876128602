"""Reads the weights and the tokens of a published Moonshine."""

import json
import re
from collections.abc import Mapping
from pathlib import Path

import onnx
from onnx import numpy_helper
from pocketsphinx import get_model_path
from tokenizers import Tokenizer

from foyer.hearing.recognisers.steered.spellings import is_spoken
from foyer.hearing.recognisers.steered.tree import END
from foyer_models.graph import Weights

HEADS = 8
ENCODER_FILE, DECODER_FILE, TOKENISER_FILE = "encoder_model.onnx", "decoder_model_merged.onnx", "tokenizer.json"
ALWAYS_KEPT_LETTERS = 2  # short pieces can spell any name


class Published:
    """A graph's weights, by the name of the node that uses them, with `changes` added to those that it names."""

    def __init__(self, path: Path, changes: Mapping[str, Weights] | None = None) -> None:
        graph = onnx.load(path).graph
        graphs = [graph, *(branch.g for node in graph.node if node.op_type == "If" for branch in node.attribute)]
        tensors = {tensor.name: tensor for graph in graphs for tensor in graph.initializer}
        self._tensors = {
            node.name.removeprefix("/model/decoder").lstrip("/"): used
            for graph in graphs
            for node in graph.node
            if (used := [tensors[name] for name in node.input if name in tensors])
        }
        self._changes = changes or {}
        self.layers = sorted({found[0] for name in self._tensors if (found := re.match(r"layers\.\d+", name))})

    def __call__(self, node: str, index: int = 0) -> Weights:
        weights: Weights = numpy_helper.to_array(self._tensors[node][index])
        return weights + self._changes[node] if node in self._changes else weights


def english_pieces(tokeniser_file: Path) -> dict[int, str]:
    """By token, without those that no English word needs."""
    tokeniser = Tokenizer.from_file(str(tokeniser_file)).compile()
    vocabulary = json.loads(tokeniser_file.read_bytes())["model"]["vocab"]
    dictionary = Path(get_model_path("en-us/cmudict-en-us.dict")).read_text(encoding="utf-8")
    words = {line.split()[0].partition("(")[0] for line in dictionary.splitlines()}
    used = {token for word in words for token in tokeniser.encode(f"{word} {word.capitalize()}").ids}
    return {
        token: piece
        for token, piece in enumerate(sorted(vocabulary, key=vocabulary.get))
        if token <= END or (is_spoken(piece) and (token in used or len(piece.lstrip("▁")) <= ALWAYS_KEPT_LETTERS))
    }
