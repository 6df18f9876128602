"""Teaches an adapter, while the published weights stay as they are."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
from tokenizers import Tokenizer

from foyer.hearing.recognisers.steered.tree import END, MASKED, START
from foyer_models.accents.lessons import Lesson, heard_anew
from foyer_models.accents.network import Layer, Packed, frames_of, frozen_weights, new_adapter, next_tokens
from foyer_models.graph import Weights
from foyer_models.pretrained.catalogue import fetch
from foyer_models.progress import progress
from foyer_models.recognisers.moonshine import published

ROWS, ROW_FRAMES, ROW_TOKENS = 4, 256, 32  # a row holds 6 s
OPEN_ROWS = 24  # among which a sentence's place is sought
LEARNING_RATE, WARM_UP = 1e-3, 0.05
PUNCTUATION = (".", ",", "?", "!")


class Sentence(NamedTuple):
    frames: Weights
    tokens: list[int]  # from START to END
    punctuated: bool


class Batch(NamedTuple):
    sound: Packed
    text: Packed
    wanted: Any  # the token after each
    punctuated: Any


class Pupil:
    def __init__(self, name: str) -> None:
        files = fetch(name)
        pieces = published.english_pieces(files[published.TOKENISER_FILE])
        self._encoder = published.Published(files[published.ENCODER_FILE])
        self._tokeniser = Tokenizer.from_file(str(files[published.TOKENISER_FILE])).compile()
        self._numbers = {token: number for number, token in enumerate(pieces)}
        self._spellings = np.unique([piece.lower() for piece in pieces.values()], return_inverse=True)[1]
        self._marks = np.isin(list(pieces.values()), PUNCTUATION)
        self.frozen = frozen_weights(self._encoder, published.Published(files[published.DECODER_FILE]), list(pieces))

    def sentences(self, lessons: Iterable[Lesson]) -> Iterator[Sentence]:
        """Those that fit a row, and that the kept tokens can spell."""
        for lesson in lessons:
            written = [token for token in self._tokeniser.encode(lesson.text).ids if token > END]
            frames = frames_of(lesson.sound, self._encoder)
            if len(frames) <= ROW_FRAMES and len(written) < ROW_TOKENS and self._numbers.keys() >= set(written):
                yield Sentence(frames, [START, *map(self._numbers.__getitem__, written), END], lesson.punctuated)

    def loss(self, adapter: Layer, frozen: dict[str, Any], batch: Batch) -> Any:
        """Letter case is never judged, nor is punctuation where the text has none."""
        logits = next_tokens(adapter, frozen, batch.sound, batch.text)
        right = self._spellings == jnp.asarray(self._spellings)[batch.wanted][..., None]
        free_marks = self._marks & ~batch.punctuated[..., None]
        right |= free_marks & (batch.wanted == END)[..., None]
        possible = jnp.where(free_marks & ~right, MASKED, logits)
        surprise = jax.nn.logsumexp(possible, -1) - jax.nn.logsumexp(jnp.where(right, logits, MASKED), -1)
        return jnp.mean(surprise, where=batch.text.owners > 0)


def batches(sentences: Iterable[Sentence]) -> Iterator[Batch]:
    def fits(row: list[Sentence]) -> bool:
        return _frames_in(row) <= ROW_FRAMES and sum(len(one.tokens) - 1 for one in row) <= ROW_TOKENS

    rows: list[list[Sentence]] = []
    for sentence in sentences:
        if row := next((row for row in rows if fits([*row, sentence])), None):
            row.append(sentence)
        else:
            rows.append([sentence])
        rows.sort(key=_frames_in, reverse=True)
        if len(rows) > OPEN_ROWS:
            yield as_batch(rows[:ROWS])
            del rows[:ROWS]


def as_batch(rows: Sequence[Sequence[Sentence]]) -> Batch:
    def laid(parts: list[list[Any]], length: int) -> Packed:
        def padded(row: list[Any]) -> Any:
            joined = np.concatenate(row)
            return np.pad(joined, [(0, length - len(joined))] + [(0, 0)] * (joined.ndim - 1))

        positions = [[np.arange(len(part), dtype=np.float32) for part in row] for row in parts]
        owners = [[np.full(len(part), number) for number, part in enumerate(row, 1)] for row in parts]
        return Packed(*(np.stack([padded(row) for row in table]) for table in (parts, positions, owners)))

    return Batch(
        laid([[one.frames for one in row] for row in rows], ROW_FRAMES),
        laid([[one.tokens[:-1] for one in row] for row in rows], ROW_TOKENS),
        laid([[one.tokens[1:] for one in row] for row in rows], ROW_TOKENS).values,
        laid([[[one.punctuated] * (len(one.tokens) - 1) for one in row] for row in rows], ROW_TOKENS).values,
    )


def train(pupil: Pupil, lessons: Sequence[Lesson], steps: int) -> Layer:
    chooser = np.random.default_rng(0)
    rate = optax.warmup_cosine_decay_schedule(0, LEARNING_RATE, int(WARM_UP * steps), steps)
    optimiser = optax.chain(optax.clip_by_global_norm(1.0), optax.adamw(rate, b2=0.98, weight_decay=0.05))

    def step(adapter: Layer, state: Any, frozen: dict[str, Any], batch: Batch) -> tuple[Layer, Any]:
        updates, state = optimiser.update(jax.grad(pupil.loss)(adapter, frozen, batch), state, adapter)
        return optax.apply_updates(adapter, updates), state

    adapter, frozen = new_adapter(pupil.frozen, chooser), jax.device_put(pupil.frozen)
    state, compiled = optimiser.init(adapter), jax.jit(step)
    heard = chain.from_iterable(heard_anew(lessons, chooser) for _ in range(steps))
    for _, batch in zip(
        progress(range(steps), "Training"), islice(batches(pupil.sentences(heard)), steps), strict=True
    ):
        adapter, state = compiled(jax.block_until_ready(adapter), state, frozen, batch)
    return adapter


def _frames_in(row: list[Sentence]) -> int:
    return sum(len(one.frames) for one in row)
