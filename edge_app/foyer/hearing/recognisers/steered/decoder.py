"""The N-best list, and the choice between what the venue expects and what was plainly said."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from threading import Event

import numpy as np

from foyer.hearing.recognisers.calibration import Calibration, as_hypotheses
from foyer.hearing.recognisers.interface import Transcript
from foyer.hearing.recognisers.steered.beam import BeamSearch, Breadth, Decoding
from foyer.hearing.recognisers.steered.likeness import most_alike, unlikeness
from foyer.hearing.recognisers.steered.spellings import Spellings
from foyer.hearing.recognisers.steered.steering import Steering
from foyer.hearing.recognisers.steered.tree import END, START, Matrix, Tokens, Tree

MOST_HYPOTHESES = 6
NOT_SPEECH = 0.55  # the decoder's probability of ending before the first word
SHORTEST_LETTERS = 6
LONGEST_REPLY_WORDS, FAINTEST_REPLY_NATS = 2, 6.0
UNRELATED = 0.75  # the unlikeness at which two decodings share no more than chance gives
INVENTED = 0.58  # and at which the steering has made the words up
SAME_SOUND = 0.2  # as "an ice to mock her" has, beside "an iced mocha"
CLEAR_SHARE = 0.6  # of the search's breadth, for clear speech
# Fitted by benchmarks/confidence.py.
CALIBRATION = Calibration(slope=0.85, intercept=-0.67)

# In nats for each letter.
EXPECTED_NATS = 0.1  # a decoding that the steering penalises by less than this is a phrase of the venue's
CLEAR_FIT = -0.06  # unsteered words that fit so well leave little to search for
ALLOWANCE, SET_PHRASE_ALLOWANCE = 0.05, 0.45
DOUBT_ALLOWANCE = 3.0  # times the unsteered decoding's own misfit


@dataclass(frozen=True)
class Care:
    breadth: Breadth
    temperature: float  # the model's scores overstate its odds by this much


@dataclass(frozen=True)
class Workings:
    """What one reading of a question leaves for the next."""

    drafts: tuple[Tokens, ...] = ()
    # These hold only while no more has been said.
    tree: Tree | None = None
    unsteered: tuple[Decoding, ...] = ()
    best: tuple[Tokens, ...] = ()


def workings_of(transcript: Transcript | None) -> Workings:
    return transcript.workings if transcript and isinstance(transcript.workings, Workings) else Workings()


class Decoder:
    """Reads encoded sound with one strength of steering."""

    def __init__(self, spellings: Spellings, steering: Steering, examples: Sequence[Tokens] = ()) -> None:
        """Those `examples` that sound most like what was said are tried whole, since a search may lose their start."""
        self._examples = examples
        self._example_sounds = [
            "".join(map(spellings.sounds_of, "".join(spellings.of[token] for token in one[1:-1]).split()))
            for one in examples
        ]
        self._spellings = spellings
        self._steering = steering
        self._search = BeamSearch(spellings, steering)

    def decode(self, trees: Sequence[Tree], earlier: Workings, care: Care, cancelled: Event) -> Transcript:
        """The first tree is new, and is read freely by itself. The venue's words are then fitted to all of them."""
        free = self._search.unsteered(trees[0], earlier.drafts, cancelled)
        if cancelled.is_set():
            return Transcript((), workings=Workings(drafts=(free.tokens, *earlier.drafts[:2])))
        unsteered = (*earlier.unsteered, free)
        guides = [one for one in unsteered if one.has_ended] or [free]  # one that never ends is stuck in a loop
        drafts = (free.tokens, *earlier.drafts)
        nothing = math.exp(trees[0][(START,)][END])
        rivals = (*earlier.best, *(self._examples[at] for at in most_alike(free.sounds, self._example_sounds)))
        breadth = (
            replace(care.breadth, nats=CLEAR_SHARE * care.breadth.nats) if _fit(free) > CLEAR_FIT else care.breadth
        )
        steered = (
            self._search.steered(trees, breadth, guides, drafts, rivals, cancelled) if nothing < NOT_SPEECH else []
        )
        if (
            nothing < NOT_SPEECH
            and free.has_ended
            and free.words
            and (not steered or _is_forced(steered[0][0], guides, free))
        ):
            steered = [(free, free.sound)]
        likeliest = tuple(one.tokens for one, _ in steered[:2])
        workings = Workings((free.tokens, *likeliest), trees[0], unsteered, likeliest[:1])
        if not steered:
            return Transcript((), workings=workings)
        best = steered[0][0]
        texts: dict[str, float] = {}
        for one, score in steered[:MOST_HYPOTHESES]:
            texts.setdefault(self._spellings.text(one.tokens), score)
        if len(best.words) <= LONGEST_REPLY_WORDS:
            texts = self._with_short_replies(texts, best, trees[0][(START,)])
        hypotheses = as_hypotheses([(text, score / care.temperature) for text, score in texts.items()])
        confidence = CALIBRATION.probability(_certainty(best, guides) * (1 - nothing))
        return Transcript(hypotheses, confidence, self._steering.outlook(best.state).goes_on, workings=workings)

    def _with_short_replies(self, texts: dict[str, float], best: Decoding, first_tokens: Matrix) -> dict[str, float]:
        """Each is one token, so its chance is known without a search. The conversation may be expecting one."""
        top = max(texts.values())
        for word, tokens in self._spellings.short_replies.items():
            behind = float(first_tokens[best.tokens[1]] - np.logaddexp.reduce(first_tokens[tokens]))
            if behind < FAINTEST_REPLY_NATS and (word.lower(),) != best.words:
                texts = {f"{word}.": top - max(behind, 0.1)} | texts
        return dict(sorted(texts.items(), key=lambda scored: -scored[1]))


def _fit(decoding: Decoding) -> float:
    """Nats for each letter: near 0 for clear speech, and below -0.3 for a guess."""
    return decoding.sound / max(decoding.length, SHORTEST_LETTERS)


def _is_forced(steered: Decoding, guides: Sequence[Decoding], free: Decoding) -> bool:
    """The surer the unsteered decoding, the less the steered one may fall short of it."""
    unlike, expected = _unlikeness(steered, guides), steered.earned >= -EXPECTED_NATS * steered.length
    if unlike >= INVENTED:
        return True
    if expected and unlike <= SAME_SOUND:
        return False
    allowance = (SET_PHRASE_ALLOWANCE if expected else ALLOWANCE) - DOUBT_ALLOWANCE * _fit(free)
    return (free.sound - steered.sound) / max(steered.length, SHORTEST_LETTERS) > allowance


def _certainty(best: Decoding, guides: Sequence[Decoding]) -> float:
    """Low if the words fit the sound badly, or sound like none of the unsteered decodings."""
    return math.exp(_fit(best)) * max(0.0, 1 - (_unlikeness(best, guides) / UNRELATED) ** 2)


def _unlikeness(decoding: Decoding, guides: Sequence[Decoding]) -> float:
    return min(unlikeness(decoding.sounds, guide.sounds) for guide in guides)
