"""Gives each recogniser hypothesis August's three readings, and measures each one's accuracy and worth.

python benchmarks/august.py BUNDLE TESTS.csv --noise NOISE.flac [--topics TOPICS.csv]

The memory-based learner learns from the N-best lists of a spoken sample of the venue's examples. It is tested on those
of TESTS.csv, whose recordings are mixed with the noise and whose typed questions are first spoken in another voice.
"""

import argparse
import csv
import math
import random
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

import msgspec
import numpy as np
from rapidfuzz.distance import Levenshtein

from foyer.app.commands.ask import is_sound_file
from foyer.app.pipeline import Pipeline
from foyer.audio.files import read_sound
from foyer.core.bundle import Bundle
from foyer.core.heard import Heard
from foyer.core.venue import is_builtin
from foyer.hearing.engine import RECOGNISER
from foyer.hearing.recognisers.moonshine.recogniser import STRENGTH
from foyer.hearing.recognisers.steered.steering import Strength
from foyer.language.loading import load
from foyer.understanding.lexicon import Lexicon
from foyer.understanding.meaning import Meaning
from foyer_models.examples.example_set import ExampleSet
from foyer_models.progress import progress
from foyer_models.recognisers.moonshine.calibrate import hear_sample
from foyer_models.simulation import acoustics
from foyer_tools.evaluation.baselines.ib1 import Features, Memory
from foyer_tools.evaluation.cases import Case, read_tests
from foyer_tools.evaluation.compare import own_examples
from foyer_tools.evaluation.scoring import percent
from foyer_tools.tables.problems import Problems
from hearing import noise, spoken

VISITOR = "en_US-john-medium"
SPEECH_ABOVE_NOISE_DB = 10
plain, words = load("en-GB").text.plain, load("en-GB").text.words
MOST_WORD_ERRORS = 0.25  # a hypothesis further than this from what was said is labelled implausible
CUE_WEIGHTS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5)  # in nats of confidence


@dataclass(frozen=True)
class Turn:
    case: Case
    heard: Heard

    @property
    def texts(self) -> list[str]:
        return [hypothesis.text for hypothesis in self.heard.hypotheses]


Cue = Callable[[Turn, Meaning], float]  # 0 where it has nothing against a reading, and less where it has


def hear(pipeline: Pipeline, cases: Sequence[Case], folder: Path, noise_file: Path) -> list[Turn]:
    turns = []
    for case in progress(cases, "Listening"):
        speech = read_sound(folder / case.input) if is_sound_file(case.input) else spoken(case.input, VISITOR)
        sound = acoustics.mix(speech, noise(noise_file), SPEECH_ABOVE_NOISE_DB, np.random.default_rng(case.place.row))
        turns.append(Turn(case, replace(pipeline.visit().hear_recording(sound), sound=None)))
    return turns


def is_plausible(hypothesis: str, said: str) -> bool:
    return Levenshtein.normalized_distance(words(hypothesis), words(said)) <= MOST_WORD_ERRORS


