"""Opens a language. Commands do this once, and hand the result to everything else."""

from functools import cache
from pathlib import Path

from foyer.core.venue import Settings
from foyer.language.language import Language

LANGUAGES = Path(__file__).parents[1] / "languages"
_AMERICAN_ZONES = ("America/", "US/", "Canada/", "Pacific/Honolulu")


@cache
def load(tag: str) -> Language:
    return Language(tag, LANGUAGES / tag.partition("-")[0])


def language_of(settings: Settings) -> Language:
    american = (settings.timezone or "").startswith(_AMERICAN_ZONES)
    month_first = settings.date_order == "month-first" if settings.date_order else american
    return load("en-US" if month_first else "en-GB")
