"""Decides in what words a visitor's question may be quoted, once staff have taken something out of it."""

from collections.abc import Mapping

from foyer_tools.studio.draft import Draft
from foyer_tools.studio.history import Asked, History
from foyer_tools.studio.label_store import Label, LabelStore


class Quotes:
    def __init__(self, history: History, draft: Draft, labels: Mapping[str, Label], label_store: LabelStore) -> None:
        self._rules = draft.language.text
        self._labels = labels
        self._is_blind = not label_store.is_readable  # any question may have been corrected
        heard = history.asked
        edited = (seen for seen in labels.keys() & heard.keys() if labels[seen].question not in ("", heard[seen].words))
        self._corrected = label_store.withheld().union(edited)
        # The same visitor may have given their name in another question. The venue's own words are nobody's secret.
        self._taken_out: set[str] = set()
        for seen in self._corrected & heard.keys():
            self._taken_out |= self.stems(heard[seen].words) - self.stems(self._as_labelled(seen))
        if self._taken_out:
            self._taken_out -= draft.own_stems

    def of(self, asked: Asked) -> str:
        """Empty if it may not be quoted."""
        if asked.seen in self._corrected:
            return self._as_labelled(asked.seen)
        is_withheld = self._is_blind or (self._taken_out and not self._taken_out.isdisjoint(self.stems(asked.words)))
        return "" if is_withheld else asked.text

    def stems(self, text: str) -> set[str]:
        return self._rules.content_stems(self._rules.words(text))

    def _as_labelled(self, seen: str) -> str:
        return self._labels[seen].question if seen in self._labels else ""
