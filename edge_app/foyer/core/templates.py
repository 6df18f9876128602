"""Reads the placeholders in an answer. They are names to look up, and are never evaluated."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, cast

Form = Literal[
    "time",
    "date",
    "hours",
    "events",
    "departures",
    "venue_name",
    "agent_name",
    "name",  # {place}
    "fact",  # {place.floor}
    "entry_hours",  # {place.hours}
    "kiosk",  # {kiosk}, {kiosk.floor}
    "list",  # {list place}, {list place by floor}, {list place where type is shop}
    "asked",  # {asked floor}: the value by which a list in the same answer was chosen
]

STANDALONE_NAMES = ("time", "date", "hours", "events", "departures", "venue_name", "agent_name")
TIMED_FORMS = frozenset({"time", "date", "hours", "entry_hours", "events", "departures"})
SLOT_FORMS = frozenset({"name", "fact", "entry_hours"})  # the visitor must name an entry of the kind
SUBJECT_FORMS = frozenset({"hours", "events"})  # the visitor may name an entry of any kind

_BRACES = re.compile(r"\{\{|\}\}|\{[^{}]*\}")
_LIST = re.compile(r"list (?:of )?(.+?)(?: by (.+)| where (.+?) (?:is|=) (.+))?")


@dataclass(frozen=True)
class Placeholder:
    """`kind`, `fact` and `value` are folded, and empty where the form has none."""

    written: str  # with its braces
    form: Form
    kind: str = ""
    fact: str = ""
    value: str = ""

    @property
    def is_chosen_by_visitor(self) -> bool:
        """Whether it is a `{list kind by fact}`."""
        return self.form == "list" and bool(self.fact) and not self.value

    @property
    def is_route(self) -> bool:
        """Whether it is a `{kind.route}`, which the paths fill for an entry that has no fact of that name."""
        return self.form == "fact" and self.fact == "route"


def fold(name: str) -> str:
    """The form in which kinds and facts are compared: letter case, underscores and spacing do not count."""
    return " ".join(name.casefold().replace("_", " ").split())


@lru_cache(maxsize=1024)
def parse(text: str) -> tuple[str | Placeholder, ...]:
    """Plain text and placeholders by turns, starting and ending with text. A doubled brace is a plain one."""
    parts: list[str | Placeholder] = []
    plain, position = "", 0
    for match in _BRACES.finditer(text):
        plain += text[position : match.start()]
        position = match.end()
        if match[0] in ("{{", "}}"):
            plain += match[0][0]
        else:
            parts += [plain, _read(match[0])]
            plain = ""
    return (*parts, plain + text[position:])


def placeholders(text: str) -> tuple[Placeholder, ...]:
    return tuple(part for part in parse(text) if isinstance(part, Placeholder))


def without(text: str, unwanted: Iterable[Placeholder]) -> str:
    for found in unwanted:
        text = text.replace(found.written, "")
    return text


def has_stray_brace(text: str) -> bool:
    """Whether a brace is left open or was never opened, as in "The {place is upstairs"."""
    return not {"{", "}"}.isdisjoint(_BRACES.sub("", text))


def _read(written: str) -> Placeholder:
    inside = fold(written[1:-1])
    if (name := inside.replace(" ", "_")) in STANDALONE_NAMES:
        return Placeholder(written, cast(Form, name))
    if match := _LIST.fullmatch(inside):
        return Placeholder(written, "list", match[1], match[2] or match[3] or "", match[4] or "")
    if inside.startswith("asked "):
        return Placeholder(written, "asked", fact=inside.removeprefix("asked "))
    kind, _, fact = (part.strip() for part in inside.partition("."))
    if kind == "kiosk":
        return Placeholder(written, "kiosk", fact=fact)
    if fact == "hours":
        return Placeholder(written, "entry_hours", kind)
    if fact in ("", "name"):
        return Placeholder(written, "name", kind)
    return Placeholder(written, "fact", kind, fact)
