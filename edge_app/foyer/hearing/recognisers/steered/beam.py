"""A beam search steered by the venue's words, with an unsteered decoding kept beside it as a check."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from threading import Event

import numpy as np

from foyer.hearing.phrase_table import FINISH
from foyer.hearing.recognisers.steered.drafts import continued
from foyer.hearing.recognisers.steered.likeness import Guides
from foyer.hearing.recognisers.steered.spellings import Spellings
from foyer.hearing.recognisers.steered.steering import OPENING, State, Steering
from foyer.hearing.recognisers.steered.tree import END, MASKED, START, Matrix, Tokens, Tree

OWN_CHOICES = 5  # next tokens that the recogniser offers each beam
VENUE_CHOICES, VENUE_CANDIDATES = 6, 20  # and that the venue's words offer, out of those that fit the sound best
FAINTEST_OWN = -7.0
FAINTER_WHEN_FIRM = 18.0  # nats more for the venue's tokens, times the strength's coverage
TOKENS_A_SECOND = 8
SPARE_TOKENS = 8
LETTERS_IN_A_NUMBER = 6
REMEMBERED = 2048
# Two decodings that end in the same words, at about the same letter, will go on alike.
MEETING_WORDS, MEETING_LETTERS = 2, 7
DRAFTED_BEAMS = 2
MATCH_NATS = 2.5  # for each sound that a decoding shares with the unsteered ones, times the strength's coverage


@dataclass(frozen=True)
class Breadth:
    beams: int
    nats: float  # behind the best, at which a beam is dropped


@dataclass(frozen=True, slots=True)
class Decoding:
    tokens: Tokens = (START,)
    sound: float = 0.0  # the recogniser's log probability
    words: tuple[str, ...] = ()
    letters: str = ""  # of a word that may go on
    length: int = 0  # letters in `words`
    sounds: str = ""  # of `words`
    state: State = OPENING  # after `words`
    earned: float = 0.0  # the steering's bonus for `words`
    score: float = 0.0

    @property
    def has_ended(self) -> bool:
        return self.tokens[-1] == END


class BeamSearch:
    def __init__(self, spellings: Spellings, steering: Steering) -> None:
        self._spellings = spellings
        self._steering = steering
        self._after = lru_cache(REMEMBERED)(lambda state, word: steering.outlook(state).after(word))
        self._expected = lru_cache(REMEMBERED)(self._find_expected)

    def unsteered(self, tree: Tree, drafts: Sequence[Tokens], cancelled: Event) -> Decoding:
        """The likeliest token at each step. If it is cancelled, those so far."""
        free = Decoding()
        while not (free.has_ended or len(free.tokens) > _most_tokens(tree) or cancelled.is_set()):
            (scores,) = self._scores([tree], [free.tokens], drafts).values()
            free = self._extend(free, int(scores.argmax()), scores)
        return free

    def steered(
        self,
        trees: Sequence[Tree],
        breadth: Breadth,
        unsteered: Sequence[Decoding],
        drafts: Sequence[Tokens],
        rivals: Sequence[Tokens],
        cancelled: Event,
    ) -> list[tuple[Decoding, float]]:
        """Readings in different words, with their scores, best first. The `rivals` are among them."""
        worth = partial(self._worth, Guides([one.sounds for one in unsteered]))
        beams, lattice, best_finished = [Decoding()], _Lattice(), -math.inf
        for _ in range(_most_tokens(trees[0])):
            if not beams or cancelled.is_set():
                break
            scores = self._scores(trees, [beam.tokens for beam in beams], drafts)
            options = [(worth(one), one) for beam in beams for one in self._options(beam, scores[beam.tokens], breadth)]
            options.sort(key=lambda scored: -scored[0])
            best_finished = max([best_finished, *(score for score, option in options if option.has_ended)])
            floor = max([best_finished, *(score for score, _ in options[:1])]) - breadth.nats
            beams = lattice.going_on(
                [(score, one) for score, one in options if score >= floor or one.has_ended], breadth.beams
            )
        lattice.finished += [self._followed(trees, draft) for draft in rivals if not cancelled.is_set()]
        readings: dict[str, tuple[Decoding, float]] = {}
        for one, score in sorted(((one, worth(one)) for one in lattice.readings()), key=lambda scored: -scored[1]):
            readings.setdefault("".join(one.words), (one, score))
        return [scored for words, scored in readings.items() if words]

    def _followed(self, trees: Sequence[Tree], draft: Tokens) -> Decoding:
        """An earlier reading as this model scores it, since the search may have lost it."""
        decoding = Decoding()
        paths = [draft[:end] for end in range(1, len(draft))]
        for scores, token in zip(self._scores(trees, paths, ()).values(), draft[1:], strict=True):
            decoding = self._extend(decoding, token, scores)
        return decoding

    def _scores(self, trees: Sequence[Tree], paths: list[Tokens], drafts: Sequence[Tokens]) -> dict[Tokens, Matrix]:
        for tree in trees:
            if missing := [path for path in paths if path not in tree]:
                tree.grow([*missing, *(continued(path, drafts) for path in missing[:DRAFTED_BEAMS])])
        scores = {path: self._spellings.barred + trees[0][path] for path in paths}
        for path, row in scores.items():
            for tree in trees[1:]:
                row += tree[path]
            if len(path) == 1:  # in noise it gives up too readily, so make it try
                row[self._spellings.wordless] = MASKED
            if len(path) == 1 or len(trees) > 1:
                row /= len(trees)
                row -= np.log(np.exp(row).sum() + 1e-30)
        return scores

    def _worth(self, guides: Guides, decoding: Decoding) -> float:
        matched = guides.matched(
            decoding.sounds + self._spellings.sounds_of(decoding.letters), whole=decoding.has_ended
        )
        return decoding.score + MATCH_NATS * self._steering.strength.coverage * matched

    def _options(self, beam: Decoding, scores: Matrix, breadth: Breadth) -> list[Decoding]:
        """The next tokens that the model likes best, and those of the venue's that it does not rule out."""
        faintest = FAINTEST_OWN - FAINTER_WHEN_FIRM * self._steering.strength.coverage
        audible = np.flatnonzero(scores > faintest)
        likely = audible[scores[audible] > FAINTEST_OWN]
        own = likely[np.argsort(-scores[likely])[:OWN_CHOICES]].tolist()
        expected = self._expected(beam.state, beam.letters) if len(audible) > len(own) else frozenset()
        offered = sorted(
            (token for token in expected if scores[token] > faintest and token not in own), key=scores.item
        )
        venues = sorted(
            (self._extend(beam, token, scores) for token in offered[-VENUE_CANDIDATES:]), key=lambda one: -one.score
        )
        return [
            *(self._extend(beam, token, scores) for token in own),
            *(one for one in venues[VENUE_CHOICES:] if one.has_ended),
            *(one for one in venues[:VENUE_CHOICES] if one.has_ended or one.score >= venues[0].score - breadth.nats),
        ]

    def _find_expected(self, state: State, letters: str) -> frozenset[int]:
        """The tokens that go on with a word that the venue expects, or begin the next one."""
        spellings, outlook, texts = self._spellings, self._steering.outlook(state), set()
        if letters:
            texts, outlook = outlook.proposals(letters), self._steering.outlook(self._after(state, letters))
        texts |= {" " + word for word in outlook.proposals("")}
        return frozenset([END, *(token for spelt in spellings.beginnings(texts) for token in spellings.tokens[spelt])])

    def _extend(self, decoding: Decoding, token: int, scores: Matrix) -> Decoding:
        words, letters, length, sounds = decoding.words, decoding.letters, decoding.length, decoding.sounds
        state, earned = decoding.state, decoding.earned
        *endings, beginning = self._spellings.of[token].split(" ")
        for ending in endings:
            if word := letters + ending:
                earned += self._steering.outlook(state).bonus(word + " ")
                letters = ""
                if word != FINISH:
                    words, state, sounds = (
                        (*words, word),
                        self._after(state, word),
                        sounds + self._spellings.sounds_of(word),
                    )
                    length += LETTERS_IN_A_NUMBER if word.isdigit() else len(word)
        letters += beginning
        sound = decoding.sound + float(scores[token])
        score = sound + earned + self._steering.outlook(state).bonus(letters)
        return Decoding((*decoding.tokens, token), sound, words, letters, length, sounds, state, earned, score)


