"""Reads the tags of languages: those that a venue lists, and those after the colon of a heading or a setting."""

import re
from collections.abc import Sequence
from functools import cache

from babel import Locale
from babel.localedata import exists

from foyer.core.venue import code_of
from foyer.language.loading import shipped
from foyer_tools.tables.problems import Place, Problems, nearest, quoted

TAG = re.compile(r"[a-z]{2}(?:-(?:[a-z]{2}|\d{3}))?", re.IGNORECASE)
_MISTAKEN_CODES = {"jp": "ja", "jpn": "ja", "se": "sv", "sw": "sv", "sp": "es", "ge": "de", "uk": "en", "gb": "en"}


def read_languages(text: str) -> tuple[str, ...]:
    """The tags as they were written. It raises ValueError, worded for the author."""
    tags = tuple(re.findall(r"[^\s,;、\"']+", text.replace("_", "-")))
    if not tags:
        raise ValueError(f"names no language; list some of {', '.join(shipped())}")
    for number, tag in enumerate(tags):
        code, region = code_of(tag), tag.partition("-")[2]
        if code not in shipped():
            meant = code_meant(tag)
            advice = f"did you mean `{meant}`?" if meant else f"it speaks {', '.join(shipped())}"
            raise ValueError(f"has {quoted(tag)}, which Foyer does not speak; {advice}")
        if tag.lower() != code and not (TAG.fullmatch(tag) and exists(f"{code}_{region.upper()}")):
            raise ValueError(f"has {quoted(tag)}, whose region is not known for that language; write `{code}`")
        if code in map(code_of, tags[:number]):
            raise ValueError(f"has {english_name(code)} twice; keep one")
    return tags


def unlisted(name: str, tag: str, languages: Sequence[str], place: Place, problems: Problems) -> bool:
    """Whether `name:tag` is in none of the further languages, in which case it says why."""
    code, written = code_of(tag), quoted(f"{name}:{tag}")
    if code in map(code_of, languages[1:]):
        return False
    if code == code_of(languages[0]):
        problems.error(place, f"{written} is in the default language, which goes in plain {quoted(name)}")
    elif code in shipped():  # a venue may keep a translation that is not ready
        listed = ", ".join(f'"{one}"' for one in (*languages, code))
        problems.warn(place, f"{written} is not read until venue.toml has languages = [{listed}]")
    else:
        meant = code_meant(tag) or nearest(code, map(code_of, languages[1:]), at_least=0.5)
        advice = f"did you mean {quoted(f'{name}:{meant}')}?" if meant else f"it speaks {', '.join(shipped())}"
        problems.error(place, f"{written} names no language that Foyer speaks; {advice}")
    return True


def code_meant(written: str) -> str | None:
    """For a country's code, or a language's name or the start of it."""
    word = code_of(written)
    named = (code for name, code in _codes_by_name().items() if len(word) > 2 and name.startswith(word))
    return _MISTAKEN_CODES.get(word) or next(named, None)


def locale_of(tag: str) -> Locale:
    code, region = code_of(tag), tag.partition("-")[2].upper()
    return Locale(code, region if TAG.fullmatch(tag) and exists(f"{code}_{region}") else None)


def english_name(tag: str) -> str:
    return str(Locale("en").languages[code_of(tag)])


@cache
def _codes_by_name() -> dict[str, str]:
    return {Locale(speaker).languages[code].lower(): code for code in shipped() for speaker in ("en", code)}
