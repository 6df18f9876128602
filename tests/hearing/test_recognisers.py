import json
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from foyer.core.inference import Cancellation, open_model
from foyer.core.samples import RATE_HZ
from foyer.core.venue import Answer, Entry, Example, Settings, Venue
from foyer.hearing.engine import RECOGNISER
from foyer.hearing.phrase_table import FINISH
from foyer.hearing.recognisers.calibration import Calibration, as_hypotheses
from foyer.hearing.recognisers.moonshine.age import pitch_profile
from foyer.hearing.recognisers.moonshine.model import Moonshine
from foyer.hearing.recognisers.sphinx.recogniser import SphinxRecogniser
from foyer.hearing.recognisers.steered.steering import OPENING, Steering, Strength
from foyer.hearing.recognisers.steered.tree import START
from foyer.hearing.recognisers.steered.views import levelled, without_echo
from foyer_models.examples.example_set import ExampleSet
from foyer_models.pretrained.catalogue import fetch
from foyer_models.recognisers.language_model import venue_phrases
from foyer_models.recognisers.moonshine.export import export_moonshine
from support.building import built, hear
from support.english import ENGLISH

ODD_NAMES = ["Quetzalcoatlus", "makerspace", "Room 2.5", "Wi-Fi", "café", "Children’s Corner"]
ODD_VENUE = {
    "answers": 'id,answer,questions\nwhere,The {place} is upstairs.,"Where is the {place}?\nWhere’s the café?"\n',
    "lexicon": "kind,name\n" + "".join(f"place,{name}\n" for name in ODD_NAMES),
}


@pytest.fixture(scope="module", params=["moonshine", "sphinx"])
def odd_venue(request, tmp_path_factory):
    settings = f'classifier = "overlap"\nrecogniser = "{request.param}"\n'
    return built(tmp_path_factory.mktemp("odd"), venue=settings, **ODD_VENUE)


@pytest.mark.parametrize("name", ODD_NAMES)
def test_both_recognisers_hear_odd_names(odd_venue, visitor_voice, name):
    reply = hear(odd_venue, visitor_voice(f"Where is the {name}?"))
    assert (reply.id, reply.slots) == ("where", {"place": name})


def test_neither_recogniser_forces_other_speech_into_an_answer(odd_venue, visitor_voice):
    assert hear(odd_venue, visitor_voice("My cat likes cheese.")).outcome in ("unknown", "noise")


def test_a_bundle_for_the_smallest_boards_has_no_moonshine(odd_venue):
    alone = isinstance(odd_venue.hearing.recogniser, SphinxRecogniser)
    assert alone == (f"{RECOGNISER}/decoder.onnx" not in odd_venue.bundle)


def test_each_recogniser_gives_probabilities(odd_venue, visitor_voice):
    transcript = odd_venue.hearing.recogniser.transcribe(visitor_voice("Where is the café?"), None, Cancellation())
    assert 0.5 < transcript.confidence <= 1
    assert sum(math.exp(one.score) for one in transcript.hypotheses) == pytest.approx(1)


@given(st.floats(-2, 2), st.floats(-2, 2), st.floats(0.1, 3), st.floats(-3, 3))
def test_a_calibration_keeps_the_order_and_stays_a_probability(one, other, slope, intercept):
    low, high = map(Calibration(slope, intercept).probability, sorted([one, other]))
    assert 0 <= low <= high + 1e-12 and high <= 1


@given(st.lists(st.floats(-1000, 1000), max_size=6))
def test_hypotheses_keep_the_gaps_between_their_scores(scores):
    shares = [one.score for one in as_hypotheses([("", score) for score in scores])]
    assert np.allclose(np.diff(shares), np.diff(scores)) and all(share <= 0 for share in shares)


