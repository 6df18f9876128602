"""English sounds, in espeak's IPA, that are easily heard as one another."""

_CLASSES = ("aeiouæɐɑɒɔəɛɜɪʊʌᵻ", "pb", "tdɾʔ", "kɡx", "fvθð", "sz", "ʃʒ", "mnŋ", "ɹr")

BROAD_SOUNDS = str.maketrans({sound: alike[0] for alike in _CLASSES for sound in alike})
