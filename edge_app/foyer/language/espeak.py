"""Names a voice so that espeak finds it wherever Piper is installed."""

import sys
from functools import cache


def espeak_voice(accent: str) -> str:
    """On Windows, espeak can open a voice's file under a folder such as José, but cannot search for it there."""
    return voice_file(accent) if sys.platform == "win32" else accent


@cache
def voice_file(accent: str) -> str:
    """Such as gmw/en-US for en-us."""
    from piper.phonemize_espeak import ESPEAK_DATA_DIR

    folder = ESPEAK_DATA_DIR / "lang"
    paths = (path for path in folder.rglob("*") if path.name.lower() == accent.lower() and path.is_file())
    return next((str(path.relative_to(folder)) for path in paths), accent)
