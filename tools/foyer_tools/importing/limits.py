"""The most that an import reads from one file. An FAQ is far smaller, so a larger file is refused before it is read."""

from foyer_tools.visible.unreadable import UnreadableError

MAX_BLOCKS = 30_000  # paragraphs, lines or rows
MAX_TAGS = 200_000
MAX_PDF_PAGES = 200


def refuse_many_blocks(count: int) -> None:
    refuse_over(count, MAX_BLOCKS, "paragraphs, lines or rows")


def refuse_over(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise UnreadableError(f"has {count:,} {things}, and the limit for an import is {limit:,}; save only the FAQ")
