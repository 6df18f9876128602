"""Rewrites the published Moonshine as two lean int8 graphs made for a beam search.

The published decoder repeats the sound's keys and values for every beam and scores the vocabulary in floats. Here all
beams are branches of one tree of tokens, told apart by a mask, so nothing is copied or reordered between steps.
Tokens that no English word needs are left out, which is over two fifths of the largest layer.
"""

import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from foyer.hearing.recognisers.steered.tree import DECODER, ENCODER, PIECES
from foyer_models.graph import Graph, Weights, ints, unrolled
from foyer_models.pretrained.catalogue import fetch
from foyer_models.recognisers.moonshine.published import (
    DECODER_FILE,
    ENCODER_FILE,
    HEADS,
    TOKENISER_FILE,
    Published,
    english_pieces,
)

MAX_POSITIONS = 1400  # 33 s of sound


class _Transformer:
    """The parts that the encoder and the decoder share."""

    def __init__(self, weights: Published) -> None:
        self.graph = Graph()
        self.weights = weights
        self.head_size = len(weights("layers.0/input_layernorm/Mul")) // HEADS
        angles = np.outer(np.arange(MAX_POSITIONS, dtype=np.float32), weights("rotary_emb/MatMul").ravel())
        self._rotation = self.graph.constant(np.cos(angles)), self.graph.constant(np.sin(angles))
        self._rotated_size = 2 * angles.shape[1]

    def norm(self, state: str, name: str) -> str:
        return self.graph("LayerNormalization", state, self.weights(f"{name}/Mul"), epsilon=1e-5)

    def dense(self, state: str, name: str) -> str:
        bias = self.weights(f"{name}/Add") if "/mlp/" in name else None
        return self.graph.dense(state, self.weights(f"{name}/MatMul"), bias)

    def rotate(self, state: str, positions: str) -> str:
        shape = {"num_heads": HEADS, "rotary_embedding_dim": self._rotated_size}
        return self.graph("RotaryEmbedding", state, positions, *self._rotation, interleaved=1, **shape)

    def project(self, state: str, layer: str, positions: str) -> tuple[str, str, str]:
        """Self-attention's query, key and value."""
        joined = np.hstack([self.weights(f"{layer}/self_attn/{part}_proj/MatMul") for part in "qkv"])
        projected = self.graph.dense(self.norm(state, f"{layer}/input_layernorm"), joined)
        query, key, value = self.graph.several(3, "Split", projected, axis=-1)
        return self.rotate(query, positions), self.rotate(key, positions), value

    def by_head(self, state: str) -> str:
        return self.graph(
            "Transpose", self.graph("Reshape", state, ints(0, -1, HEADS, self.head_size)), perm=[0, 2, 1, 3]
        )

    def attend(self, state: str, name: str, query: str, key: str, value: str, *mask: str) -> str:
        attended = self.graph("MultiHeadAttention", query, key, value, *mask, num_heads=HEADS)
        return self.graph("Add", state, self.dense(attended, f"{name}/dense"))


def _pooled(graph: Graph, state: str) -> list[str]:
    """Each feature's mean and spread over time."""
    mean = graph("ReduceMean", state, axes=[1])
    spread = graph("ReduceMean", graph("Abs", graph("Sub", state, mean)), axes=[1], keepdims=0)
    return [graph("Squeeze", mean, ints(1)), spread]