def test_the_rewritten_moonshine_agrees_with_the_published_one(visitor_voice, tmp_path):
    sound, files = visitor_voice("Can I bring my dog?"), fetch("moonshine")
    (states,) = open_model(files["encoder_model.onnx"]).run(None, {"input_values": levelled(sound)[None]})
    decoder = open_model(files["decoder_model_merged.onnx"])
    export_moonshine("moonshine", {}, tmp_path)
    model = Moonshine(tmp_path)
    vocabulary, said = (
        json.loads(files["tokenizer.json"].read_bytes())["model"]["vocab"],
        ["▁Can", "▁I", "▁bring", "▁my"],
    )
    tokens = [START, *map(vocabulary.get, said)]
    inputs = {one.name: np.zeros((1, 8, 0, 36), np.float32) for one in decoder.get_inputs() if "past" in one.name}
    inputs |= {"input_ids": [tokens], "encoder_hidden_states": states, "use_cache_branch": [False]}
    logits = decoder.run(None, inputs)[0][0]
    published = np.exp(logits - np.logaddexp.reduce(logits, axis=1, keepdims=True))
    tree, path = model.listen(levelled(sound), Cancellation()), (START, *map(model.pieces.index, said))
    tree.grow([(*path[:end], 1000) for end in range(1, len(path))] + [path])  # wrong tokens, which it must not see
    ours = np.exp([tree[path[: end + 1]] for end in range(len(path))])
    assert np.abs(published[:, [vocabulary[piece] for piece in model.pieces]] - ours).sum(axis=1).max() < 0.2


@pytest.fixture(scope="module")
def steering():
    lexicon = (Entry("drink", "tea"), Entry("drink", "iced tea"), Entry("milk", "a bit of milk"))
    examples = tuple(Example(text, "order") for text in ("a tea", "a tea with a bit of milk", "get me a tea") * 5)
    phrases = venue_phrases(
        ExampleSet(Venue(Settings(), (Answer("order", "One {drink}."),), examples, lexicon), ENGLISH)
    )
    return Steering(phrases, Strength(weight=1, chance=1, strictness=100, coverage=0))


def state_after(steering, said):
    state = OPENING
    for word in said:
        state = steering.outlook(state).after(word)
    return steering.outlook(state)


def test_steering_expects_entries_that_no_example_names(steering):
    assert state_after(steering, ["get", "me", "a"]).bonus("ic") > -2
    assert state_after(steering, ["get", "me", "a"]).bonus("horse ") < -20


def test_steering_knows_what_may_go_on(steering):
    assert state_after(steering, ["a", "iced", "tea"]).goes_on > 0.3
    assert state_after(steering, ["a", "tea", "with", "a", "bit", "of", "milk"]).goes_on < 0.1


@given(st.lists(st.sampled_from(["a", "tea", "iced", "with", "bit", "of", "milk", "horse"]), max_size=8))
def test_the_steerings_next_words_are_at_most_certain(steering, said):
    outlook = state_after(steering, said)
    vocabulary = ["a", "tea", "iced", "ice", "with", "bit", "of", "milk", "get", "me", FINISH]
    assert 0 < sum(math.exp(outlook.bonus(word + " ")) for word in vocabulary) <= 1.01


@pytest.mark.parametrize("pitch_hz", [110, 300])
def test_pitch_is_found(pitch_hz):
    seconds = np.arange(RATE_HZ) / RATE_HZ
    voice = sum(np.sin(2 * np.pi * pitch_hz * harmonic * seconds) / harmonic for harmonic in range(1, 6))
    assert pitch_profile(voice.astype(np.float32))[5] == pytest.approx(float(pitch_hz > 220), abs=0.1)


def test_a_voice_made_small_is_a_childs(starter_pipeline):
    from foyer_models.simulation.visitor import SyntheticVisitor

    visitor, question = SyntheticVisitor("en_US-ljspeech-medium"), "Can you tell me where the toilets are, please?"
    speakers = [
        starter_pipeline.visit().hear_recording(visitor.say(question, pitch=pitch)).speaker for pitch in (1, 1.4)
    ]
    assert speakers == ["adult", "child"]


@given(st.integers(1, 3000))
def test_taking_out_echo_keeps_the_length_and_adds_no_energy(length):
    sound = np.random.default_rng(length).standard_normal(length).astype(np.float32)
    dry = without_echo(sound)
    assert len(dry) == length and dry @ dry <= 1.001 * (sound @ sound)


def test_swearing_is_kept_off_the_screen(starter_pipeline, visitor_voice):
    heard = hear(starter_pipeline, visitor_voice("Where are the fucking toilets?")).heard
    assert "…" in heard and "toilets" in heard
