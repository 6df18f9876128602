"""What a page may send. Anything else is ignored."""

from typing import Annotated

import msgspec

MAX_MESSAGE_BYTES = 2**16
QUIETEST_PERCENT = 10  # a kiosk that is silent looks broken


class _Message(msgspec.Struct, tag=str.lower, frozen=True):
    pass


class Drawn(_Message, frozen=True):
    """The page has just drawn a frame."""


class Talk(_Message, frozen=True):
    pass


class Touch(_Message, frozen=True):
    pass


class Finish(_Message, frozen=True):
    pass


class Call(_Message, frozen=True):
    """For a member of staff."""


class Ask(_Message, frozen=True):
    text: Annotated[str, msgspec.Meta(pattern=r"\S", max_length=1000)]


class Tap(_Message, frozen=True):
    """On an entry of the lexicon, or on one of the answers about it."""

    kind: str
    name: str
    id: str = ""


class StepFree(_Message, frozen=True):
    wanted: bool


class Language(_Message, frozen=True):
    tag: str


class Choose(_Message, frozen=True):
    choice: str


class Unlock(_Message, frozen=True):
    code: str


class Volume(_Message, frozen=True):
    percent: Annotated[int, msgspec.Meta(ge=QUIETEST_PERCENT, le=100)]


Message = Drawn | Talk | Touch | Finish | Call | Ask | Tap | StepFree | Language | Choose | Unlock | Volume

_decoder = msgspec.json.Decoder[Message](Message)


def read_message(content: str | bytes) -> Message | None:
    try:
        return _decoder.decode(content)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return None