class Study:
    def __init__(self, pipeline: Pipeline, turns: Sequence[Turn], topics: dict[str, str]) -> None:
        venue = pipeline.bundle.venue
        self.turns, self.topics = turns, topics
        self.on_topic = [turn for turn in turns if turn.case.id]
        self.understander = pipeline.understander
        self.read = cache(self.understander.understand_text)
        self.lexicon = Lexicon(venue.lexicon, load("en-GB"))
        self.features = Features(self.lexicon)
        strength = pipeline.bundle.read(f"{RECOGNISER}/{STRENGTH}", Strength)
        (sample,) = hear_sample(ExampleSet(venue, pipeline.language), venue.settings.recogniser, [strength])
        self.spoken = [(text, one.said, one.id) for one in sample for text in dict.fromkeys(one.hypotheses)]
        self.typed = [(text, text, answer_id) for text, answer_id in own_examples(venue)]
        self.cues: dict[str, Cue] = {}
        print(f"Spoken: {len(sample)} examples, {len(self.spoken)} hypotheses")
        print(f"Tests: {len(turns)}, {len(self.on_topic)} on topic; {sum(len(t.texts) for t in turns)} hypotheses")

    def learner(self, examples: Iterable[tuple[str, Hashable]]) -> Callable[[str], Hashable]:
        memory = Memory[Hashable]()
        for text, label in examples:
            memory.learn(self.features(plain(text)), label)
        return cache(lambda text: memory.classify(self.features(plain(text))))

    def plausibility(self) -> None:
        examples = [(text, is_plausible(text, said)) for text, said, _ in self.spoken]
        plausible, seen = self.learner(examples), {plain(text) for text, _ in examples}
        self.cues["plausibility"] = lambda _, meaning: 0 if plausible(meaning.reading.text) else -1
        print("\nPlausibility")

        def show(title: str, outcomes: list[tuple[Hashable, bool]]) -> None:
            right, share = percent(told == label for told, label in outcomes), percent(label for _, label in outcomes)
            print(f"  {title}: {right}% right of {len(outcomes)}; majority class {max(share, 100 - share):.2f}%")

        pairs = [(text, t.case.input) for t in self.on_topic if not is_sound_file(t.case.input) for text in t.texts]
        if unseen := [(plausible(text), is_plausible(text, said)) for text, said in pairs if plain(text) not in seen]:
            show("hypotheses of unseen questions", unseen)
        outcomes, tenth = [], len(examples) // 10
        for draw in range(10):
            shuffled = random.Random(draw).sample(examples, len(examples))
            judge = self.learner(shuffled[tenth:])
            outcomes += [(judge(text), label) for text, label in shuffled[:tenth]]
        show("a tenth of the spoken sample left out ten times, as in the paper", outcomes)

    def topic(self) -> None:
        def default(meaning: Meaning) -> str | None:
            return self.topics.get(meaning.candidates[0].id) if meaning.candidates else None

        from_speech = self.learner((text, self.topics.get(id)) for text, _, id in self.spoken)
        both = self.learner((text, self.topics.get(id)) for text, _, id in self.spoken + self.typed)
        self.cues["topic"] = lambda _, meaning: 0 if both(meaning.reading.text) == default(meaning) else -1
        labelled = [(turn, topic) for turn in self.on_topic if (topic := self.topics.get(turn.case.id or ""))]
        print("\nTopic, of every hypothesis")
        for title, judge in (
            ("learner, from the spoken sample", from_speech),
            ("learner, with every typed example too", both),
            ("default model", lambda text: default(self.read(text))),
        ):
            print(f"  {title}: {percent(judge(text) == topic for turn, topic in labelled for text in turn.texts)}%")
        right = percent(default(self.understander.understand(turn.heard)) == topic for turn, topic in labelled)
        print(f"  default model, once for each question, counting those not heard: {right}%")

    def feature_values(self) -> None:
        def pairs(text: str) -> frozenset[tuple[str, str]]:
            return frozenset((found.entries[0].kind, found.entries[0].name) for found in self.lexicon.find(words(text)))

        examples = [(text, pairs(said)) for text, said, _ in self.spoken + self.typed]
        whole = self.learner(examples)
        kinds = self.learner((text, frozenset(kind for kind, _ in label)) for text, label in examples)

        def screened(text: str) -> dict[str, str]:
            return {kind: name for kind, name in pairs(text) if kind in kinds(text)}

        self.cues["feature-value pairs"] = lambda _, meaning: (
            0 if kinds(meaning.reading.text) == meaning.slots.keys() else -1
        )
        print("\nFeature-value pairs: every labelled slot right in the first hypothesis")
        for title, fill in (
            ("learner, giving the pairs", lambda text: dict(whole(text))),
            ("learner, giving the kinds, and the paper's post-processor their names", screened),
            ("the lexicon's slot filler", lambda text: slot_names(self.read(text))),
        ):
            right = percent(bool(t.texts) and t.case.slots.items() <= fill(t.texts[0]).items() for t in self.on_topic)
            print(f"  {title}: {right}%")

    def worth(self) -> None:
        """Each cue's weight is chosen on these very tests, so its gain is the most that it could bring."""
        decided = [(turn, self.understander.understand(turn.heard)) for turn in self.turns]
        answered = [
            is_right(turn, meaning) for turn, meaning in decided if meaning.verdict == "sure" and is_own(meaning)
        ]
        allowed = answered.count(False)
        print(f"\nWorth: right answers at no more than the default's {allowed} wrong ones, off-topic included")
        print(f"  the default decision: {self._share(sum(answered))}")

        def right_answers(weighted: list[tuple[float, Cue]], hypotheses: int | None = None) -> int:
            def worth_of(turn: Turn, meaning: Meaning) -> float:
                return math.log(meaning.confidence + 1e-9) + sum(
                    weight * cue(turn, meaning) for weight, cue in weighted
                )

            ranked = []
            for turn in self.turns:
                readings = [one for one in map(self.read, turn.texts[:hypotheses]) if one.reason != "unknown-name"]
                if readings and is_own(best := max(readings, key=partial(worth_of, turn))):
                    ranked.append((worth_of(turn, best), is_right(turn, best)))
            rights = np.array([right for _, right in sorted(ranked, key=lambda scored: -scored[0])], bool)
            return int(rights[np.cumsum(~rights) <= allowed].sum())

        def add(title: str, cue: Cue, weighted: list[tuple[float, Cue]]) -> list[tuple[float, Cue]]:
            counts = [right_answers([*weighted, (weight, cue)]) for weight in CUE_WEIGHTS]
            weight = CUE_WEIGHTS[counts.index(max(counts))]
            print(f"  {title}: {self._share(max(counts))} at weight {weight}; right answers by weight: {counts}")
            return [*weighted, (weight, cue)]

        print(f"  the first hypothesis, by the classifier's confidence: {self._share(right_answers([], 1))}")
        weighted = add("every hypothesis, with its recogniser score", score_behind_first, [])
        weighted = add("and the recogniser's confidence", lambda t, _: math.log(t.heard.confidence + 1e-9), weighted)
        for title, cue in self.cues.items():
            add(f"  those, and the learner's {title}", cue, weighted)

    def _share(self, right: int) -> str:
        return f"{100 * right / len(self.on_topic):.2f}%"


