"""Sets a venue beside the library of what visitors ask everywhere: the needs that it meets, and those that it lacks.

To overrule either, add a row to the table `needs`, or to the studio's: the need's id, and the id of the answer that
settles it, or no id where none does. Such a need is no longer listed as unmet.
"""

from collections import defaultdict
from dataclasses import dataclass

from foyer.core.venue import Venue, is_builtin
from foyer.language.loading import language_of
from foyer.understanding.model_data import OFF_TOPIC
from foyer_models.examples.example_set import ExampleSet
from foyer_models.general.indexing import build_index
from foyer_models.general.library import NAME, Need, needs
from foyer_models.general.linking import INHERITS_WORDS_AT
from foyer_models.general.model import general_embedder, library_summary

EVERYWHERE = "all"
PERHAPS_MET = 0.3  # a need with a link this strong is listed as inherited, and not as unmet
WORTH_LISTING = 0.3  # a daily need of this sort of venue has 1


@dataclass(frozen=True)
class Inherited:
    need: Need
    is_weak: bool


@dataclass(frozen=True)
class NeedsReview:
    unmet: list[Need]  # the most likely first
    inherited: dict[str, list[Inherited]]  # by answer id: those whose ways of asking lead to it, the closest first


def review_needs(venue: Venue) -> NeedsReview:
    """Takes a second or two, and downloads the encoder the first time."""
    language = language_of(venue.settings)
    example_set = ExampleSet(venue, language)
    index, _ = build_index(
        example_set, example_set.examples, library_summary(language), general_embedder(example_set.is_multilingual)
    )
    found: dict[str, dict[int, Inherited]] = defaultdict(dict)  # a need may be linked to an entry as well
    for link in sorted(index.links, key=lambda link: -link.strength):
        if link.strength >= PERHAPS_MET and not is_builtin(answer_id := example_set.ids[link.label]):
            found[answer_id].setdefault(link.need, Inherited(needs()[link.need], link.strength < INHERITS_WORDS_AT))
    inherited = {answer_id: list(own.values()) for answer_id, own in found.items()}
    settled = {needs()[link.need].id for link in index.links if link.strength >= PERHAPS_MET}
    settled |= {ruling.need for ruling in venue.rulings}
    refused = {" ".join(example.words) for example in example_set.examples if example.label == OFF_TOPIC}
    settled |= {need.id for need in needs() if language.text.plain(need.questions[0]) in refused}
    sorts = _sorts_of_venue([one.need for own in inherited.values() for one in own[:2] if not one.is_weak])

    def likelihood(need: Need) -> float:
        return max((sorts.get(place, 0.0) for place in need.places), default=0.0) / need.common

    unmet = (need for need in needs() if need.id not in settled and likelihood(need) >= WORTH_LISTING)
    return NeedsReview(sorted(unmet, key=lambda need: -likelihood(need)), inherited)


def plainest_question(need: Need) -> str:
    return need.questions[0].replace(NAME, "[name]")


def _sorts_of_venue(met: list[Need]) -> dict[str, float]:
    """How like a hotel, a hospital and so on it is, from 0 to 1, by the needs that it meets."""
    votes: dict[str, float] = defaultdict(float)
    for need in met:
        for place in need.places:
            votes[place] += 1 / len(need.places)
    votes.pop(EVERYWHERE, None)
    most = max([3.0, *votes.values()])
    return {place: (count / most) ** 2 for place, count in votes.items()} | {EVERYWHERE: 1.0}
