"""Finds the panels of an accordion that does not say, in its markup, which button opens which."""

import re
from collections import defaultdict
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from foyer_tools.importing.phrases import is_question, letters

LETTERS_COMPARED = 40
MAX_WRAPPERS = 3  # round an opener, before the panel that stands beside it

_OPENERS = (
    "button, label, dt, h2, h3, h4, h5, h6, [onclick], [role=button], [aria-expanded], [class*=question i], "
    "[class*=accordion i], [class*=toggle i], [class*=collaps i], [class*=faq i]"
)
_NAMES_AN_ACCORDION = re.compile("accordion|toggle|collaps|faq|answer|panel|expand", re.IGNORECASE)
_STATE = re.compile("open|active|show|hid|expanded|collapsed|first|last|odd|even|[0-9]", re.IGNORECASE)


def with_panels_named(markup: str, seen: str) -> str | None:
    """The page with `aria-controls` added, or None if it needs none. `seen` is what the page shows as it is.

    In an accordion most panels are shut. One that is hidden among many that show was hidden by its author.
    """
    page = LexborHTMLParser(markup)
    shown = LexborHTMLParser(seen)
    for node in reversed(shown.css("[aria-hidden=true], style")):
        node.decompose()
    seen = letters(shown.body.text() if shown.body else "")
    groups: dict[tuple[str, str], dict[int, tuple[LexborNode, LexborNode]]] = defaultdict(dict)
    for opener, panel in _openers_and_panels(page):
        groups[_kind(opener), _kind(panel)].setdefault(panel.mem_id, (opener, panel))
    count = 0
    for group in groups.values():
        starts = [letters(opener.text()) + letters(panel.text())[:LETTERS_COMPARED] for opener, panel in group.values()]
        shut = sum(start not in seen for start in starts)
        is_announced = any(opener.tag in {"button", "label"} for opener, _ in group.values())
        if (shut > 1 or (shut and is_announced)) and shut >= len(group) / 2:
            for opener, panel in group.values():
                count += 1
                panel.attrs["id"] = opener.attrs["aria-controls"] = panel.id or f"foyer-panel-{count}"
    return page.html if count else None


def _openers_and_panels(page: LexborHTMLParser) -> Iterator[tuple[LexborNode, LexborNode]]:
    for opener in page.css(_OPENERS):
        if opener.css_first("[aria-controls], p + p, div + div p") or not (title := " ".join(opener.text().split())):
            continue
        outer = opener
        for _ in range(MAX_WRAPPERS):
            if _next(outer) is None and outer.parent and len(list(outer.parent.iter())) <= 2:
                outer = outer.parent
        if (panel := _next(outer)) is None or _kind(panel) == _kind(outer):
            continue
        has_rival = (after := _next(panel)) is not None and _kind(after) == _kind(panel)  # an old answer, and the new
        is_named = _NAMES_AN_ACCORDION.search(" ".join(node.attributes.get("class") or "" for node in (outer, panel)))
        is_clicked = opener.tag in {"button", "label", "dt"} or "onclick" in opener.attributes
        is_wrapped_with_it = after is None and is_question(title)
        if not has_rival and (is_named or is_wrapped_with_it or (is_clicked and is_question(title))):
            yield opener, panel


def _next(node: LexborNode) -> LexborNode | None:
    """The next sibling that holds words."""
    after = node.next
    while after is not None and not (after.is_element_node and any(map(str.isalnum, after.text()))):
        after = after.next
    return after


def _kind(node: LexborNode) -> str:
    names = (node.attributes.get("class") or "").split()
    return ".".join([node.tag or "", *sorted(name for name in names if not _STATE.search(name))])
