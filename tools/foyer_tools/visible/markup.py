"""Writes the HTML that stands for a word processor's paragraphs and runs."""

from collections.abc import Mapping
from html import escape


def element(tag: str, inner: str, style: Mapping[str, str | None] | None = None, **attributes: object) -> str:
    """A property or an attribute with no value is left out."""
    css = ";".join(f"{name}:{value}" for name, value in (style or {}).items() if value)
    written = "".join(
        f' {name}="{escape(str(value))}"' for name, value in (attributes | {"style": css}).items() if value
    )
    return f"<{tag}{written}>{inner}</{tag}>"


def paragraph_tag(style_names: list[str], outline_level: int) -> str:
    """`style_names` are its style's and those that it is based on. The title ranks above every heading."""
    names = [name.lower() for name in style_names]
    if any(name.startswith(("toc ", "contents ")) for name in names):
        return "nav"
    if "title" in names:
        return "h1"
    if 0 < outline_level < 10:
        return f"h{min(outline_level + 1, 6)}"
    return "dt" if any("question" in name for name in names[:1]) else "p"
