"""Knows a floor, or a part of a site, by how a list writes it."""

import re

_ORDINALS = "first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|eleventh|twelfth"
_NAMED = rf"(?:(?:lower|upper) )?ground|top|basement|mezzanine|lower|upper|{_ORDINALS}|\d{{1,3}}(?:st|nd|rd|th)"
_NUMBERED = r"-?\d{1,3}[a-z]?|[a-z]\d?|[lu]g|one|two|three|four|five|six|seven|eight|nine|ten"
_BY_NAME = re.compile(rf"(?:the )?({_NAMED})(?: (floor|level))?", re.IGNORECASE)
_BY_NUMBER = re.compile(rf"(?:(floor|level) )?({_NUMBERED})", re.IGNORECASE)
_BUILDING = re.compile(r"(?:[\w'’]+ ){1,3}(?:building|wing|block|annexe?)|(?:building|wing|block|zone) \w{1,3}", re.I)


def floor_phrase(cell: str, heading: str) -> str | None:
    """What can follow "is on": "the first floor" for First, and "level 2" for 2 under the heading Level."""
    word = "level" if "level" in heading.lower() else "floor"
    if named := _BY_NAME.fullmatch(cell):
        return f"the {named[1].lower()} {(named[2] or word).lower()}"
    if numbered := _BY_NUMBER.fullmatch(cell):
        return f"{(numbered[1] or word).lower()} {numbered[2]}"
    return None


def group_of(heading: str) -> str | None:
    """The column of the lexicon that a heading fills for all that is listed under it."""
    heading = heading.strip(" :")
    if re.search("floor|level|basement|mezzanine", heading, re.IGNORECASE) and floor_phrase(heading, ""):
        return "floor"
    return (
        "building" if _BUILDING.fullmatch(heading) and not re.match(r"(?i)(?:the|our|about|this) ", heading) else None
    )
