"""Keeps swear words, said or misheard, off a public screen."""

import re

_WORDS = r"\w*fuck\w*|(?:bull)?shit\w*|cunts?|bitch\w*|wank\w*|twats?|(?:ass|arse) ?holes?|nigg(?:er|a)s?|faggots?"
_SWEARING = re.compile(rf"\b(?:{_WORDS})\b", re.IGNORECASE)


def without_swearing(heard: str) -> str:
    return _SWEARING.sub("…", heard)