def _most_tokens(tree: Tree) -> int:
    return int(tree.seconds * TOKENS_A_SECOND) + SPARE_TOKENS


class _Lattice:
    """Where two decodings meet, only the better goes on. The other borrows its ending, at no cost to the model."""

    def __init__(self) -> None:
        self.finished: list[Decoding] = []
        self._passed: dict[tuple[str, ...], tuple[float, Decoding]] = {}
        self._meetings: list[tuple[Decoding, Decoding]] = []  # the one that went on, and the one that stopped

    def going_on(self, options: list[tuple[float, Decoding]], width: int) -> list[Decoding]:
        """The first of these that have neither ended nor met a better one."""
        beams: list[Decoding] = []
        for worth, option in options:
            place = (*option.words[-MEETING_WORDS:], option.letters)
            earlier_worth, earlier = self._passed.get(place, (-math.inf, option))
            if option.has_ended:
                self.finished.append(option)
            elif len(beams) == width:
                continue
            elif earlier_worth >= worth and _meet(earlier, option) and self._lives(earlier, options):
                self._meetings += [(earlier, option)] * (earlier.words != option.words)
            else:
                self._passed[place] = worth, option
                beams.append(option)
        return beams

    def _lives(self, decoding: Decoding, options: list[tuple[float, Decoding]]) -> bool:
        return any(_begins(one, decoding) for one in (*self.finished, *(option for _, option in options)))

    def readings(self) -> Iterator[Decoding]:
        for whole in self.finished:
            yield whole
            for went_on, stopped in self._meetings:
                if _begins(whole, went_on):
                    yield replace(
                        whole,
                        tokens=stopped.tokens + whole.tokens[len(went_on.tokens) :],
                        words=stopped.words + whole.words[len(went_on.words) :],
                        sounds=stopped.sounds + whole.sounds[len(went_on.sounds) :],
                        sound=stopped.sound + whole.sound - went_on.sound,
                        length=stopped.length + whole.length - went_on.length,
                        earned=stopped.earned + whole.earned - went_on.earned,
                        score=stopped.score + whole.score - went_on.score,
                    )


def _meet(earlier: Decoding, later: Decoding) -> bool:
    near = abs(earlier.length - later.length) <= MEETING_LETTERS
    return near and (earlier.words == later.words or earlier.state == later.state) and not _begins(later, earlier)


def _begins(decoding: Decoding, beginning: Decoding) -> bool:
    return decoding.tokens[: len(beginning.tokens)] == beginning.tokens
