"""Checks that each placeholder has something to look up, and that each answer has something to say."""

from collections import defaultdict
from collections.abc import Sequence

from foyer.core.templates import STANDALONE_NAMES, Placeholder, fold, has_stray_brace, placeholders
from foyer.core.venue import Answer, Entry, Example, Kiosk, Venue
from foyer.language.speech import SpeechRules
from foyer_tools.tables.problems import Place, Problems, quoted, suggestion

NAMES_LISTED = 5


class AnswerChecks:
    def __init__(self, venue: Venue, speech: SpeechRules, problems: Problems) -> None:
        self._venue = venue
        self._problems = problems
        self._spoken = speech.spoken_form()
        self._kinds: dict[str, list[Entry]] = defaultdict(list)
        for entry in venue.lexicon:
            self._kinds[fold(entry.kind)].append(entry)
        self._verdicts: dict[Placeholder, tuple[str, str]] = {}

    def check_answer(self, place: Place, answer: Answer) -> None:
        for text in filter(None, (answer.text, answer.child_text)):
            found = self._check_placeholders(place, text)
            listed_by = {placeholder.fact for placeholder in found if placeholder.form == "list"}
            for asked in (asked for asked in found if asked.form == "asked" and asked.fact not in listed_by):
                self._problems.error(place, f"{quoted(asked.written)} needs `{{list KIND by {asked.fact}}}` beside it")
            if not found:
                self.check_speech(place, text)

    def check_speech(self, place: Place, text: str) -> None:
        if not any(map(str.isalnum, self._spoken(text))):
            self._problems.error(place, f"{quoted(text)} has no words that the voice can say")

    def check_example(self, place: Place, example: Example) -> None:
        if "{" in example.text or "}" in example.text:
            for placeholder in self._check_placeholders(place, example.text):
                if placeholder.form != "name":
                    cause = "cannot stand in a question; only a kind from lexicon can, as `{place}`"
                    self._problems.error(place, f"{quoted(placeholder.written)} {cause}")

    def _check_placeholders(self, place: Place, text: str) -> tuple[Placeholder, ...]:
        if has_stray_brace(text):
            self._problems.error(place, f"{quoted(text)} has a brace without its partner; for a plain brace, type two")
        for placeholder in (found := placeholders(text)):
            if placeholder not in self._verdicts:
                self._verdicts[placeholder] = self._verdict(placeholder)
            for report, cause in zip(
                (self._problems.error, self._problems.warn), self._verdicts[placeholder], strict=True
            ):
                if cause:
                    report(place, f"{quoted(placeholder.written)}: {cause}")
        return found

    def _verdict(self, placeholder: Placeholder) -> tuple[str, str]:
        """An error and a warning, either of which may be empty."""
        form, venue = placeholder.form, self._venue
        if form == "hours" and not venue.hours:
            return "the venue has no rows in the table hours", ""
        if form == "events" and not venue.events:
            return "", "the venue has no rows in the table events, and no calendar with any"
        if form == "departures" and not venue.feeds and form not in self._kinds:
            return "the venue has no departures; fill in that table, or put a GTFS feed in timetables/", ""
        if form == "kiosk":
            return _fact_verdict(placeholder, "kiosk", venue.kiosks) if venue.kiosks else ("kiosks has no rows", "")
        if form in STANDALONE_NAMES or form == "asked":
            return "", ""
        if not (entries := self._kinds.get(placeholder.kind)):
            names = [*(entries[0].kind for entries in self._kinds.values()), *STANDALONE_NAMES]
            advice = suggestion(placeholder.kind, names, "add rows of that kind, or correct the name")
            return f"lexicon has no kind called {quoted(placeholder.kind)}{advice}", ""
        if placeholder.is_route and venue.paths:
            return "", ""
        if placeholder.is_route and not any("route" in entry.facts for entry in entries):
            return "the venue has no rows in the table paths; draw them in `foyer studio`", ""
        if form == "entry_hours":
            with_hours = {hours.place for hours in venue.hours}
            if not any(entry.name in with_hours or "hours" in entry.facts for entry in entries):
                return "", f"no {quoted(entries[0].kind)} has rows in the table hours"
        return _fact_verdict(placeholder, entries[0].kind, entries)


def _fact_verdict(placeholder: Placeholder, kind: str, things: Sequence[Entry | Kiosk]) -> tuple[str, str]:
    if placeholder.fact in ("", "name"):
        return "", ""
    columns = {column for thing in things for column in thing.facts}
    column = next((column for column in columns if fold(column) == placeholder.fact), None)
    if column is None:
        advice = suggestion(placeholder.fact, sorted(columns), "add that column and fill it in")
        return f"no {quoted(kind)} has a fact called {quoted(placeholder.fact)}{advice}", ""
    if placeholder.form == "list":
        cells = (thing.facts.get(column, "") for thing in things)
        if placeholder.value and not any(placeholder.value in fold(cell) for cell in cells):
            return "", f"no {quoted(kind)} has that {column}"
    elif lacking := [thing.name for thing in things if column not in thing.facts]:
        return "", f"there is no {quoted(column)} for {_some(lacking)}, so the kiosk will say that it does not know"
    return "", ""


def _some(names: list[str]) -> str:
    more = f" and {len(names) - NAMES_LISTED:,} more" if len(names) > NAMES_LISTED else ""
    return ", ".join(map(quoted, names[:NAMES_LISTED])) + more
