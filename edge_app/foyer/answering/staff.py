"""How a visitor is pointed to a person."""

from collections.abc import Iterator

from foyer.core.venue import Settings
from foyer.language.statements import Statement


def where_help_is(settings: Settings) -> Statement:
    return Statement("staff.ask-at", place=settings.help_place) if settings.help_place else Statement("staff.ask")


def staff_called(settings: Settings, called: bool, said: str) -> Iterator[Statement]:
    """What follows an urgent answer, less what that has already `said`."""
    if called:
        yield Statement("staff.called-urgently")
    if settings.help_place.casefold() not in said.casefold():
        yield Statement("staff.find-at", place=settings.help_place)
    if settings.emergency_number not in said:
        yield Statement("staff.emergency-number", number=settings.emergency_number)
