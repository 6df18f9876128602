"""QR codes, which a phone reads with no network."""

import re

import segno

from foyer.core.reply import Reply

Code = list[str]  # rows of 0 and 1

MAX_CODE_BYTES = 320  # a denser code does not scan from beside an answer on an 800x480 screen
MAX_LARGE_CODE_BYTES = 700  # nor one denser than this when it fills that screen
WORTH_KEEPING_CHARACTERS = 80
_AFTER_AN_ADDRESS = r"\s<>\"«»“”\u3000-\u9fff\uff00-\uffef"  # Japanese goes on with no space
WEB_ADDRESS = re.compile(rf"https?://[^{_AFTER_AN_ADDRESS}]*[^{_AFTER_AN_ADDRESS}.,;:!?)]")


def takeaway(reply: Reply) -> dict[str, object] | None:
    """A code of the answer's link, or else of its words. A route has codes of its own."""
    if reply.urgent or reply.route or reply.outcome not in {"answered", "found"}:
        return None
    links = _links(reply)
    is_link = len(links) == 1
    content = links[0] if is_link else reply.text
    worth_keeping = is_link or reply.places or len(content) >= WORTH_KEEPING_CHARACTERS or re.search(r"\d", content)
    if not worth_keeping or len(content.encode()) > MAX_CODE_BYTES:
        return None
    return {"isLink": is_link, "rows": _code(content)}


def route_text(reply: Reply) -> str:
    """The steps, and any link that the answer would have had a code for."""
    return "\n".join([reply.route.to_take_away, *_links(reply)]) if reply.route and not reply.urgent else ""


def large_codes(text: str) -> list[Code]:
    return [_code(part) for part in in_parts(text, MAX_LARGE_CODE_BYTES)]


def in_parts(text: str, most_bytes: int) -> list[str]:
    """Cut after a line where that is possible. Joined, the parts are the text."""
    parts = []
    while text:
        part = text.encode()[:most_bytes].decode(errors="ignore")
        if part != text and "\n" in part:
            part = part[: part.rindex("\n") + 1]
        parts.append(part)
        text = text[len(part) :]
    return parts


def _links(reply: Reply) -> list[str]:
    return [place.facts["link"] for place in reply.places if "link" in place.facts] or WEB_ADDRESS.findall(reply.text)


def _code(content: str) -> Code:
    # Trying all eight masks is most of the work, and would delay the voice.
    code = segno.make_qr(content, error="L", mask=2, encoding="utf-8")
    return ["".join(map(str, row)) for row in code.matrix]
