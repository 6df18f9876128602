"""Exports a BERT sentence encoder, tuned or as published, as the int8 model that `OnnxEncoder` runs."""

import json
import shutil
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from foyer.core.encoder import MAX_TOKENS, MODEL, TOKENIZER
from foyer_models.classifiers.encoder.vocabulary import TABLE, cut_vocabulary
from foyer_models.graph import Graph, Weights, ints
from foyer_models.pretrained.catalogue import encoder_spec, fetch

NORM_EPSILON = 1e-12
PROJECTION = "projection"  # beside the embeddings: a last matrix, into another encoder's space

Layer = dict[str, Weights]


def load_encoder(name: str) -> tuple[Layer, list[Layer]]:
    """The published embeddings and layers. Matrices are input by output, with query, key and value side by side."""
    stored = load_file(fetch(name)["model.safetensors"])
    embeddings = {
        "words": stored["embeddings.word_embeddings.weight"],
        "positions": stored["embeddings.position_embeddings.weight"][:MAX_TOKENS]
        + stored["embeddings.token_type_embeddings.weight"][0],
        "norm": stored["embeddings.LayerNorm.weight"],
        "norm_bias": stored["embeddings.LayerNorm.bias"],
    }
    if encoder_spec(name).is_multilingual:
        embeddings["words"] = np.load(cut_vocabulary(name) / TABLE).astype(np.float32)
    parts = {
        "attend": ["attention.self.query", "attention.self.key", "attention.self.value"],
        "mix": ["attention.output.dense"],
        "mix_norm": ["attention.output.LayerNorm"],
        "widen": ["intermediate.dense"],
        "narrow": ["output.dense"],
        "narrow_norm": ["output.LayerNorm"],
    }
    layers = [
        {
            name + suffix: np.concatenate([stored[f"encoder.layer.{index}.{key}.{kind}"].T for key in keys], axis=-1)
            for name, keys in parts.items()
            for kind, suffix in (("weight", ""), ("bias", "_bias"))
        }
        for index in range(sum(key.endswith("query.bias") for key in stored))
    ]
    return embeddings, layers


def export_encoder(name: str, embeddings: Layer, layers: list[Layer], folder: Path) -> None:
    spec = encoder_spec(name)
    graph = Graph()

    def norm(value: str, layer: Layer, name: str) -> str:
        return graph("LayerNormalization", value, layer[name], layer[f"{name}_bias"], epsilon=NORM_EPSILON)

    def dense(value: str, layer: Layer, name: str) -> str:
        return graph.dense(value, layer[name], layer[f"{name}_bias"])

    ids = graph.input("ids", np.int64, ["tokens"])
    positions = graph("Slice", embeddings["positions"], ints(0), graph("Shape", ids))
    state = graph("Unsqueeze", graph("Add", graph.look_up(embeddings["words"], ids), positions), ints(0))
    state = norm(state, embeddings, "norm")
    for layer in layers:
        query, key, value = graph.several(3, "Split", dense(state, layer, "attend"), axis=-1)
        attended = graph("MultiHeadAttention", query, key, value, num_heads=spec.heads)
        state = norm(graph("Add", state, dense(attended, layer, "mix")), layer, "mix_norm")
        widened = graph("Gelu", dense(state, layer, "widen"))
        state = norm(graph("Add", state, dense(widened, layer, "narrow")), layer, "narrow_norm")
    if spec.pooling == "first":
        state = graph("Slice", state, ints(0), ints(1), ints(1))
    pooled = graph("ReduceMean", state, axes=[0, 1], keepdims=0)
    if PROJECTION in embeddings:
        pooled = graph("MatMul", pooled, embeddings[PROJECTION])
    graph.output("vector", graph("LpNormalization", pooled))
    graph.save(folder / MODEL)
    tokeniser = cut_vocabulary(name) / TOKENIZER if spec.is_multilingual else fetch(name)[spec.tokeniser]
    shutil.copyfile(tokeniser, folder / TOKENIZER)
    if spec.prefix:
        _add_prefix(spec.prefix, folder / TOKENIZER)


def _add_prefix(prefix: str, path: Path) -> None:
    """The tokeniser adds it, so that training and the kiosk cannot differ over it."""
    tokeniser = json.loads(path.read_bytes())
    steps = [{"type": "Prepend", "prepend": prefix}, tokeniser["normalizer"]]
    tokeniser["normalizer"] = {"type": "Sequence", "normalizers": [step for step in steps if step]}
    path.write_text(json.dumps(tokeniser), encoding="ascii")
