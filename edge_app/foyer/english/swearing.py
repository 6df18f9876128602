"""Keeps swear words, said or misheard, off a public screen."""

import re

_SWEARING = re.compile(
    r"\b(?:\w*fuck\w*|(?:bull)?shit\w*|cunts?|bitch\w*|wank\w*|twats?|ass ?holes?|arse ?holes?|nigg(?:er|a)s?|faggots?)\b",
    re.IGNORECASE,
)


def without_swearing(heard: str) -> str:
    return _SWEARING.sub("…", heard)
