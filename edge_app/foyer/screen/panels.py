"""Chooses what to show beside an answer. pages/panels.js draws each kind of panel."""

import re
from collections.abc import Mapping
from contextlib import suppress

import segno

from foyer.core.bundle import Bundle
from foyer.core.reply import Reply, Table
from foyer.screen.files import address, is_picture, page_name

Panel = dict[str, object]
Mark = dict[str, object]  # a place's name, and where it is on a map

MAX_LIST_ON_MAP = 6
MAX_CODE_BYTES = 320  # a denser code does not scan from an 800x480 screen
WORTH_KEEPING_CHARACTERS = 80
WEB_ADDRESS = re.compile(r"https?://[^\s<>\"]*[^\s<>\".,;:!?)]")


def panels(reply: Reply, bundle: Bundle, kiosk_facts: Mapping[str, str]) -> list[Panel]:
    marks, table = _marks(reply, bundle), reply.table
    # A map and a table side by side are both too small. The map stands in for a short list that it marks in full.
    if table and len(table.rows) <= MAX_LIST_ON_MAP and any(_is_list_of(places, table) for places in marks.values()):
        table = None
    elif table:
        marks = {name: places for name, places in marks.items() if name == reply.show}
    here = _spots(kiosk_facts)
    found: list[Panel] = [
        {"kind": "picture", "address": address(name), "places": places, "here": here.get(name)}
        for name, places in marks.items()
    ]
    if reply.show and page_name(reply.show) in bundle:
        found.append({"kind": "page", "address": address(page_name(reply.show))})
    if table:
        found.append({"kind": "table", "table": table})
    if reply.passage:
        found.append({"kind": "passage", "passage": reply.passage})
    return found


def takeaway(reply: Reply) -> dict[str, object] | None:
    """A QR code of the answer's link, or else of its words, which a phone reads with no network."""
    if reply.urgent or reply.outcome not in {"answered", "found"}:
        return None
    links = [place.facts["link"] for place in reply.places if "link" in place.facts] or WEB_ADDRESS.findall(reply.text)
    is_link = len(links) == 1
    content = links[0] if is_link else reply.text
    worth_keeping = is_link or reply.places or len(content) >= WORTH_KEEPING_CHARACTERS or re.search(r"\d", content)
    if not worth_keeping or len(content.encode()) > MAX_CODE_BYTES:
        return None
    # Trying all eight masks is most of the work, and would delay the voice.
    code = segno.make_qr(content, error="L", mask=2, encoding="utf-8")
    return {"isLink": is_link, "rows": ["".join(map(str, row)) for row in code.matrix]}


def _marks(reply: Reply, bundle: Bundle) -> dict[str, list[Mark]]:
    """The reply's pictures, each with the places to mark on it."""
    marks: dict[str, list[Mark]] = {}
    for place in reply.places:
        for name, spot in _spots(place.facts).items():
            marks.setdefault(name, []).append({"name": place.name, **spot})
    if reply.show:
        marks.setdefault(reply.show, [])
    return {name: places for name, places in marks.items() if name in bundle and is_picture(name)}


def _is_list_of(places: list[Mark], table: Table) -> bool:
    return {(place["name"],) for place in places} == set(table.rows)


def _spots(facts: Mapping[str, str]) -> dict[str, dict[str, float]]:
    """Where something is, by map: from the facts `map`, `x` and `y`, and from any such as `street_map`, `street_x`."""
    spots = {}
    for prefix in (fact.removesuffix("map") for fact in facts if fact.endswith("map")):
        with suppress(KeyError, ValueError):
            spots[f"media/{facts[prefix + 'map']}"] = {axis: float(facts[prefix + axis]) for axis in "xy"}
    return spots