def _export_encoder(weights: Published, decoder: Published, path: Path) -> None:
    model = _Transformer(weights)
    graph = model.graph
    sound = graph("Unsqueeze", graph.input("sound", np.float32, [1, "samples"]), ints(1))
    state = graph("Transpose", graph("Tanh", graph("Conv", sound, weights("conv1/Conv"), strides=[64])), perm=[0, 2, 1])
    state = graph("Sub", state, graph("ReduceMean", state, axes=[1, 2]))
    spread = graph(
        "Sqrt", graph("Add", graph("ReduceMean", graph("Mul", state, state), axes=[1, 2]), np.array(1e-5, np.float32))
    )
    state = graph("Mul", state, graph("Div", weights("groupnorm/Mul").ravel(), spread))
    state = graph("Add", state, weights("groupnorm/Add").ravel())
    state = graph("Gelu", graph.dense(*unrolled(graph, state, weights("conv2/Conv"), 3), weights("conv2/Conv", 1)))
    # This layer's input has outliers: in int8 it alone would put the encoder's output 25% off.
    state = graph("MatMul", *unrolled(graph, state, weights("conv3/Conv"), 2))
    state = graph("Gelu", graph("Add", state, weights("conv3/Conv", 1)))
    pooled = _pooled(graph, state)
    for layer in weights.layers:
        state = model.attend(state, f"{layer}/self_attn", *model.project(state, layer, graph.constant(ints(0))))
        widened = graph("Gelu", model.dense(model.norm(state, f"{layer}/post_attention_layernorm"), f"{layer}/mlp/fc1"))
        state = graph("Add", state, model.dense(widened, f"{layer}/mlp/fc2"))
        pooled += _pooled(graph, state)
    state = model.norm(state, "layer_norm")
    graph.output("voice", graph("Concat", *pooled, axis=-1))
    for layer in decoder.layers:
        for part in "kv":
            projected = graph.dense(state, decoder(f"{layer}/encoder_attn/{part}_proj/MatMul"))
            graph.output(f"sound.{layer}.{part}", model.by_head(projected))
    graph.save(path)


def _export_decoder(weights: Published, kept: list[int], path: Path) -> None:
    model = _Transformer(weights)
    graph = model.graph
    vocabulary = weights("embed_tokens/Gather")[kept]
    state = graph.look_up(vocabulary, graph.input("tokens", np.int64, [1, "new"]))
    positions = graph.input("positions", np.int64, [1, "new"])
    mask = graph.input("mask", np.float32, [1, 1, "new", "all"])
    for layer in weights.layers:
        query, *fresh = model.project(state, layer, positions)
        tree, sound = [], []
        for part, added in zip("kv", fresh, strict=True):
            past = graph.input(f"past.{layer}.{part}", np.float32, [1, HEADS, "past", model.head_size])
            tree.append(graph("Concat", past, model.by_head(added), axis=2))
            graph.output(f"tree.{layer}.{part}", tree[-1])
            sound.append(graph.input(f"sound.{layer}.{part}", np.float32, [1, HEADS, "frames", model.head_size]))
        state = model.attend(state, f"{layer}/self_attn", query, *tree, "", "", mask)
        query = model.dense(model.norm(state, f"{layer}/post_attention_layernorm"), f"{layer}/encoder_attn/q_proj")
        state = model.attend(state, f"{layer}/encoder_attn", query, *sound)
        widened = model.dense(model.norm(state, f"{layer}/final_layernorm"), f"{layer}/mlp/up_proj")
        values, gates = graph.several(2, "Split", widened, axis=-1)
        gated = graph("Mul", values, graph("QuickGelu", gates, alpha=1.0))  # SiLU
        state = graph("Add", state, model.dense(gated, f"{layer}/mlp/down_proj"))
    state = graph("Squeeze", model.norm(state, "norm"), ints(0))
    graph.output("scores", graph("LogSoftmax", graph.dense(state, vocabulary.T), axis=-1))
    graph.save(path)


def export_moonshine(name: str, changes: Mapping[str, Weights], folder: Path) -> None:
    """The `changes` are to the encoder's weights."""
    files = fetch(name)
    decoder, pieces = Published(files[DECODER_FILE]), english_pieces(files[TOKENISER_FILE])
    _export_encoder(Published(files[ENCODER_FILE], changes), decoder, folder / ENCODER)
    _export_decoder(decoder, list(pieces), folder / DECODER)
    (folder / PIECES).write_text(json.dumps(list(pieces.values())), encoding="ascii")
