"""Speaks a sample of the venue's examples in a noisy room and listens, to find how hard to steer the recogniser.

A venue of set phrases gains from firm steering, and one of free questions is ruined by it. The sample is kept out of
the language model while it is heard, so it stands for questions that the author did not write.
"""

from dataclasses import dataclass
from pathlib import Path
from threading import Event

import msgspec
import numpy as np
from rapidfuzz.distance import Levenshtein

from foyer.core.samples import RATE_HZ, Samples
from foyer.hearing.phrase_table import BEGIN, FINISH, ORDER, Phrases, PhraseTable
from foyer.hearing.recognisers.moonshine.model import Moonshine
from foyer.hearing.recognisers.moonshine.recogniser import Decoder
from foyer.hearing.recognisers.moonshine.spellings import Spellings
from foyer.hearing.recognisers.moonshine.steering import Steering, Strength
from foyer.language.text import TextRules
from foyer_models.cache import cached
from foyer_models.examples.example_set import ExampleSet
from foyer_models.examples.tagged import TaggedExample
from foyer_models.pretrained.exported import exported_moonshine
from foyer_models.progress import progress
from foyer_models.recognisers.language_model import venue_phrases
from foyer_models.simulation.spoken_examples import speak, spoken_sample

RECIPE = 2  # raise it when hearing changes, so that cached results are not reused
TRIAL = "steering_trial.json"
# From loose to firm.
STRENGTHS = (Strength(0.4, 0.05, 0.7, 0.15), Strength(0.6, 0.1, 1.2, 0.35), Strength(0.8, 0.25, 2.2, 0.65))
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


@dataclass(frozen=True)
class SteeringTrial:
    strength: Strength
    word_errors: tuple[float, ...]  # per cent, for each of STRENGTHS
    sample: tuple[HeardExample, ...]


def try_strengths(example_set: ExampleSet, recogniser: str, voice: str) -> SteeringTrial:
    examples = spoken_sample(example_set)
    phrases = venue_phrases(example_set, without=examples)
    said = [(" ".join(example.words), example_set.ids[example.label]) for example in examples]

    def listen(folder: Path) -> None:
        model = Moonshine(exported_moonshine(recogniser))
        spellings = Spellings(model.pieces)
        decoders = [Decoder(model, spellings, Steering(phrases, strength)) for strength in STRENGTHS]
        voices = [speak(text, voice) for text, _ in progress(said, "Speaking the examples")]
        heard: list[list[HeardExample]] = [[] for _ in decoders]
        for number, (text, answer_id) in enumerate(progress(said, "Listening to them in noise")):
            encoded = model.encode(_in_a_noisy_room(voices, number))
            for decoder, results in zip(decoders, heard, strict=True):
                hypotheses = decoder.decode(encoded, "full", Event()).hypotheses
                results.append(HeardExample(text, answer_id, tuple(hypothesis.text for hypothesis in hypotheses)))
        errors = tuple(_word_errors(results, example_set.language.text) for results in heard)
        surprising = _share_surprising(examples, phrases) if len(examples) >= FEWEST_TO_JUDGE else 1.0
        best = max(
            level
            for level, most in enumerate(MOST_SURPRISING)
            if surprising <= most and errors[level] <= ERRORS_TOLERATED * errors[0]
        )
        (folder / TRIAL).write_bytes(msgspec.json.encode(SteeringTrial(STRENGTHS[best], errors, (*heard[best],))))

    folder = cached("steering", (RECIPE, recogniser, voice, STRENGTHS, said, phrases), listen)
    return msgspec.json.decode((folder / TRIAL).read_bytes(), type=SteeringTrial)


def _share_surprising(examples: list[TaggedExample], phrases: Phrases) -> float:
    table = PhraseTable(phrases)

    def chance(context: tuple[str, ...], word: str) -> float:
        return sum(worth * table.count(span.narrow(word + " ")) for span, worth in table.after(context[1 - ORDER :])[0])

    patterns = [(BEGIN, *example.pattern, FINISH) for example in examples]
    rarest = [min(chance(pattern[:end], pattern[end]) for end in range(1, len(pattern))) for pattern in patterns]
    return float(np.mean(np.array(rarest) < SURPRISING_CHANCE))


def _in_a_noisy_room(voices: list[Samples], number: int) -> Samples:
    from foyer_models.simulation import acoustics  # slow to import, and a cached trial needs none of it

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
