"""Decides in what words a visitor's question may be quoted, once staff have taken something out of it."""

from collections.abc import Mapping

from foyer_tools.studio.draft import Draft
from foyer_tools.studio.history import Asked, History, language_in
from foyer_tools.studio.label_store import Label, LabelStore


class Quotes:
    def __init__(self, history: History, draft: Draft, labels: Mapping[str, Label], label_store: LabelStore) -> None:
        self._draft = draft
        self._labels = labels
        self._is_blind = not label_store.is_readable  # any question may have been corrected
        heard = history.asked
        edited = (seen for seen in labels.keys() & heard.keys() if labels[seen].question not in ("", heard[seen].words))
        self._corrected = label_store.withheld().union(edited)
        self._corrections = [(heard[seen].words, self._as_labelled(seen)) for seen in self._corrected & heard.keys()]
        self._taken_out: dict[str, set[str]] = {}  # as each language stems them

    def of(self, asked: Asked) -> str:
        """Empty if it may not be quoted."""
        if asked.seen in self._corrected:
            return self._as_labelled(asked.seen)
        taken_out = self._taken_out_in(asked.language)
        is_withheld = self._is_blind or (
            taken_out and not taken_out.isdisjoint(self.stems(asked.words, asked.language))
        )
        return "" if is_withheld else asked.text

    def stems(self, text: str, language: str) -> set[str]:
        rules = language_in(language, self._draft.language).text
        return rules.content_stems(rules.words(text))

    def _taken_out_in(self, language: str) -> set[str]:
        """The same visitor may have given their name in another question. The venue's own words are nobody's secret."""
        if language not in self._taken_out:
            gone = (self.stems(heard, language) - self.stems(kept, language) for heard, kept in self._corrections)
            stems = set[str]().union(*gone)
            self._taken_out[language] = stems and stems - self._draft.edition(language).own_stems
        return self._taken_out[language]

    def _as_labelled(self, seen: str) -> str:
        return self._labels[seen].question if seen in self._labels else ""
