"""Takes from an event's words what suits a public screen. Calendars also hold invitations, links and passcodes."""

import html
import re
from itertools import accumulate, takewhile

import nh3

from foyer_tools.tables.text import tidy
from foyer_tools.venue_reader.layouts import MAX_NAME_LETTERS

LONGEST_DESCRIPTION = 300

# What a calendar puts in place of the title of an event that it does not share.
_WITHHELD = frozenset(
    {"busy", "free", "tentative", "away", "working elsewhere", "no title", "private", "private appointment"}
)
_CANCELLED = re.compile(r"\W*cancell?ed\s*[-–:)\]*]|.*[-–:(\[*]\s*cancell?ed\W*$", re.IGNORECASE)
_MARKUP = re.compile(r"</?(?:a|b|i|u|p|br|div|span|ul|ol|li|html|body|strong|em)\b", re.IGNORECASE)
_BREAK = re.compile(r"<br\s*/?>|</(?:p|div|li)>", re.IGNORECASE)
_PARAGRAPH_END = re.compile(r"\n\s*\n|[-_=~:*─]{8}")
_SENTENCE_END = re.compile(r"(?<=[.!?。])\s+|\n")
_LINK = re.compile(r"://|\bwww\.", re.IGNORECASE)
_ADDRESS = r"[^\s@]@[\w-]+\.\w"
_NOT_FOR_VISITORS = re.compile(
    rf"{_ADDRESS}|pass(?:code|word)|\bpin:|meeting id|(?:teams|zoom|skype|webex) meeting|google meet"
    r"|\b(?:organi[sz]er|attendees?|guests|invitees|who) ?:|\bbooked by\b",
    re.IGNORECASE,
)


def title_of(summary: str) -> str:
    """Empty for an event that is not to be shown."""
    title = tidy(summary).replace("\n", " ")
    if title.lower().strip("()") in _WITHHELD or _CANCELLED.match(title):
        return ""
    return title if len(title) <= MAX_NAME_LETTERS else title[:MAX_NAME_LETTERS].rpartition(" ")[0] + "…"


def place_of(location: str) -> str:
    """Outlook lists a room and an online meeting with a semicolon between them."""
    parts = (tidy(part).replace("\n", ", ") for part in location.split(";"))
    place = ", ".join(part for part in parts if part and not _LINK.search(part) and not _NOT_FOR_VISITORS.search(part))
    return place if len(place) <= MAX_NAME_LETTERS else ""


def description_of(description: str) -> str:
    """The opening sentences of its first paragraph."""
    if _MARKUP.search(description):
        description = html.unescape(nh3.clean(_BREAK.sub("\n", description), tags=set()))
    paragraph = tidy(_PARAGRAPH_END.split(description.strip(), maxsplit=1)[0])
    if _NOT_FOR_VISITORS.search(paragraph):
        return ""
    sentences = takewhile(lambda sentence: not _LINK.search(sentence), _SENTENCE_END.split(paragraph))
    openings = accumulate(sentences, lambda said, more: f"{said}{'.' * said[-1].isalnum()} {more}")
    return ["", *takewhile(lambda opening: len(opening) <= LONGEST_DESCRIPTION, openings)][-1]
