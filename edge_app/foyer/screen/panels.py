"""Chooses what to show beside an answer. pages/panels.js draws each kind of panel."""

from collections.abc import Iterable, Mapping
from contextlib import suppress

from foyer.core.bundle import Bundle
from foyer.core.reply import Reply, Route, Table
from foyer.screen.caption import Words
from foyer.screen.files import address, is_picture, page_name

Panel = dict[str, object]
Mark = dict[str, object]  # a place's name, and where it is on a map
Spots = dict[str, dict[str, float]]  # x and y, by map

MAX_LIST_ON_MAP = 6


def panels(reply: Reply, bundle: Bundle, kiosk_facts: Mapping[str, str], words: Words) -> list[Panel]:
    marks, table, here = _marks(reply, bundle), reply.table, _spots(kiosk_facts)
    if reply.route:  # it needs all the room
        spans = words.find(reply.text, [step.text for step in reply.route.steps])
        return [_route(reply.route, spans, marks, here, bundle)]
    if reply.board:
        return [{"kind": "board", "board": reply.board}]
    # A map and a table side by side are both too small. The map stands in for a short list that it marks in full.
    if table and len(table.rows) <= MAX_LIST_ON_MAP and any(_is_list_of(places, table) for places in marks.values()):
        table = None
    elif table:
        marks = {name: places for name, places in marks.items() if name == reply.show}
    found = [_picture(name, places, here) for name, places in marks.items()]
    if reply.show and page_name(reply.show) in bundle:
        found.append({"kind": "page", "address": address(page_name(reply.show))})
    if table:
        found.append({"kind": "table", "table": table})
    if reply.passage:
        found.append({"kind": "passage", "passage": reply.passage})
    return found


def _route(
    route: Route, spans: Iterable[tuple[int, int] | None], marks: dict[str, list[Mark]], here: Spots, bundle: Bundle
) -> Panel:
    """Each step names its floor by number, and the words of the reply that say it."""
    names = [f"media/{step.map}" for step in route.steps]
    floors = [name for name in dict.fromkeys(names) if name in bundle and is_picture(name)]
    return {
        "kind": "route",
        "title": route.title,
        "floors": [_picture(name, marks.get(name, []), here) for name in floors],
        "steps": [
            {
                "text": step.text,
                "by": step.by,
                "line": step.line,
                "floor": floors.index(name) if name in floors else None,
                "words": span,
            }
            for step, name, span in zip(route.steps, names, spans, strict=True)
        ],
    }


def _picture(name: str, places: list[Mark], here: Spots) -> Panel:
    return {"kind": "picture", "address": address(name), "places": places, "here": here.get(name)}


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


def _spots(facts: Mapping[str, str]) -> Spots:
    """Where something is, by map: from the facts `map`, `x` and `y`, and from any such as `street_map`, `street_x`."""
    spots = {}
    for prefix in (fact.removesuffix("map") for fact in facts if fact.endswith("map")):
        with suppress(KeyError, ValueError):
            spots[f"media/{facts[prefix + 'map']}"] = {axis: float(facts[prefix + axis]) for axis in "xy"}
    return spots
