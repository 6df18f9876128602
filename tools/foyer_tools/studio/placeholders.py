"""Puts the placeholders of an answer or an example into words for staff."""

from foyer.core.templates import Placeholder, parse

_WORDS = {
    "time": "the time",
    "date": "the date",
    "hours": "the opening hours",
    "events": "what is on",
    "venue_name": "the venue’s name",
    "agent_name": "the character’s name",
    "name": "{kind}",
    "fact": "its {fact}",
    "entry_hours": "its opening hours",
    "kiosk": "this kiosk’s {fact}",
    "list": "a list: each {kind}",
    "asked": "that {fact}",
}


def in_plain_words(template: str) -> str:
    return "".join(part if isinstance(part, str) else f"[{_worded(part)}]" for part in parse(template))


def _worded(found: Placeholder) -> str:
    return _WORDS.get(found.form, found.form).format(kind=found.kind, fact=found.fact or "name")
