"""Words an answer and its questions for each column of a list, so that it claims only what the cell says."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from foyer_tools.importing.columns import WHEREABOUTS
from foyer_tools.importing.findings import Listing
from foyer_tools.importing.floors import floor_phrase

KIND = "place"
NAMING = ("also_called", "say_as")

_OF_PROPER_NAMES = re.compile("department|dept|ward|shop|store|service|team|name", re.IGNORECASE)
_FINDING = "Finding your way"
_WHERE = ("Where is the {place}?", "How do I get to the {place}?", "I'm looking for the {place}")
_QUESTIONS = {
    "building": ("Which building is the {place} in?",),
    "floor": ("What floor is the {place} on?",),
    "room": ("Which room is the {place} in?",),
    "location": ("What is the location of the {place}?",),
    "directions": ("Can you give me directions to the {place}?",),
    "phone": ("What is the phone number for the {place}?", "How do I ring the {place}?"),
    "extension": ("What is the extension for the {place}?",),
    "email": ("What is the email address for the {place}?", "How do I email the {place}?"),
    "opening_times": ("When is the {place} open?", "What time does the {place} close?"),
    "visiting_times": ("What are the visiting times for the {place}?", "When can I visit someone in the {place}?"),
    "about": ("Tell me about the {place}", "What is the {place}?"),
}
_SENTENCES = {
    "phone": "The phone number for the {place} is {place.phone}.",
    "extension": "The extension for the {place} is {place.extension}.",
    "email": "The email address for the {place} is {place.email}.",
    "about": "{place}: {place.about}",
}


@dataclass(frozen=True)
class LookedUp:
    id: str
    answer: str
    questions: tuple[str, ...]
    topic: str = ""


def looked_up_answers(listings: Sequence[Listing], headings: Mapping[str, str]) -> Iterator[LookedUp]:
    """It is "the Reading Room", but "Cardiology"."""
    for found in _answers(listings, headings):
        if _OF_PROPER_NAMES.search(headings.get("name", "")):
            answer, *questions = (text.replace("the {place}", "{place}") for text in (found.answer, *found.questions))
            found = replace(found, answer=answer, questions=tuple(questions))
        yield found


def _answers(listings: Sequence[Listing], headings: Mapping[str, str]) -> Iterator[LookedUp]:
    filled: dict[str, set[int]] = {}
    for at, listing in enumerate(listings):
        for column in listing.cells:
            filled.setdefault(column, set()).add(at)
    floors = (floor for listing in listings for floor in listing.cells.get("floor", "").split("; ") if floor)
    are_floors_worded = all(floor_phrase(floor, "") == floor for floor in floors)

    def label(column: str) -> str:
        heading = (headings.get(column) or column.capitalize()).replace("_", " ")
        return heading.replace("{", "(").replace("}", ")").strip(" :?.")

    def said(columns: list[str]) -> str:
        if columns[0] in _SENTENCES:
            return _SENTENCES[columns[0]]
        on_floor = are_floors_worded and "floor" in columns
        others = [column for column in columns if not (on_floor and column == "floor")]
        parts = [
            f"{{place.{name}}}" if _names_itself(name, listings) else f"{label(name)}: {{place.{name}}}"
            for name in others
        ]
        return " ".join(
            ["You'll find the {place} on {place.floor}." if on_floor else "{place}.", *(f"{part}." for part in parts)]
        )

    # An empty cell makes the kiosk say that it does not know, so one answer joins only columns that are filled alike.
    places = [column for column in WHEREABOUTS if column in filled]
    fullest = max((filled[column] for column in places), key=len, default=set())
    together = [column for column in places if filled[column] >= fullest]
    if together:
        questions = (*_WHERE, *(question for column in together for question in _QUESTIONS[column]))
        yield LookedUp("where", said(together), questions, _FINDING)
    for column in (column for column in filled if column not in (*together, *NAMING)):
        name = label(column) if label(column).isupper() else label(column).lower()
        questions = _QUESTIONS.get(column, (f"What about {name} for the {{place}}?", f"{{place}} {name}"))
        yield LookedUp(column, said([column]), questions, _FINDING * (column in places))
    if "floor" in filled and are_floors_worded:
        named = dict.fromkeys(
            listing.cells["floor"].partition(";")[0] for listing in listings if "floor" in listing.cells
        )
        questions = tuple(f"What is on {floor}?" for floor in list(named)[:3])
        yield LookedUp("on_floor", "On {asked floor}: {list place by floor}.", questions, _FINDING)


def _names_itself(column: str, listings: Sequence[Listing]) -> bool:
    """ "Room 4" and "East Wing" need no label, where "4" and "East" do."""
    words = {"room": ("room",), "building": ("building", "wing", "block", "zone", "annex")}.get(column, ())
    cells = (listing.cells[column].lower() for listing in listings if column in listing.cells)
    return column == "directions" or all(any(word in cell for word in words) for cell in cells)
