"""Takes out of an SVG picture whatever is not drawn: hidden layers, covered words, comments and its editor's notes."""

import copy
import io
import re
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import cssselect2
import numpy as np
import resvg_py
from lxml import etree
from numpy.typing import NDArray
from PIL import Image, ImageFont

from foyer_models.cache import cached
from foyer_tools.tables.colours import FAINTEST
from foyer_tools.visible.styles import Cascade, Look, without_comments
from foyer_tools.visible.unreadable import UnreadableError

RECIPE = 1  # raise it when the trial drawing changes
SIDE_PIXELS = 1400
LEAST_SHOWN = 0.25  # of a word's ink. It is low since the trial drawing is not in the kiosk's font

_SVG = "http://www.w3.org/2000/svg"
_DRAWN_NAMESPACES = {_SVG, "http://www.w3.org/1999/xlink", "http://www.w3.org/XML/1998/namespace"}
_DRAWN_NAMESPACES |= {"http://www.w3.org/1999/xhtml", ""}
_NOTES = {"title", "desc", "metadata", "script", "flowRoot"}  # no browser draws old Inkscape's flowed text
_NOTE_ATTRIBUTES = re.compile(r"content$|data-|aria-|on")  # draw.io keeps its whole source in `content`
_STYLE_ATTRIBUTES = ("display", "visibility", "opacity")
_CONTAINERS = {"svg", "g", "a", "switch", "text", "tspan", "textPath", "defs", "style"}
_REFERENCE = re.compile(r"#([^\s\"')]+)")


def visible_svg(content: bytes, clean_embedded: Callable[[str], str]) -> tuple[bytes, int]:
    """Also counts the words that it took out. `clean_embedded` is given each `data:` address."""
    try:
        root = etree.fromstring(content, etree.XMLParser(remove_comments=True, remove_pis=True, huge_tree=True))
        before = len(list(_words(root)))
        _drop_notes(root, clean_embedded)
        _drop_hidden(root)
        unseen = _unseen_words(root)
    except (etree.XMLSyntaxError, ValueError, RecursionError) as error:
        raise UnreadableError("is damaged, or is not an SVG picture; save it again") from error
    _wrap_words(root, unseen.__contains__, lambda _, word: ("x" * len(word), "visibility:hidden!important"))
    etree.cleanup_namespaces(root)
    return etree.tostring(root, encoding="utf-8"), before - len(list(_words(root))) + len(unseen)


def _drop_notes(root: Any, clean_embedded: Callable[[str], str]) -> None:
    for element in list(root.iter()):
        name = etree.QName(element)
        if element is not root and ((name.namespace or "") not in _DRAWN_NAMESPACES or name.localname in _NOTES):
            _remove(element)
        elif name.localname == "style":
            element.text = without_comments(element.text or "")
        for key, value in element.items():
            attribute = etree.QName(key)
            is_outside = attribute.localname == "href" and not value.startswith(("#", "data:"))  # it is never loaded
            if (attribute.namespace or "") not in _DRAWN_NAMESPACES or _NOTE_ATTRIBUTES.match(key) or is_outside:
                del element.attrib[key]
            elif value.startswith("data:"):
                element.set(key, clean_embedded(value))


def _drop_hidden(root: Any) -> None:
    """What a drawn shape refers to, such as a gradient, stays even in a hidden layer."""
    tree = cssselect2.ElementWrapper.from_xml_root(root)
    sheets = [sheet.text or "" for sheet in root.iter("{*}style")]
    cascade = Cascade(sheets, lambda selector: [found.etree_element for found in tree.query_all(selector)])
    hidden, pending = [], [(child, Look()) for child in root]
    while pending:
        element, outer = pending.pop()
        style = {name: element.get(name).strip() for name in _STYLE_ATTRIBUTES if name in element.attrib}
        style |= cascade.style(element, element.get("style", ""))
        look = outer.within({name: value for name, value in style.items() if name in _STYLE_ATTRIBUTES})
        if look is None or (look.invisible and etree.QName(element).localname not in _CONTAINERS):
            hidden.append(element)
        else:
            pending += [(child, look) for child in element]
    spare = {part.get("id"): part for element in hidden for part in element.iter() if part.get("id")}
    kept = [sheet for element in hidden for sheet in element.iter("{*}style")]
    for element in hidden:
        _remove(element)
    definitions = etree.Element(f"{{{_SVG}}}defs")
    definitions.extend(kept)
    users = [root, definitions]
    while users and spare:
        for name in _REFERENCE.findall(etree.tostring(users.pop(), encoding="unicode")):
            if (used := spare.pop(name, None)) is not None:
                definitions.append(used)
                users.append(used)
    root.extend([definitions] if len(definitions) else [])


