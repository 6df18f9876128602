"""Sets a venue beside the library of what visitors ask everywhere: the needs that it meets, and those that it lacks.

To overrule either, add a row to the table `needs`, or to the studio's: the need's id, and the id of the answer that
settles it, or no id where none does. Such a need is no longer listed as unmet.
"""

from collections import defaultdict
from dataclasses import dataclass

from foyer.core.venue import Venue, is_builtin
from foyer.language.loading import language_of
from foyer_models.examples.example_set import ExampleSet
from foyer_models.general.indexing import INHERITS_WORDS_AT, build_index
from foyer_models.general.library import Need, needs
from foyer_models.general.model import general_embedder, library_summary
from foyer_models.vectors import Embed

EVERYWHERE = "all"
PERHAPS_MET = 0.3  # a need with a link this strong is not reported as unmet
WORTH_LISTING = 0.3  # a daily need of this sort of venue has 1


@dataclass(frozen=True)
class NeedsReview:
    unmet: list[Need]  # the most likely first
    inherited: dict[str, list[Need]]  # by answer id: those whose ways of asking lead to it, the closest first


def review_needs(venue: Venue, embed: Embed | None = None) -> NeedsReview:
    """Takes a second or two, and downloads the encoder the first time. Keep `embed` to make later calls quicker."""
    language = language_of(venue.settings)
    example_set = ExampleSet(venue, language)
    index, _ = build_index(example_set, example_set.examples, library_summary(language), embed or general_embedder())
    inherited: dict[str, list[Need]] = defaultdict(list)
    for link in sorted(index.links, key=lambda link: -link.strength):
        if link.strength >= INHERITS_WORDS_AT and not is_builtin(answer_id := example_set.ids[link.label]):
            inherited[answer_id].append(needs()[link.need])
    settled = {needs()[link.need].id for link in index.links if link.strength >= PERHAPS_MET}
    settled |= {ruling.need for ruling in venue.rulings}
    sorts = _sorts_of_venue([need for own in inherited.values() for need in own[:2]])

    def likelihood(need: Need) -> float:
        return max((sorts.get(place, 0.0) for place in need.places), default=0.0) / need.common

    unmet = (need for need in needs() if need.id not in settled and likelihood(need) >= WORTH_LISTING)
    return NeedsReview(sorted(unmet, key=lambda need: -likelihood(need)), dict(inherited))


def _sorts_of_venue(met: list[Need]) -> dict[str, float]:
    """How like a hotel, a hospital and so on it is, from 0 to 1, by the needs that it meets."""
    votes: dict[str, float] = defaultdict(float)
    for need in met:
        for place in need.places:
            votes[place] += 1 / len(need.places)
    votes.pop(EVERYWHERE, None)
    most = max([3.0, *votes.values()])
    return {place: (count / most) ** 2 for place, count in votes.items()} | {EVERYWHERE: 1.0}
