"""Tunes an encoder so that each answer's examples gather round one direction, and off-topic remarks round none.

JAX does the work, since its plain install is small and runs on the CPU on every system.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

from foyer.understanding.model_data import OFF_TOPIC
from foyer_models.classifiers.encoder.export import NORM_EPSILON, PROJECTION, Layer
from foyer_models.graph import Weights
from foyer_models.pretrained.catalogue import EncoderSpec
from foyer_models.progress import progress

# Questions are packed end to end into rows, so that no time goes on padding and one shape is compiled.
ROW_TOKENS = 64
ROWS = 6
BATCH_QUESTIONS = 64
STEPS_AT_ONCE = 8  # each call maps its working memory afresh, which takes a fifth of a step

LEARNING_RATE = 1.5e-4
DIRECTION_RATE = 2e-3
SHARPNESS = 16.0  # turns cosines into logits
OFF_TOPIC_COSINE = 0.45  # "none of these" competes as if it had this cosine
MARGIN = 0.15  # by which the right answer must lead
# With ten examples an answer, these two keep the encoder from learning them by heart.
WORD_DROPOUT = 0.12
EMBEDDING_NOISE = 0.02
WARM_UP = 0.1


def _norm(state: Any, layer: Layer, name: str) -> Any:
    centred = state - state.mean(-1, keepdims=True)
    scaled = centred * jax.lax.rsqrt((centred**2).mean(-1, keepdims=True) + NORM_EPSILON)
    return scaled * layer[name] + layer[f"{name}_bias"]


def unit(vectors: Any) -> Any:
    return vectors * jax.lax.rsqrt((vectors**2).sum(-1, keepdims=True) + 1e-12)


def stacked(parts: Sequence[Any]) -> Any:
    """Layers, or batches, as one, with a new first axis to loop over."""
    return jax.tree.map(lambda *arrays: np.stack(arrays), *parts)


def encode(spec: EncoderSpec, embeddings: Layer, layers: Layer, inputs: Any, owners: Any) -> Any:
    """A unit vector for each question of a packed batch. `owners` gives each token's question, or -1."""
    rows = owners.reshape(-1, ROW_TOKENS)
    apart = jnp.where(rows[:, None, :, None] == rows[:, None, None, :], 0.0, -1e9)

    def through(state: Any, layer: Layer) -> tuple[Any, None]:
        projected = state @ layer["attend"] + layer["attend_bias"]
        query, key, value = projected.reshape(*rows.shape, 3, spec.heads, -1).transpose(2, 0, 3, 1, 4)
        attention = jax.nn.softmax(query @ key.swapaxes(-1, -2) / query.shape[-1] ** 0.5 + apart)
        attended = (attention @ value).swapaxes(1, 2).reshape(state.shape)
        state = _norm(state + attended @ layer["mix"] + layer["mix_bias"], layer, "mix_norm")
        widened = jax.nn.gelu(state @ layer["widen"] + layer["widen_bias"])
        return _norm(state + widened @ layer["narrow"] + layer["narrow_bias"], layer, "narrow_norm"), None

    state, _ = jax.lax.scan(through, _norm(inputs, embeddings, "norm"), layers)  # so one layer is compiled, not twelve
    if spec.pooling == "first":
        owners = jnp.where(jnp.diff(owners, prepend=-1) != 0, owners, -1)
    pooled = jax.nn.one_hot(owners, BATCH_QUESTIONS).T @ state
    return unit(pooled @ embeddings[PROJECTION] if PROJECTION in embeddings else pooled)


def pack(
    questions: Iterator[tuple[list[int], int]], embeddings: Layer, rows: int = ROWS
) -> Iterator[tuple[Any, Any, Any, Any]]:
    """Yields each batch's token embeddings, their owners, and the questions' labels and weights."""
    waiting = next(questions, None)
    while waiting:
        ids, positions, owners = np.zeros((3, rows, ROW_TOKENS), np.int32)
        owners -= 1
        labels: list[int] = []
        used = np.zeros(rows, int)
        while waiting and len(labels) < BATCH_QUESTIONS and used.min() + len(waiting[0]) <= ROW_TOKENS:
            tokens, label = waiting
            row = np.where(used + len(tokens) <= ROW_TOKENS, used, -1).argmax()
            place = np.s_[row, used[row] : used[row] + len(tokens)]
            ids[place], positions[place], owners[place] = tokens, range(len(tokens)), len(labels)
            used[row] += len(tokens)
            labels.append(label)
            waiting = next(questions, None)
        inputs = embeddings["words"][ids.ravel()] + embeddings["positions"][positions.ravel()]
        spare = (0, BATCH_QUESTIONS - len(labels))
        yield (
            inputs,
            owners.ravel(),
            np.pad(np.array(labels, np.int32), spare),
            np.pad(np.ones(len(labels), np.float32), spare),
        )


