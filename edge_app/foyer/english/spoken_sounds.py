"""The sounds of spoken English, from the espeak that comes inside Piper."""

import re

from piper import PhonemeType, PiperConfig, PiperVoice

# espeak takes every lone A for the article, so "Block A is" would come out as "Block uh is".
_LETTER_A = re.compile(r"(?<=[\w,] )A\b(?!')|^A(?= (?:[A-Z]\b|and\b|to\b|is\b))")
# Piper obeys double square brackets, and espeak obeys control characters.
_COMMANDS = re.compile(r"[\[\]\x00-\x1f\ud800-\udfff]")


def phonemes(spoken: str, accent: str = "en-us") -> list[str]:
    """IPA, one code point to an item, with a space between words and with punctuation kept."""
    # espeak has one state for the whole process. Going through PiperVoice takes the lock that all its users share.
    reader = PiperVoice(None, PiperConfig(0, 1, 0, accent, {}, PhonemeType.ESPEAK))
    symbols: list[str] = []
    for sentence in reader.phonemize(_LETTER_A.sub("eh", _COMMANDS.sub(" ", spoken))):
        symbols += [" ", *sentence] if symbols else sentence
    return symbols
