"""Takes out of written text whatever is only for the eye: markup, emoji and layout."""

import html
import re
import unicodedata
from functools import lru_cache

from foyer.languages.en.speech.patterns import Match, Rule, rewrite

_KEPT = frozenset("£€¥₹¢°§")
_REPLACED = {
    **dict.fromkeys("’‘ʼ´′", "'"),
    **dict.fromkeys("“”„«»″", '"'),
    **dict.fromkeys("‐‑‒–−", "-"),
    **dict.fromkeys("—―", " -- "),
    **dict.fromkeys("•●▪■◦‣·", " • "),
    **dict.fromkeys("→➡➔⇒", " -> "),
    **dict.fromkeys("\u2028\u2029\x85\v\f", "\n"),
    **dict.fromkeys("™®©℠", ""),
    **{"×": " x ", "÷": " divided by ", "±": " plus or minus ", "≈": "~", "≤": " up to ", "≥": " at least "},
    **{"º": "°", "№": "number ", "µ": "micro", "π": " pi ", "²": " squared ", "³": " cubed "},
}
_LINE_BREAKING_TAGS = {"br", "p", "div", "li", "ul", "ol", "tr", "h1", "h2", "h3", "h4", "h5", "h6", "hr"}


def _tag(match: Match) -> str:
    name = match[1].lower()
    return "\n• " if name in _LINE_BREAKING_TAGS else " " if name in {"td", "th"} else ""


_MARKUP: list[Rule] = [
    (r"\[\[[^\[\]]{0,500}\]\]", " "),  # Piper's raw phonemes
    (r"<!--[^<>]{0,500}-->", " "),
    (r"</?([a-zA-Z][a-zA-Z0-9]{0,11})(?: [^<>=]{0,40}=[^<>]{0,500}| ?/)?>", _tag),
    (r"<([^<>\s]{1,200}[@:][^<>\s]{1,200})>", r"\1"),
    (r"!\[[^\[\]]{0,200}\]\([^()]{0,500}\)", " "),
    (r"\[([^\[\]]{1,200})\]\([^()]{0,500}\)", r"\1"),
    (r"\[(?:\^?\d{1,3}|[ xX]|citation needed)\]", ""),
    (r"(?<!\S)(?:[:;]-?[()DP]|<3|:[a-z_]{3,30}:)(?![\w(])", " "),
    (r"(?<=\d) ?\* ?(?=\d)", " x "),
    (r"(?<![\d*])([1-5])\*(?= [a-zA-Z])(?<!\*\d\*)", r"\1 star"),
    (r"(?m)^ {0,8}(?:#{1,6} (.*)|[-*+•>] |(\d{1,2})[.)] )", lambda m: f"• {m[2]}, " if m[2] else f"• {m[1] or ''}"),
    (r"\*+|`+|~~|\\(?=\W)|(?<![^\W_])_+|(?<!_)_++(?![^\W_])", ""),
]


@lru_cache(maxsize=4096)
def _speakable(character: str) -> str:
    if character in _REPLACED or character in _KEPT:
        return _REPLACED.get(character, character)
    category, plain = unicodedata.category(character), unicodedata.normalize("NFKC", character)
    if category == "Nd":
        return str(unicodedata.decimal(character))
    if "⁄" in plain:
        return " " + plain.replace("⁄", "/") if len(plain) > 2 else "/"
    if category == "No" and "SUPERSCRIPT" in unicodedata.name(character):  # a footnote's mark
        return ""
    if plain != character:
        return "".join(map(_speakable, plain))
    if character.isascii() and character.isprintable():
        return character
    if category[0] == "L" and unicodedata.name(character, "").startswith("LATIN"):
        return character
    return "" if category[0] == "M" or category == "Cf" else " "


def without_markup(text: str) -> str:
    """One line of plain text, in which the ends of lines and bullets have become full stops."""
    text = re.sub(r"&(?:\w{2,8}|#x?[\da-fA-F]{1,6});", lambda entity: html.unescape(entity[0]), text)
    text = unicodedata.normalize("NFC", text.replace("\r\n", "\n").replace("\r", "\n"))
    text = rewrite(re.sub(r"[^ -~\n]", lambda found: _speakable(found[0]), text), _MARKUP)
    parts: list[str] = []
    for line in text.split("\n"):
        words = line.lstrip("• ").split()
        if not any(map(str.isalnum, line)):
            continue
        wrapped = line.lstrip()[0].islower()
        if parts and not wrapped and parts[-1].rstrip("\"')")[-1:] not in ".?!:,;":
            parts[-1] += "."
        parts += words
    return " ".join(parts)
