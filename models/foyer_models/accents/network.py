"""Moonshine in JAX, on sentences packed end to end, with thin matrices beside those of its encoder."""

from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.special import erf

from foyer.core.samples import Samples
from foyer_models.graph import Weights
from foyer_models.recognisers.moonshine.published import HEADS, Published

RANK = 16
EPSILON = 1e-5
_SELF = [f"self_attn/{part}/MatMul" for part in ("q_proj", "k_proj", "v_proj", "dense")]
_NORMS = ["input_layernorm/Mul", "post_attention_layernorm/Mul"]
ADAPTED = [*_SELF, "mlp/fc1/MatMul", "mlp/fc2/MatMul"]
_ENCODER = [*ADAPTED, *_NORMS, "mlp/fc1/Add", "mlp/fc2/Add"]
_DECODER = [*_SELF, *_NORMS, "final_layernorm/Mul", *(name.replace("self", "encoder") for name in _SELF)]
_DECODER += [f"mlp/{side}_proj/{node}" for side in ("up", "down") for node in ("MatMul", "Add")]

Layer = dict[str, Any]


class Packed(NamedTuple):
    """Frames of sound or tokens, in rows. Each has its place in its own sentence, and that sentence's number."""

    values: Any
    positions: Any
    owners: Any


def frames_of(sound: Samples, encoder: Published) -> Weights:
    """What the convolutions make of a sound. They are not adapted, so they need no gradient."""

    def convolved(state: Weights, name: str, stride: int) -> Weights:
        kernel = encoder(name)
        windows = sliding_window_view(state, kernel.shape[2], axis=0)[::stride]
        return windows.reshape(len(windows), -1) @ kernel.reshape(len(kernel), -1).T

    state = np.tanh(convolved(sound[:, None], "conv1/Conv", 64))
    state = (state - state.mean()) / np.sqrt(state.var() + EPSILON)
    state = state * encoder("groupnorm/Mul").ravel() + encoder("groupnorm/Add").ravel()
    for name, stride in (("conv2/Conv", 3), ("conv3/Conv", 2)):
        state = convolved(state, name, stride) + encoder(name, 1)
        state = state * (1 + erf(state / 2**0.5)) / 2
    return np.asarray(state, np.float32)


def frozen_weights(encoder: Published, decoder: Published, tokens: list[int]) -> dict[str, Any]:
    def stacked(half: Published, nodes: list[str]) -> Layer:
        return {node: np.stack([half(f"{layer}/{node}") for layer in half.layers]) for node in nodes}

    return {
        "encoder": stacked(encoder, _ENCODER),
        "decoder": stacked(decoder, _DECODER),
        "encoder_norm": encoder("layer_norm/Mul"),
        "decoder_norm": decoder("norm/Mul"),
        "vocabulary": decoder("embed_tokens/Gather")[tokens],
        "turns": encoder("rotary_emb/MatMul").ravel(),
    }


def new_adapter(frozen: dict[str, Any], chooser: np.random.Generator) -> Layer:
    """It changes nothing yet."""
    adapter = {}
    for node in ADAPTED:
        layers, inputs, outputs = frozen["encoder"][node].shape
        adapter[f"{node}.down"] = chooser.normal(0, inputs**-0.5, (layers, inputs, RANK)).astype(np.float32)
        adapter[f"{node}.up"] = np.zeros((layers, RANK, outputs), np.float32)
    return adapter


def next_tokens(adapter: Layer, frozen: dict[str, Any], sound: Packed, text: Packed) -> Any:
    """The logits that follow each token."""
    among_frames, to_frames = _same(sound, sound), _same(text, sound)
    among_tokens = _same(text, text) & np.tri(text.owners.shape[1], dtype=bool)

    def encode(state: Any, layer: Layer) -> tuple[Any, None]:
        state += _self_attend(state, layer, sound.positions[..., None] * frozen["turns"], among_frames)
        widened = _dense(_norm(state, layer["post_attention_layernorm/Mul"]), layer, "mlp/fc1")
        return state + _dense(jax.nn.gelu(widened), layer, "mlp/fc2"), None

    heard = _norm(jax.lax.scan(encode, sound.values, frozen["encoder"] | adapter)[0], frozen["encoder_norm"])

    def decode(state: Any, layer: Layer) -> tuple[Any, None]:
        state += _self_attend(state, layer, text.positions[..., None] * frozen["turns"], among_tokens)
        query = _by_head(_dense(_norm(state, layer["post_attention_layernorm/Mul"]), layer, "encoder_attn/q_proj"))
        key, value = (_by_head(_dense(heard, layer, f"encoder_attn/{part}_proj")) for part in "kv")
        state += _dense(_attend(query, key, value, to_frames), layer, "encoder_attn/dense")
        values, gates = jnp.split(_dense(_norm(state, layer["final_layernorm/Mul"]), layer, "mlp/up_proj"), 2, -1)
        return state + _dense(values * jax.nn.silu(gates), layer, "mlp/down_proj"), None

    state = jax.lax.scan(decode, jnp.asarray(frozen["vocabulary"])[text.values], frozen["decoder"])[0]
    return _norm(state, frozen["decoder_norm"]) @ frozen["vocabulary"].T


def _same(asking: Packed, asked: Packed) -> Any:
    return asking.owners[:, None, :, None] == asked.owners[:, None, None, :]


def _norm(state: Any, gain: Any) -> Any:
    centred = state - state.mean(-1, keepdims=True)
    return centred * jax.lax.rsqrt((centred**2).mean(-1, keepdims=True) + EPSILON) * gain


def _dense(state: Any, layer: Layer, name: str) -> Any:
    result = state @ layer[f"{name}/MatMul"] + layer.get(f"{name}/Add", 0)
    down = layer.get(f"{name}/MatMul.down")
    return result if down is None else result + state @ down @ layer[f"{name}/MatMul.up"]


def _by_head(state: Any) -> Any:
    return state.reshape(*state.shape[:2], HEADS, -1).transpose(0, 2, 1, 3)


def _rotated(state: Any, angles: Any) -> Any:
    size, cos, sin = 2 * angles.shape[-1], jnp.cos(angles)[:, None], jnp.sin(angles)[:, None]
    even, odd = state[..., :size:2], state[..., 1:size:2]
    # The pairs stay apart, which changes no product of a query and a key.
    return jnp.concatenate([even * cos - odd * sin, odd * cos + even * sin, state[..., size:]], -1)


def _attend(query: Any, key: Any, value: Any, allowed: Any) -> Any:
    shares = jax.nn.softmax(jnp.where(allowed, query * query.shape[-1] ** -0.5 @ key.mT, -1e9))
    mixed = (shares @ value).transpose(0, 2, 1, 3)
    return mixed.reshape(*mixed.shape[:2], -1)


def _self_attend(state: Any, layer: Layer, angles: Any, allowed: Any) -> Any:
    normed = _norm(state, layer["input_layernorm/Mul"])
    query, key, value = (_by_head(_dense(normed, layer, f"self_attn/{part}_proj")) for part in "qkv")
    return _dense(_attend(_rotated(query, angles), _rotated(key, angles), value, allowed), layer, "self_attn/dense")
