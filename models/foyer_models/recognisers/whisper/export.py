"""Rewrites a published Whisper as two int8 graphs for the steered search, with only some languages' tokens."""

import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from foyer.hearing.recognisers.steered.tree import DECODER, ENCODER, END, PIECES, START, Tokens
from foyer.hearing.recognisers.whisper.model import BANDS, PROMPTS
from foyer.language.loading import load
from foyer_models.common_words import common_words
from foyer_models.graph import Graph, Weights, ints, unrolled
from foyer_models.pretrained.catalogue import fetch

HEAD_SIZE = 64
FIRST_TOKENS = ("<|nocaptions|>", "<|startoftranscript|>", "<|endoftext|>")  # NO_SPEECH, START and END
WORDS_WITHOUT_TIMES = ("<|transcribe|>", "<|notimestamps|>")
ALWAYS_KEPT = "、。？！・「」 ¿ ¡ € ? ! :"
MOST_POSITIONS = 256


class _Half:
    """The encoder or the decoder."""

    def __init__(self, stored: dict[str, Weights], half: str) -> None:
        prefix = f"model.{half}."
        self.weights = {key.removeprefix(prefix): stored[key].astype(np.float32) for key in stored if prefix in key}
        self.layers = sorted({found[0] for key in self.weights if (found := re.match(r"layers\.\d+", key))})
        self.heads = len(self.weights["layer_norm.bias"]) // HEAD_SIZE

    def norm(self, graph: Graph, state: str, name: str) -> str:
        return graph("LayerNormalization", state, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"])

    def dense(self, graph: Graph, state: str, *names: str) -> str:
        """Several are laid side by side. A key has no bias."""
        matrices = [self.weights[f"{name}.weight"].T for name in names]
        biases = [self.weights.get(f"{name}.bias", 0 * one[0]) for name, one in zip(names, matrices, strict=True)]
        return graph.dense(state, np.hstack(matrices), np.hstack(biases))

    def project(self, graph: Graph, state: str, layer: str) -> list[str]:
        """Self-attention's query, key and value."""
        normed = self.norm(graph, state, f"{layer}.self_attn_layer_norm")
        joined = self.dense(graph, normed, *(f"{layer}.self_attn.{part}_proj" for part in "qkv"))
        return graph.several(3, "Split", joined, axis=-1)

    def attend(self, graph: Graph, state: str, name: str, *inputs: str) -> str:
        attended = graph("MultiHeadAttention", *inputs, num_heads=self.heads)
        return graph("Add", state, self.dense(graph, attended, f"{name}.out_proj"))

    def widen(self, graph: Graph, state: str, layer: str) -> str:
        widened = self.dense(graph, self.norm(graph, state, f"{layer}.final_layer_norm"), f"{layer}.fc1")
        return graph("Add", state, self.dense(graph, graph("Gelu", widened), f"{layer}.fc2"))

    def by_head(self, graph: Graph, state: str) -> str:
        return graph("Transpose", graph("Reshape", state, ints(0, -1, self.heads, HEAD_SIZE)), perm=[0, 2, 1, 3])


def _export_encoder(half: _Half, decoder: _Half, path: Path) -> None:
    graph = Graph()
    state = graph.input("sound", np.float32, [1, "frames", BANDS])
    for name, stride in (("conv1", 1), ("conv2", 2)):
        padded = graph("Pad", state, ints(0, 1, 0, 0, 1, 0))
        product = graph("MatMul", *unrolled(graph, padded, half.weights[f"{name}.weight"], stride))
        state = graph("Gelu", graph("Add", product, half.weights[f"{name}.bias"]))
    positions = graph("Slice", half.weights["embed_positions.weight"], ints(0), graph("Shape", state, start=1, end=2))
    state = graph("Add", state, positions)
    for layer in half.layers:
        state = half.attend(graph, state, f"{layer}.self_attn", *half.project(graph, state, layer))
        state = half.widen(graph, state, layer)
    state = half.norm(graph, state, "layer_norm")
    graph.output("voice", graph("ReduceMean", state, axes=[1], keepdims=0))
    for layer in decoder.layers:
        for part in "kv":
            projected = decoder.dense(graph, state, f"{layer}.encoder_attn.{part}_proj")
            graph.output(f"sound.{layer}.{part}", decoder.by_head(graph, projected))
    graph.save(path)


def _export_decoder(half: _Half, kept: list[int], path: Path) -> None:
    graph, vocabulary = Graph(), half.weights["embed_tokens.weight"][kept]
    state = graph.look_up(vocabulary, graph.input("tokens", np.int64, [1, "new"]))
    positions = graph("Min", graph.input("positions", np.int64, [1, "new"]), ints(MOST_POSITIONS - 1))
    state = graph("Add", state, graph("Gather", half.weights["embed_positions.weight"][:MOST_POSITIONS], positions))
    mask = graph.input("mask", np.float32, [1, 1, "new", "all"])
    for layer in half.layers:
        query, *fresh = half.project(graph, state, layer)
        tree, sound = [], []
        for part, added in zip("kv", fresh, strict=True):
            past = graph.input(f"past.{layer}.{part}", np.float32, [1, half.heads, "past", HEAD_SIZE])
            tree.append(graph("Concat", past, half.by_head(graph, added), axis=2))
            graph.output(f"tree.{layer}.{part}", tree[-1])
            sound.append(graph.input(f"sound.{layer}.{part}", np.float32, [1, half.heads, "frames", HEAD_SIZE]))
        state = half.attend(graph, state, f"{layer}.self_attn", query, *tree, "", "", mask)
        normed = half.norm(graph, state, f"{layer}.encoder_attn_layer_norm")
        query = half.dense(graph, normed, f"{layer}.encoder_attn.q_proj")
        state = half.widen(graph, half.attend(graph, state, f"{layer}.encoder_attn", query, *sound), layer)
    state = graph("Squeeze", half.norm(graph, state, "layer_norm"), ints(0))
    graph.output("scores", graph("LogSoftmax", graph.dense(state, vocabulary.T), axis=-1))
    graph.save(path)


def _pieces(tokeniser_file: Path) -> dict[int, str]:
    """Each token as bytes, in Latin-1. The file has a byte that is no visible letter as the next from U+0100."""
    hidden = [byte for byte in range(256) if not chr(byte).isprintable() or byte == ord(" ")]
    table = {0x100 + number: byte for number, byte in enumerate(hidden)} | {0x100 + ord(" "): ord("▁")}
    vocabulary = json.loads(tokeniser_file.read_bytes())["model"]["vocab"]
    return {token: piece.translate(table) for piece, token in vocabulary.items() if not piece.startswith("<|")}


def _tokens_of(code: str, tokeniser_file: Path) -> set[int]:
    tokeniser, has_spaces = Tokenizer.from_file(str(tokeniser_file)).compile(), load(code).text.has_spaces
    forms = "{0} {0} {1}\n{1}" if has_spaces else "{0}\n{0}です\n{0}は\nの{0}"
    texts = [ALWAYS_KEPT, *(forms.format(word, word.capitalize()) for word in common_words(code))]
    return {token for text in texts for token in tokeniser.encode(text).ids}


def as_tokens(name: str, folder: Path, texts: Iterable[str]) -> list[Tokens]:
    """As the model that was exported to the folder would write each, if it has the tokens."""
    path = fetch(name)["tokenizer.json"]
    tokeniser, pieces = Tokenizer.from_file(str(path)).compile(), _pieces(path)
    numbers = {piece: number for number, piece in enumerate(json.loads((folder / PIECES).read_bytes()))}
    written = ([pieces[token] for token in tokeniser.encode(text).ids if token in pieces] for text in texts)
    return [(START, *map(numbers.__getitem__, one), END) for one in written if numbers.keys() >= set(one)]


def export_whisper(name: str, codes: Sequence[str], folder: Path) -> None:
    files = fetch(name)
    tokeniser = json.loads(files["tokenizer.json"].read_bytes())
    special = {token["content"]: token["id"] for token in tokeniser["added_tokens"]}
    pieces = _pieces(files["tokenizer.json"])
    used = set().union(*(_tokens_of(code, files["tokenizer.json"]) for code in codes if code != "en"))
    used |= {token for token, piece in pieces.items() if len(piece.lstrip("▁")) == 1}  # these can spell any name
    # Without every language's token, speech in another would be taken for none.
    prompts = [*FIRST_TOKENS, *WORDS_WITHOUT_TIMES, *filter(re.compile(r"<\|[a-z]{2,3}\|>").fullmatch, special)]
    kept = sorted(used.intersection(pieces))
    stored = load_file(files["model.safetensors"])
    decoder = _Half(stored, "decoder")
    _export_encoder(_Half(stored, "encoder"), decoder, folder / ENCODER)
    _export_decoder(decoder, [*map(special.__getitem__, prompts), *kept], folder / DECODER)
    (folder / PIECES).write_text(json.dumps([""] * len(prompts) + [pieces[token] for token in kept]), encoding="ascii")
    by_code = {code: [*map(prompts.index, (f"<|{code}|>", *WORDS_WITHOUT_TIMES))] for code in codes}
    (folder / PROMPTS).write_text(json.dumps(by_code), encoding="ascii")
