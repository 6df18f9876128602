"""A beam search steered by the venue's words, with an unsteered decoding kept beside it as a check."""

import math
from dataclasses import dataclass
from functools import lru_cache, partial
from threading import Event

import numpy as np
from numpy.typing import NDArray

from foyer.hearing.phrase_table import FINISH
from foyer.hearing.recognisers.moonshine.model import END, MASKED, START, Matrix, TokenTree
from foyer.hearing.recognisers.moonshine.spellings import Spellings
from foyer.hearing.recognisers.moonshine.steering import OPENING, State, Steering

OWN_CHOICES = 5  # next tokens that the recogniser offers each beam
VENUE_CHOICES = 8  # and that the venue's words offer
FAINTEST_OWN = -7.0
BEAM_NATS = 14.0
TOKENS_A_SECOND = 8
SPARE_TOKENS = 8
LETTERS_IN_A_NUMBER = 6
FREE_LETTERS = 1.4  # of each word earn nothing, or short words would be slipped in
REMEMBERED = 2048


@dataclass(frozen=True, slots=True)
class Decoding:
    node: int | None = None  # of the token before the last
    tokens: tuple[int, ...] = (START,)
    sound: float = 0.0  # the recogniser's log probability
    words: tuple[str, ...] = ()
    letters: str = ""  # of a word that may go on
    length: int = 0  # letters in `words`
    state: State = OPENING  # after `words`
    earned: float = 0.0  # the steering's bonus for `words`
    score: float = 0.0

    @property
    def has_ended(self) -> bool:
        return self.tokens[-1] == END


@dataclass(frozen=True)
class Decodings:
    steered: list[tuple[Decoding, float]]  # with their scores, best first
    unsteered: Decoding
    nothing: float  # the probability that there were no words at all


class BeamSearch:
    def __init__(self, spellings: Spellings, steering: Steering) -> None:
        self._spellings = spellings
        self._steering = steering
        self._after = lru_cache(REMEMBERED)(lambda state, word: steering.outlook(state).after(word))
        self._expected = lru_cache(REMEMBERED)(self._find_expected)

    def search(self, tree: TokenTree, seconds: float, width: int, cancelled: Event) -> Decodings:
        beams, free, nothing = [Decoding()], Decoding(), 0.0
        finished: dict[tuple[str, ...], Decoding] = {}
        worth = partial(self._worth, free)
        for step in range(int(seconds * TOKENS_A_SECOND) + SPARE_TOKENS):
            active = beams if free.has_ended else [*beams, free]
            if not active or cancelled.is_set():
                break
            first_node = len(tree)
            rows = {child: row for row, child in enumerate(dict.fromkeys((r.node, r.tokens[-1]) for r in active))}
            scores = tree.grow(list(rows))
            scores += self._spellings.barred
            if step == 0:  # in noise it gives up too readily, so make it try
                nothing = math.exp(scores[0, END])
                scores[0, self._spellings.wordless] = MASKED
                scores -= np.log(np.exp(scores).sum())
            if not free.has_ended:
                row = rows[free.node, free.tokens[-1]]
                free = self._extend(free, first_node + row, int(scores[row].argmax()), scores[row])
                worth = partial(self._worth, free)
            options = [
                self._extend(beam, first_node + row, token, scores[row])
                for beam, row in ((beam, rows[beam.node, beam.tokens[-1]]) for beam in beams)
                for token in self._choices(beam, scores[row])
            ]
            options.sort(key=worth, reverse=True)
            floor = max(map(worth, [*options[:1], *finished.values()]), default=0.0) - BEAM_NATS
            beams = _distinct([option for option in options if worth(option) >= floor], width, finished)
        steered = [(decoding, worth(decoding)) for decoding in finished.values()]
        return Decodings(sorted(steered, key=lambda scored: -scored[1]), free, nothing)

    def _worth(self, free: Decoding, decoding: Decoding) -> float:
        """An unsteered decoding has the wrong words in noise, but about the right number of letters."""
        length = min(decoding.length + len(decoding.letters), free.length if free.has_ended else math.inf)
        covered = length - FREE_LETTERS * (len(decoding.words) + bool(decoding.letters))
        return decoding.score + self._steering.strength.coverage * covered

    def _choices(self, beam: Decoding, scores: Matrix) -> set[int]:
        own = np.flatnonzero(scores > FAINTEST_OWN)
        expected, bonuses = self._expected(beam.state, beam.letters)
        return {
            *own[np.argsort(-scores[own])[:OWN_CHOICES]].tolist(),
            *expected[np.argsort(-scores[expected] - bonuses)[:VENUE_CHOICES]].tolist(),
        }

    def _find_expected(self, state: State, letters: str) -> tuple[NDArray[np.intp], Matrix]:
        """The tokens that go on with a word that the venue expects, or begin the next one, with their bonuses."""
        spellings, outlook = self._spellings, self._steering.outlook(state)
        bonuses, earned = {}, 0.0
        if letters:
            bonuses = {
                spelt: outlook.bonus(letters + spelt) for spelt in spellings.beginnings(outlook.proposals(letters))
            }
            earned, outlook = outlook.bonus(letters + " "), self._steering.outlook(self._after(state, letters))
        for spelt in spellings.beginnings(" " + word for word in outlook.proposals("")):
            bonuses[spelt] = earned + outlook.bonus(spelt[1:])
        bonuses[spellings.of[END]] = earned + outlook.bonus(FINISH + " ")
        tokens = [token for spelt in bonuses for token in spellings.tokens[spelt]]
        return np.array(tokens, np.intp), np.array([bonuses[spellings.of[token]] for token in tokens], np.float32)

    def _extend(self, decoding: Decoding, node: int, token: int, scores: Matrix) -> Decoding:
        words, letters, length, state, earned = (
            decoding.words,
            decoding.letters,
            decoding.length,
            decoding.state,
            decoding.earned,
        )
        *endings, beginning = self._spellings.of[token].split(" ")
        for ending in endings:
            if word := letters + ending:
                earned += self._steering.outlook(state).bonus(word + " ")
                letters = ""
                if word != FINISH:
                    words, state = (*words, word), self._after(state, word)
                    length += LETTERS_IN_A_NUMBER if word.isdigit() else len(word)
        letters += beginning
        sound = decoding.sound + float(scores[token])
        score = sound + earned + self._steering.outlook(state).bonus(letters)
        return Decoding(node, (*decoding.tokens, token), sound, words, letters, length, state, earned, score)


def _distinct(options: list[Decoding], width: int, finished: dict[tuple[str, ...], Decoding]) -> list[Decoding]:
    """Keeps the first options that differ in more than capitals and punctuation, and files those that have ended."""
    beams: dict[tuple[str, ...], Decoding] = {}
    for option in options:
        if not option.has_ended:
            beams.setdefault((*option.words, option.letters), option)
        elif option.words not in finished or finished[option.words].score < option.score:
            finished[option.words] = option
        if len(beams) == width:
            break
    return list(beams.values())
