"""Finds how hard to steer the recogniser, from the wording of a sample of examples and how it is heard in noise.

A venue of set phrases gains from firm steering, and one of free questions is ruined by it. The sample is kept out of
the language model while it is heard, so it stands for questions that the author did not write.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np
from rapidfuzz.distance import Levenshtein

from foyer.core.inference import Cancellation
from foyer.core.samples import RATE_HZ, Samples
from foyer.hearing.phrase_table import BEGIN, FINISH, ORDER, Phrases, PhraseTable
from foyer.hearing.recognisers.moonshine.model import Moonshine
from foyer.hearing.recognisers.moonshine.recogniser import FIRST
from foyer.hearing.recognisers.steered.decoder import Decoder, Workings
from foyer.hearing.recognisers.steered.spellings import Spellings
from foyer.hearing.recognisers.steered.steering import Steering, Strength
from foyer.hearing.recognisers.steered.views import best_view
from foyer.language.text import TextRules
from foyer.understanding.lexicon import names_of
from foyer.understanding.model_data import marker
from foyer_models.cache import cached
from foyer_models.examples.example_set import ExampleSet
from foyer_models.examples.tagged import TaggedExample
from foyer_models.pretrained.exported import exported_moonshine
from foyer_models.progress import progress
from foyer_models.recognisers.language_model import venue_phrases
from foyer_models.simulation import acoustics
from foyer_models.simulation.spoken_examples import own_examples, speak, spoken_sample
from foyer_models.taught import Taught, nearest_result, note_taught

RECIPE = 5  # raise it when hearing changes, so that cached results are not reused
ERRORS = "word_errors.json"
# From loose to firm.
STRENGTHS = (Strength(0.4, 0.05, 0.7, 0.15), Strength(0.6, 0.1, 1.2, 0.35), Strength(0.8, 0.25, 2.2, 0.4))
# For each, the share of the sample that may hold a turn of phrase that the other examples lack.
MOST_SURPRISING = (1.0, 0.5, 0.2)
SURPRISING_CHANCE = 0.005  # for a word, at which it is such a turn
ERRORS_TOLERATED = 1.1  # against the loosest; a synthetic voice is easier than a real one, so it needs less steering
FEWEST_TO_JUDGE = 15


@dataclass(frozen=True)
class HeardExample:
    said: str
    id: str
    hypotheses: tuple[str, ...]  # best first


def choose_strength(example_set: ExampleSet, recogniser: str) -> Strength:
    """Listens only if the wording allows more than the loosest, since listening can only loosen it."""
    examples = spoken_sample(example_set)
    if len(examples) < FEWEST_TO_JUDGE:
        return STRENGTHS[0]
    surprising = _share_surprising(examples, venue_phrases(example_set, without=examples))
    allowed = [level for level, most in enumerate(MOST_SURPRISING) if surprising <= most]
    if allowed == [0]:
        return STRENGTHS[0]
    errors = _errors_by_strength(example_set, recogniser)
    return STRENGTHS[max(level for level in allowed if errors[level] <= ERRORS_TOLERATED * errors[0])]


def hear_sample(example_set: ExampleSet, recogniser: str, strengths: Sequence[Strength]) -> list[list[HeardExample]]:
    """For each strength, what is heard of each example in the sample."""
    examples = spoken_sample(example_set)
    phrases = venue_phrases(example_set, without=examples)
    said = [(" ".join(example.words), example_set.ids[example.label]) for example in examples]
    model = Moonshine(exported_moonshine(recogniser))
    spellings = Spellings(model.pieces)
    decoders = [Decoder(spellings, Steering(phrases, strength)) for strength in strengths]
    voices = [speak(text, example_set.venue.settings.voice) for text, _ in progress(said, "Speaking the examples")]
    heard: list[list[HeardExample]] = [[] for _ in decoders]
    for number, (text, answer_id) in enumerate(progress(said, "Listening to them in noise")):
        tree = model.listen(best_view(_in_a_noisy_room(voices, number)), going := Cancellation())
        assert tree
        for decoder, results in zip(decoders, heard, strict=True):
            hypotheses = decoder.decode([tree], Workings(), FIRST, going).hypotheses
            results.append(HeardExample(text, answer_id, tuple(hypothesis.text for hypothesis in hypotheses)))
    return heard


def _errors_by_strength(example_set: ExampleSet, recogniser: str) -> list[float]:
    """They are a mean over a sample, so those of a venue with nearly the same examples and names serve as well."""
    examples = {(" ".join(example.pattern), example_set.ids[example.label]) for example in own_examples(example_set)}
    examples |= {(name, marker(entry.kind)) for entry in example_set.venue.lexicon for name in names_of(entry)}
    recipe = repr((RECIPE, recogniser, example_set.venue.settings.voice, STRENGTHS))
    taught = Taught(recipe, example_set.ids, frozenset(examples))

    def listen(folder: Path) -> None:
        heard = hear_sample(example_set, recogniser, STRENGTHS)
        errors = [_word_errors(results, example_set.language.text) for results in heard]
        (folder / ERRORS).write_bytes(msgspec.json.encode(errors))
        note_taught(taught, folder)

    folder = nearest_result("steering", taught) or cached("steering", taught, listen)
    return msgspec.json.decode((folder / ERRORS).read_bytes(), type=list[float])


def _share_surprising(examples: list[TaggedExample], phrases: Phrases) -> float:
    table = PhraseTable(phrases)

    def chance(context: tuple[str, ...], word: str) -> float:
        return sum(worth * table.count(span.narrow(word + " ")) for span, worth in table.after(context[1 - ORDER :])[0])

    patterns = [(BEGIN, *example.pattern, FINISH) for example in examples]
    rarest = [min(chance(pattern[:end], pattern[end]) for end in range(1, len(pattern))) for pattern in patterns]
    return float(np.mean(np.array(rarest) < SURPRISING_CHANCE))


def _in_a_noisy_room(voices: list[Samples], number: int) -> Samples:
    chooser = np.random.default_rng(number)
    echoed = acoustics.convolve(
        voices[number], acoustics.room(chooser.uniform(0.2, 0.7), chooser.uniform(2, 10), chooser)
    )
    speech = echoed[: len(voices[number])]
    return acoustics.mix(
        speech, acoustics.hubbub(voices, len(speech) / RATE_HZ, chooser), chooser.uniform(6, 15), chooser
    )


def _word_errors(sample: list[HeardExample], rules: TextRules) -> float:
    """Counted in a way that no one hopeless example can swing."""
    pairs = [(one.said.split(), rules.words(one.hypotheses[0]) if one.hypotheses else []) for one in sample]
    return 100 * float(np.mean([Levenshtein.normalized_distance(*pair) for pair in pairs] or 0))
