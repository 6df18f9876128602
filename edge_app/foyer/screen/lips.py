"""Turns phonemes into the mouth shapes that pages/mouth.js draws."""

from collections.abc import Sequence

from foyer.core.speech import Phoneme

REST = "rest"
SYMBOLS_BY_SHAPE = {
    "closed": "mbpβ",
    "lip-bite": "fvɸ",
    "tongue": "θðlɫɭʎ",
    "teeth": "tdnszɾɲʈɖɳ",
    "pursed": "ʃʒɹrɚɝɕʑʂɧ",
    "ajar": "kɡgŋhxʔəɜᵻɐʁʀχçɣɴ",
    "wide": "aɑæʌ",
    "half": "eɛ",
    "spread": "iɪjʲʝ",
    "round": "oɔɒøœɵ",
    "small-round": "uʊwʍyʏʉɥɯ",
    REST: ".,;:!?—…",
}
SHAPES = {symbol: shape for shape, symbols in SYMBOLS_BY_SHAPE.items() for symbol in symbols}
STRESS_MARKS = "ˈˌ"


def mouth_shapes(phonemes: Sequence[Phoneme]) -> list[tuple[int, str]]:
    """Each change of shape, with its time in milliseconds.

    Piper gives a stress mark time of its own, which belongs to the vowel after it. Other marks, and the spaces
    between words, hold the shape before them: lips do not close between words.
    """
    changes: list[tuple[int, str]] = []
    stressed_s = None
    for phoneme in phonemes:
        if phoneme.symbol in STRESS_MARKS:
            stressed_s = phoneme.start_s
            continue
        shape = SHAPES.get(phoneme.symbol)
        if shape and (not changes or changes[-1][1] != shape):
            changes.append((round(1000 * (phoneme.start_s if stressed_s is None else stressed_s)), shape))
        stressed_s = None
    return changes
