"""Opens a language. Commands do this once, and hand the result to everything else."""

from pathlib import Path

from foyer.core.venue import Settings
from foyer.language.language import Language


def language_of(settings: Settings) -> Language:
    return Language("en-GB", Path(__file__).parents[1] / "languages" / "en")
