"""Takes departments from under headings such as Ground floor or East Wing."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from foyer.search.passages import MINOR_HEADING, Block
from foyer_tools.importing.findings import Findings, Listing, Remark
from foyer_tools.importing.floors import group_of
from foyer_tools.importing.grids import listing
from foyer_tools.importing.phrases import bare_question, is_question
from foyer_tools.importing.spoken import without_bullet
from foyer_tools.tables.problems import Place

LONGEST_NAME_WORDS = 7
FEWEST_GROUPS = 2

_BEFORE_DETAILS = re.compile(
    r" [-–—] |: | ?\.{3,} ?|\s(?=\()|,? (?=(?i:room|ext|tel|phone)\b\.?:? ?\w?\d|[+0]\d[\d ]{7})"
)
_DETAILS = {
    "also_called": r"(?:also known as|also called|known as|a\.?k\.?a\.?|formerly):? (.+)",
    "extension": r"(?:extension|extn?|x)\.?:? ?(\d+)",
    "phone": r"(?:(?:tel|phone|telephone)\.?:? ?)?([+(\d][\d ()-]{6,}\d)",
    "room": r"(room \w{0,2}\d[\w.]*)",
    "email": r"(\S+@\S+)",
}


def take_grouped(blocks: Sequence[Block], place: Place, findings: Findings) -> list[Block]:
    """Returns the blocks that are not part of such a list. One within an answer is also left in that answer."""
    questions = [at for at, block in enumerate(blocks) if is_question(bare_question(block.text))]
    rest: list[Block] = []
    for start, end in pairwise(sorted({0, *questions, len(blocks)})):
        stretch = blocks[start:end]
        taken = _take_stretch(stretch, place, findings)
        if taken and is_question(bare_question(stretch[0].text)):
            is_own_section = 0 < stretch[min(taken)].level <= min(stretch[0].level or MINOR_HEADING, MINOR_HEADING - 1)
            taken = taken if is_own_section else set()
        rest += [block for at, block in enumerate(stretch) if at not in taken]
    return rest


def _take_stretch(blocks: Sequence[Block], place: Place, findings: Findings) -> set[int]:
    """Returns the positions of the list's blocks. A floor that stands alone is more likely an answer."""
    taken: set[int] = set()
    listings: list[Listing] = []
    doubts: list[Remark] = []
    group: dict[str, tuple[str, int]] = {}  # by column: a heading, and its position
    for at, block in enumerate(blocks):
        label, _, rest = (", ".join(block.cells).replace(", ", ": ", 1) or block.text).partition(":")
        if column := group_of(label):
            group = {name: outer for name, outer in group.items() if name == "building" != column} | {
                column: (label, at)
            }
            text = rest.strip()
        elif not group or _ends_group(block, blocks[max(at for _, at in group.values())], blocks[at + 1 : at + 2]):
            group = {}
            continue
        else:
            text = " - ".join(filter(None, block.cells)) or block.text
        items = text.split(";") if ";" in text or not column else re.split(r",(?![^()]*\))", text)
        if found := list(_listings(items, place, {name: label for name, (label, _) in group.items()})):
            listings += found
            taken |= {at, *(position for _, position in group.values())}
            if ";" not in text and len(items) > 1:
                doubts.append(Remark(place, "was cut into names at its commas", text))
        elif text:
            group = {}
    if len({(found.cells.get("building"), found.cells.get("floor")) for found in listings}) < FEWEST_GROUPS:
        return set()
    findings.listings += listings
    findings.doubts += doubts
    return taken


def _ends_group(block: Block, group: Block, after: Sequence[Block]) -> bool:
    is_over_prose = any(is_question(next_block.text) or not _is_name(next_block.text) for next_block in after)
    is_bare = not any(map(str.isalnum, block.text))  # the edge of a box, or of a table
    return is_bare or (bool(block.level) and (block.level <= group.level or is_over_prose))


def _is_name(text: str) -> bool:
    name = _BEFORE_DETAILS.split(text)[0]
    is_sentence = re.search(r"\b(?:is|are|has|have|can|will|we|you|please)\b|[?!]", name, re.IGNORECASE)
    return 0 < len(name.split()) <= LONGEST_NAME_WORDS and not is_sentence and any(map(str.isalpha, name))


def _listings(items: list[str], place: Place, group: dict[str, str]) -> Iterator[Listing]:
    """None, unless every item is a name."""
    items = [without_bullet(item.strip()).rstrip(".") for item in items if item.strip()]
    for item in items if all(map(_is_name, items)) else ():
        name, *details = _BEFORE_DETAILS.split(item)
        facts = dict(group)
        others = []
        for detail in (re.sub(r"^\((.*)\)$", r"\1", detail.strip(" ,")) for detail in details):
            matches = ((column, re.fullmatch(pattern, detail, re.IGNORECASE)) for column, pattern in _DETAILS.items())
            known = {column: found[1] for column, found in matches if found and column not in facts}
            facts |= known
            others += [] if known or detail.lower() in {"tel", "phone", ""} else [detail]
        yield listing(place, name.removeprefix("and "), facts | ({"about": ", ".join(others)} if others else {}))