def _unseen_words(root: Any) -> set[int]:
    if not any(_words(root)):
        return set()
    inputs = (RECIPE, resvg_py.__version__, etree.tostring(root))
    folder = cached("unseen-words", inputs, lambda folder: np.save(folder / "numbers.npy", _try_drawing(root)))
    return set(np.load(folder / "numbers.npy").tolist())


def _try_drawing(root: Any) -> NDArray[np.intp]:
    """Draws each word alone in a colour of its own, and sees if the whole picture differs there without words."""
    count = len(list(_words(root)))
    whole = _draw(root, lambda _: "")
    bare = _draw(root, lambda _: "visibility:hidden!important")
    coded = _draw(root, lambda number: f"visibility:visible;stroke:none;fill-opacity:1;fill:#{number + 1:06x}", True)
    numbers = (coded[..., :3].astype(np.int32) @ (1 << 16, 1 << 8, 1)).clip(0, count + 1) * (coded[..., 3] == 255)
    differs = np.abs(whole.astype(np.int16) - bare).max(-1) >= FAINTEST
    ink, shown = (np.bincount(pixels, minlength=count + 2)[1:-1] for pixels in (numbers.ravel(), numbers[differs]))
    return np.flatnonzero(shown <= LEAST_SHOWN * ink)


def _draw(root: Any, style: Callable[[int], str], words_alone: bool = False) -> NDArray[np.uint8]:
    """In Pillow's own font, so that the result is the same on every laptop. That font has only ASCII."""
    trial = copy.deepcopy(root)
    font = "font-family:Aileron!important;font-style:normal;text-rendering:optimizeSpeed!important;"
    _wrap_words(trial, lambda _: True, lambda number, word: (re.sub("[^!-~]", "x", word), font + style(number)))
    if words_alone:
        for element in trial.iter(etree.Element):
            plain = "opacity:1!important;filter:none!important;mask:none!important;clip-path:none!important;"
            unseen = "" if etree.QName(element).localname in _CONTAINERS else "visibility:hidden!important;"
            element.set("style", f"{element.get('style', '').strip('; ')};{plain}{unseen}".lstrip(";"))
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        font_file = Path(folder, "font.ttf")
        font_file.write_bytes(ImageFont.load_default(10).font_bytes)  # type: ignore[union-attr]
        png = resvg_py.svg_to_bytes(
            etree.tostring(trial, encoding="unicode"),
            background=None if words_alone else "white",
            width=SIDE_PIXELS,
            height=SIDE_PIXELS,
            dpi=96,
            skip_system_fonts=True,
            font_files=[str(font_file)],
            serif_family="Aileron",
        )
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGBA"))


def _stretches(root: Any) -> Iterator[tuple[Any, str]]:
    """Each element that holds some of a text, and whether as its `text` or its `tail`."""
    for text in root.iter("{*}text"):
        for element in text.iter():
            yield element, "text"
            if element is not text:
                yield element, "tail"


def _words(root: Any) -> Iterator[str]:
    return (word for element, part in _stretches(root) for word in (getattr(element, part) or "").split())


def _wrap_words(root: Any, chosen: Callable[[int], bool], rewrite: Callable[[int, str], tuple[str, str]]) -> None:
    """Puts each chosen word, by its number, in a span of its own, with the text and style that `rewrite` gives."""
    number = 0
    for element, part in list(_stretches(root)):
        lead = ""
        spans: list[Any] = []
        for piece in re.findall(r"\s+|\S+", getattr(element, part) or ""):
            if not piece.isspace() and chosen(number):
                text, style = rewrite(number, piece)
                spans.append(etree.Element(f"{{{_SVG}}}tspan", style=style))
                spans[-1].text, spans[-1].tail = text, ""
            elif spans:
                spans[-1].tail += piece
            else:
                lead += piece
            number += not piece.isspace()
        setattr(element, part, lead)
        parent = element if part == "text" else element.getparent()
        at = 0 if part == "text" else parent.index(element) + 1
        parent[at:at] = spans


def _remove(element: Any) -> None:
    """lxml would take the text that follows it too."""
    parent, before = element.getparent(), element.getprevious()
    if before is None:
        parent.text = (parent.text or "") + (element.tail or "")
    else:
        before.tail = (before.tail or "") + (element.tail or "")
    parent.remove(element)
