"""The adapters of Moonshine's encoders, and the recipe that trains them."""

import jax
import numpy as np
import pytest

from foyer.core.inference import Cancellation
from foyer.hearing.recognisers.moonshine.model import Moonshine
from foyer.hearing.recognisers.steered.views import levelled
from foyer_models.accents import SHARES, adapter_file
from foyer_models.accents.lessons import Lesson, heard_anew
from foyer_models.accents.network import new_adapter, next_tokens
from foyer_models.accents.training import ROW_FRAMES, ROW_TOKENS, Pupil, Sentence, as_batch, batches
from foyer_models.pretrained.exported import exported_moonshine
from foyer_models.simulation.corpus import read_index

DOG, LIFT = "Can I bring my dog?", "Sorry, where is the lift?"


@pytest.fixture(scope="module")
def pupil():
    return Pupil("moonshine")


def test_training_sees_a_packed_sentence_as_the_kiosk_hears_it_alone(pupil, visitor_voice):
    lessons = [Lesson(levelled(visitor_voice(text)), text) for text in (LIFT, DOG)]
    first, second = pupil.sentences(lessons)
    batch = as_batch([[first, second]])
    with np.load(adapter_file("moonshine")) as stored:
        adapter = {key: stored[key].astype(np.float32) * SHARES["moonshine"] ** 0.5 for key in stored}
    logits = jax.jit(next_tokens)(adapter, pupil.frozen, batch.sound, batch.text)[batch.text.owners == 2]
    tree = Moonshine(exported_moonshine("moonshine")).listen(lessons[1].sound, Cancellation())
    tree.grow([path := tuple(second.tokens[:-1])])
    heard = np.exp([tree[path[: end + 1]] for end in range(len(path))])
    assert np.abs(jax.nn.softmax(logits) - heard).sum(axis=1).max() < 0.2


def test_wrong_words_are_a_loss_and_a_corpus_without_punctuation_is_not(pupil, visitor_voice):
    sound, loss = levelled(visitor_voice(DOG)), jax.jit(pupil.loss)
    adapter = new_adapter(pupil.frozen, np.random.default_rng(0))

    def loss_for(text, punctuated):
        return loss(adapter, pupil.frozen, as_batch([list(pupil.sentences([Lesson(sound, text, punctuated)]))]))

    assert loss_for("Can I bring my dog", False) < 0.15 < loss_for("Can I bring my dog", True)
    assert loss_for("Can I bring my cat", False) > 1


def test_packing_keeps_each_sentence_whole_and_uses_it_once():
    chooser = np.random.default_rng(0)
    lengths = zip(chooser.integers(1, ROW_FRAMES + 1, 300), chooser.integers(2, ROW_TOKENS + 2, 300), strict=True)
    sentences = [
        Sentence(np.full((frames, 2), number), [number] * tokens, True)
        for number, (frames, tokens) in enumerate(lengths)
    ]
    found = []
    for batch in batches(sentences):
        for row, owners in enumerate(batch.sound.owners):
            for owner in range(1, owners.max() + 1):
                found.append(number := batch.sound.values[row][owners == owner][0, 0])
                assert np.array_equal(batch.sound.values[row][owners == owner], sentences[number].frames)
                assert list(batch.wanted[row][batch.text.owners[row] == owner]) == sentences[number].tokens[1:]
    assert len(set(found)) == len(found) > 250


def test_a_lesson_is_heard_differently_each_time(visitor_voice):
    lessons, chooser = [Lesson(visitor_voice(text), text) for text in (LIFT, DOG)], np.random.default_rng(0)
    heard = [one for _ in range(5) for one in heard_anew(lessons, chooser) if one.text == DOG]
    assert len({one.sound.tobytes() for one in heard}) == 5 and all(np.isfinite(one.sound).all() for one in heard)


def test_a_speaker_is_held_out_whole(tmp_path):
    rows = [f"{speaker}-{take}.wav,{speaker},30,hello" for take in range(3) for speaker in range(10)]
    (tmp_path / "index.csv").write_text("\n".join(["file,speaker,age,text", *rows]), encoding="utf-8")
    assert [one.speaker for one in read_index(tmp_path) if one.held_out] == ["0", "5"] * 3