def score_behind_first(turn: Turn, meaning: Meaning) -> float:
    return turn.heard.hypotheses[turn.texts.index(meaning.reading.text)].score - turn.heard.hypotheses[0].score


def slot_names(meaning: Meaning) -> dict[str, str]:
    return {entry.kind: entry.name for entry in meaning.slots.values()}


def is_own(meaning: Meaning) -> bool:
    """A built-in answer is neither right nor wrong, as in `foyer eval`."""
    return not is_builtin(meaning.id or "")


def is_right(turn: Turn, meaning: Meaning) -> bool:
    top = meaning.id or (meaning.candidates[0].id if meaning.candidates else "")
    return top == turn.case.id and turn.case.slots.items() <= slot_names(meaning).items()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("bundle", type=Path)
    parser.add_argument("tests", type=Path)
    parser.add_argument("--noise", type=Path, required=True)
    parser.add_argument("--topics", type=Path, help="columns id and topic; by default, the venue's own")
    parser.add_argument("--every", type=int, default=1, help="take one test in so many")
    parser.add_argument("--heard", type=Path, help="a file that keeps the N-best lists for the next run")
    arguments = parser.parse_args()
    pipeline, problems = Pipeline(Bundle(arguments.bundle)), Problems()
    cases = read_tests(arguments.tests, pipeline.bundle.venue, problems)[:: arguments.every]
    problems.raise_errors()
    if arguments.heard and arguments.heard.exists():
        turns = msgspec.json.decode(arguments.heard.read_bytes(), type=list[Turn])
    else:
        turns = hear(pipeline, cases, arguments.tests.parent, arguments.noise)
        if arguments.heard:
            arguments.heard.write_bytes(msgspec.json.encode(turns))
    topics = {answer.id: answer.topic for answer in pipeline.bundle.venue.answers if answer.topic}
    if arguments.topics:
        with arguments.topics.open(encoding="utf-8") as file:
            topics = {row["id"]: row["topic"] for row in csv.DictReader(file)}

    study = Study(pipeline, turns, topics)
    study.plausibility()
    if any(case.id in topics for case in cases):
        study.topic()
    if any(case.slots for case in cases):
        study.feature_values()
    study.worth()


if __name__ == "__main__":
    main()
