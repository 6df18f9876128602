"""Gathers what the recognisers should expect to hear in a venue."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import cycle, groupby

from foyer.core.venue import code_of, is_builtin
from foyer.hearing.phrase_table import BEGIN, FINISH, ORDER, Phrases
from foyer.hearing.recognisers.steered.spellings import spelling
from foyer.language.language import Language
from foyer.understanding.lexicon import names_of
from foyer.understanding.model_data import OFF_TOPIC, marker
from foyer.understanding.stop_names import StopNames
from foyer_models.examples.example_set import ExampleSet
from foyer_models.examples.tagged import TaggedExample

Run = tuple[str, ...]

MOST_SENTENCES = 20_000  # more would add memory, and little accuracy
INHERITED_WEIGHT = 0.1  # against one of the venue's own examples
BARE_NAME_WEIGHT = 0.3  # "Which room?" is answered with a name alone
LANGUAGE_WEIGHT = 0.02
SPHINX_VARIANTS = 2
STOP = "{timetable.stop}"  # no lexicon kind has a dot


def venue_phrases(
    example_set: ExampleSet,
    without: Iterable[TaggedExample] = (),
    *,
    small_talk: bool = True,
    background: Iterable[tuple[Run, float]] = (),
    respelt: Callable[[Run], Run] = tuple,
) -> Phrases:
    """The steering's language model. Under firm steering, `small_talk` would draw in the venue's own questions.

    `background` has more sentences, with their weights. `respelt` gives words as the recogniser's tokens spell them.
    """
    language = example_set.language
    text = language.text
    left_out = set(without)
    examples = [example for example in _sample(example_set.examples) if example not in left_out]
    own = [
        example for example in examples if example.label == OFF_TOPIC or not is_builtin(example_set.ids[example.label])
    ]
    expected = {
        label
        for label, answer_id in enumerate(example_set.ids)
        if is_builtin(answer_id) and (small_talk or example_set.rows[answer_id][0].mood == "urgent")
    }
    inherited = [example.words for example in examples if example.label in expected]
    inherited += [tuple(text.words(reply)) for reply in language.short_replies]
    weighted = [(example.pattern, 1.0) for example in own]
    weighted += [(sentence, INHERITED_WEIGHT) for sentence in inherited]
    weighted += [
        ((*the, marker(kind)), BARE_NAME_WEIGHT)
        for kind in example_set.entries
        for the in ((), text.words(text.definite_article))
    ]
    weighted += [*background, *((said, LANGUAGE_WEIGHT) for said in _asking_for_a_language(example_set))]
    stops, frames = _stops(example_set)
    weighted += [((*before, STOP, *after), 1.0) for before, after in frames]
    counts: dict[Run, float] = defaultdict(float)
    for sentence, weight in weighted:
        for form in (forms := {sentence, text.with_numerals(sentence)}):
            padded = (BEGIN, *respelt(form), FINISH)
            for start in range(len(padded)):
                counts[padded[start : start + ORDER]] += weight / len(forms)
    runs = sorted(counts, key=_written)
    names = {
        marker(kind): sorted(
            {
                _written(respelt(form))
                for entry in entries
                for name in names_of(entry)
                for form in _forms(name, language)
            }
        )
        for kind, entries in example_set.entries.items()
    }
    names |= {STOP: sorted(_written(respelt(stop)) for stop in stops)} if stops else {}
    novelty = [list(_novelty(runs, counts, length)) for length in range(ORDER)]
    return Phrases([*map(_written, runs)], [round(counts[run], 4) for run in runs], novelty, names)


def sphinx_sentences(example_set: ExampleSet) -> list[Run]:
    """pocketsphinx has no `{kind}`, so each name goes into a few sentences. General remarks soak up other speech."""
    chooser, language = random.Random(0), example_set.language
    text = language.text
    examples = _sample(example_set.examples)
    named = [example for example in examples if example.mentions]
    sentences = [example.words for example in examples]
    sentences += [example_set.varied(example, chooser).words for example in named for _ in range(SPHINX_VARIANTS)]
    for kind, entries in example_set.entries.items():
        frames = [(example.words, m) for example in named for m in example.mentions if m.entries[0].kind == kind]
        for name in (tuple(text.words(name)) for entry in entries for name in names_of(entry)):
            sentences.append(name)
            for frame, gap in chooser.sample(frames, min(len(frames), SPHINX_VARIANTS)):
                sentences.append((*frame[: gap.start], *name, *frame[gap.end :]))
    stops, round_a_stop = _stops(example_set)
    sentences += [(*before, *stop, *after) for stop, (before, after) in zip(sorted(stops), cycle(round_a_stop))]
    return sentences + [tuple(text.words(line)) for line in (*language.short_replies, *language.off_topic_remarks)]


def _asking_for_a_language(example_set: ExampleSet) -> Iterator[Run]:
    language, tags = example_set.language, example_set.venue.settings.languages
    for tag in tags if len(tags) > 1 else ():
        name = language.text.words(language.calendar.language_name(code_of(tag)))
        for word in sorted(language.cues.about_a_language):
            yield from ((word, *name), (*name, word))


def _stops(example_set: ExampleSet) -> tuple[set[Run], list[tuple[list[str], list[str]]]]:
    """The places that the venue's timetables go to, and the words that stand round one in a question."""
    language = example_set.language
    lines = [line for feed in example_set.venue.feeds for line in feed.lines]
    if not lines:
        return set(), []
    known = StopNames(lines, (), language.departures)
    whole = {tuple(language.text.words(name)) for name in {name for line in lines for name in (*line.calls, line.to)}}
    vehicles = sorted({line.vehicle or "bus" for line in lines})
    frames = [frame for vehicle in vehicles for frame in language.departures.round_a_stop(vehicle)]
    return set(filter(None, (*whole, *map(known.shortest_form, whole)))), frames


def _sample(examples: list[TaggedExample]) -> list[TaggedExample]:
    own = [example for example in examples if not example.borrowed]
    return own[:: 1 + len(own) // MOST_SENTENCES]


def _forms(name: str, language: Language) -> Iterator[Run]:
    """The ways in which the recogniser may write a name."""
    said = tuple(language.text.words(name))
    if language.code == "en":
        others = tuple(spelling(name).split()), *language.grammar.slurred_forms(said)
    else:  # a name is seldom said there without its ending
        others = tuple(language.grammar.name_forms(said))
    yield from filter(None, (said, language.text.with_numerals(said), *others))


def _written(run: Run) -> str:
    return "".join(word + " " for word in run)


def _novelty(runs: list[Run], counts: dict[Run, float], length: int) -> Iterator[float]:
    for _, group in groupby(runs, key=lambda run: run[: length + 1]):
        alike = [counts[run] for run in group]
        yield from [round(min(1.0, sum(alike)), 4), *[0.0] * (len(alike) - 1)]