def _off_its_direction(vectors: Any, directions: Any, labels: Any) -> Any:
    cosines = jnp.pad(vectors @ unit(directions).T, ((0, 0), (1, 0)), constant_values=OFF_TOPIC_COSINE)
    truth = jax.nn.one_hot(labels - OFF_TOPIC, cosines.shape[1])
    return optax.softmax_cross_entropy(SHARPNESS * (cosines - MARGIN * truth), truth)


class Tuner:
    def __init__(
        self,
        spec: EncoderSpec,
        embeddings: Layer,
        layers: list[Layer],
        directions: Weights,
        losses: Callable[[Any, Any, Any], Any] = _off_its_direction,
    ) -> None:
        """`losses` gives each question's, from their vectors, the directions and their labels."""
        self._embeddings = embeddings
        self._random = np.random.default_rng(0)
        self._weights = jax.tree.map(jnp.array, {"layers": stacked(layers), "directions": directions})
        adam = optax.scale_by_adam()
        self._moments = adam.init(self._weights)

        def loss(weights: Any, inputs: Any, owners: Any, labels: Any, counted: Any) -> Any:
            vectors = encode(spec, embeddings, weights["layers"], inputs, owners)
            return losses(vectors, weights["directions"], labels) @ counted / counted.sum()

        def step(weights: Any, moments: Any, pace: Any, batch: Any) -> Any:
            changes, moments = adam.update(jax.grad(loss)(weights, *batch), moments)
            rates = {"layers": LEARNING_RATE, "directions": DIRECTION_RATE}
            return {
                part: jax.tree.map(
                    lambda old, change, rate=rate: old - pace * rate * change, weights[part], changes[part]
                )
                for part, rate in rates.items()
            }, moments

        @partial(jax.jit, donate_argnums=0)
        def take_steps(start: Any, count: Any, plan: Any) -> Any:
            def take(index: Any, state: Any) -> Any:
                weights, moments = state
                return step(weights, moments, *jax.tree.map(lambda array: array[index], plan))

            return jax.lax.fori_loop(0, count, take, start)

        self._take_steps = take_steps

    @property
    def layers(self) -> list[Layer]:
        stacks = {name: np.array(stack) for name, stack in self._weights["layers"].items()}
        return [dict(zip(stacks, layer, strict=True)) for layer in zip(*stacks.values(), strict=True)]

    @property
    def head(self) -> Weights:
        """What the directions have become."""
        return np.array(self._weights["directions"])

    def train(
        self,
        tokens: Sequence[list[int]],
        labels: Sequence[int],
        shares: Any,
        steps: int,
        title: str,
        peak: float = 1.0,
        rows: int = ROWS,
    ) -> None:
        """Draws questions in proportion to their `shares`, with a learning rate that rises and then falls."""
        batches = pack(self._draw(tokens, labels, shares), self._embeddings, rows)
        plan = []
        for number in progress(range(steps), title):
            pace = peak * min((number + 1) / (WARM_UP * steps), (steps - number) / ((1 - WARM_UP) * steps))
            inputs, *rest = next(batches)
            inputs += EMBEDDING_NOISE * self._random.standard_normal(inputs.shape, np.float32)
            plan.append((np.float32(pace), (inputs, *rest)))
            if len(plan) == STEPS_AT_ONCE or number == steps - 1:
                padded = stacked(plan + plan[:1] * (STEPS_AT_ONCE - len(plan)))
                state = self._take_steps((self._weights, self._moments), len(plan), padded)
                (self._weights, self._moments), plan = jax.block_until_ready(state), []

    def _draw(self, tokens: Sequence[list[int]], labels: Sequence[int], shares: Any) -> Iterator[tuple[list[int], int]]:
        while True:
            copies = np.floor(shares + self._random.random(len(shares))).astype(int)
            for index in self._random.permutation(np.repeat(np.arange(len(tokens)), copies)):
                first, *middle, last = tokens[index]
                kept = [token for token in middle if self._random.random() >= WORD_DROPOUT]
                yield [first, *(kept if len(kept) > 2 else middle), last], labels[index]
