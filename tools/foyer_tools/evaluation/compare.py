"""Trains the two papers' classifiers on a venue's own examples, to set beside its bundle."""

import tempfile
from collections.abc import Callable
from itertools import cycle
from pathlib import Path

from foyer.core.templates import fold, parse
from foyer.core.venue import Venue, is_builtin
from foyer.language.loading import language_of
from foyer.understanding.lexicon import Lexicon
from foyer.understanding.scorers.overlap import OverlapScorer
from foyer.understanding.scorers.svm import SvmScorer
from foyer_models.classifiers.overlap import train_overlap
from foyer_models.classifiers.svm import train_svm
from foyer_tools.evaluation.baselines.ib1 import Features, Memory
from foyer_tools.evaluation.scoring import Methods


def papers_methods(venue: Venue) -> Methods:
    language = language_of(venue.settings)
    plain = language.text.plain
    examples = own_examples(venue)
    if not examples:
        return {}
    ids = sorted({answer_id for _, answer_id in examples})
    texts, labels = [text for text, _ in examples], [ids.index(answer_id) for _, answer_id in examples]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch)
        train_overlap(texts, labels, len(ids), folder)
        train_svm(texts, labels, len(ids), folder)
        overlap, svm = OverlapScorer(folder), SvmScorer(folder)
    features, memory = Features(Lexicon(venue.lexicon, language)), Memory[str]()
    for text, answer_id in examples:
        memory.learn(features(text), answer_id)

    def top_answer(scorer: OverlapScorer | SvmScorer) -> Callable[[str], str]:
        return lambda text: ids[scorer.scores(plain(text)).argmax()]

    return {
        "overlap": top_answer(overlap),
        "svm": top_answer(svm),
        "memory": lambda t: memory.classify(features(plain(t))),
    }


def own_examples(venue: Venue) -> list[tuple[str, str]]:
    """Each question with its answer's id, in normal form. The entries of a kind take turns to stand for `{kind}`."""
    names: dict[str, list[str]] = {}
    for entry in venue.lexicon:
        names.setdefault(fold(entry.kind), []).append(entry.name)
    turns = {kind: cycle(of_kind) for kind, of_kind in names.items()}

    def filled(text: str) -> str:
        return "".join(
            part if isinstance(part, str) else next(turns.get(part.kind, iter(())), "") for part in parse(text)
        )

    return [
        (language_of(venue.settings).text.plain(filled(example.text)), example.id)
        for example in venue.examples
        if example.id and not is_builtin(example.id)
    ]
