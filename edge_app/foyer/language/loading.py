"""Opens a language. Commands do this once, and hand the result to everything else."""

from functools import cache
from pathlib import Path

from foyer.core.errors import FoyerError
from foyer.core.venue import Settings, code_of
from foyer.language.language import Language

LANGUAGES = Path(__file__).parents[1] / "languages"
_AMERICAN_ZONES = ("America/", "US/", "Canada/", "Pacific/Honolulu")


@cache
def shipped() -> tuple[str, ...]:
    """The codes of the languages that a venue may list."""
    return tuple(sorted(path.parent.name for path in LANGUAGES.glob("*/language.toml")))


@cache
def load(tag: str) -> Language:
    if code_of(tag) not in shipped():
        raise FoyerError(f"this Foyer does not speak {tag!r}; it speaks {', '.join(shipped())}")
    return Language(tag, LANGUAGES / code_of(tag))


def language_of(settings: Settings) -> Language:
    """The first that it lists. English with no region takes one from the order of dates, or from the time zone."""
    if (tag := settings.languages[0]).lower() != "en":
        return load(tag)
    american = (settings.timezone or "").startswith(_AMERICAN_ZONES)
    month_first = settings.date_order == "month-first" if settings.date_order else american
    return load("en-US" if month_first else "en-GB")
