"""Writes the words by which Whisper is steered in one of a venue's languages."""

from collections import Counter
from pathlib import Path

import msgspec

from foyer.core.venue import is_builtin
from foyer.hearing.recognisers.steered.steering import PHRASES, STRENGTH, Strength
from foyer.hearing.recognisers.whisper.recogniser import EXAMPLES
from foyer.hearing.recognisers.whisper.spellings import spelling
from foyer.language.wording import capitalised
from foyer_models.examples.example_set import ExampleSet
from foyer_models.general.library import NAME, translations
from foyer_models.pretrained.exported import WHISPER
from foyer_models.recognisers.language_model import Run, venue_phrases
from foyer_models.recognisers.whisper.export import as_tokens
from foyer_models.simulation.spoken_examples import own_examples

# Whisper hears these languages worse than Moonshine hears English, so even free questions get more than the loosest.
BY_WORDS, BY_LETTERS = Strength(0.6, 0.1, 1.2, 0.35), Strength(0.3, 0.1, 0.7, 0.15)
# Examples that seldom bring a new word are set phrases.
FIRMEST = Strength(0.8, 0.25, 2.2, 0.65)
SET_PHRASES_BELOW, FEWEST_WORDS = 0.12, 50
# A venue may have no examples in this language. Its answers and the library then show what will be said.
LIBRARY_WEIGHT, ANSWER_WEIGHT = 0.02, 0.1
MOST_ANSWERS = MOST_EXAMPLES = 2000


def write_steering(example_set: ExampleSet, model: Path, folder: Path) -> None:
    language, text = example_set.language, example_set.language.text

    def respelt(words: Run) -> Run:
        spelt = (word if word.startswith("{") else spelling(word, language) for word in words)
        return tuple(part for word in spelt for part in word.split(" ") if part)

    rows = [row for row in example_set.venue.answers if not row.untranslated and not is_builtin(row.id)]
    sentences = [(one, ANSWER_WEIGHT) for row in rows[:MOST_ANSWERS] for one in language.search.sentences(row.text)]
    sentences += [(one, LIBRARY_WEIGHT) for _, one in translations(language.code, "needs") if NAME not in one]
    sentences += [(one, LIBRARY_WEIGHT) for _, one in translations(language.code, "danger")]
    background = [(tuple(text.words(one)), weight) for one, weight in sentences if "{" not in one]
    phrases = venue_phrases(example_set, background=background, respelt=respelt)
    own = [one.text for one in example_set.venue.examples if one.id and not is_builtin(one.id) and not one.from_visitor]
    whole = [" " * text.has_spaces + capitalised(one) for one in own[:MOST_EXAMPLES] if "{" not in one]
    stored = {PHRASES: phrases, STRENGTH: _strength(example_set), EXAMPLES: as_tokens(WHISPER, model, whole)}
    for file, value in stored.items():
        (folder / file).write_bytes(msgspec.json.encode(value))


def _strength(example_set: ExampleSet) -> Strength:
    """The share of words that are met only once is the chance that the next one is new."""
    counts = Counter(word for example in own_examples(example_set) for word in example.pattern)
    new = sum(count == 1 for count in counts.values())
    if not example_set.language.text.has_spaces:
        return BY_LETTERS
    return FIRMEST if counts.total() >= FEWEST_WORDS and new < SET_PHRASES_BELOW * counts.total() else BY_WORDS
