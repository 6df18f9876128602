"""Open JTalk reads Japanese as it is written. The sounds here, from kana, serve the lips and the matching of names."""

import re
import unicodedata
from collections.abc import Iterable

from foyer.language.speech import SpeechRules

_VOWELS = "aiueo"
_ROWS = {
    "": "あいうえお", "k": "かきくけこ", "ɡ": "がぎぐげご", "s": "さしすせそ", "z": "ざじずぜぞ", "t": "たちつてと",
    "d": "だぢづでど", "n": "なにぬねの", "h": "はひふへほ", "b": "ばびぶべぼ", "p": "ぱぴぷぺぽ", "m": "まみむめも",
    "ɾ": "らりるれろ",
}  # fmt: skip
_SOUNDS = {kana: first + vowel for first, row in _ROWS.items() for kana, vowel in zip(row, _VOWELS, strict=True)} | {
    "し": "ʃi", "じ": "ʒi", "ち": "tʃi", "ぢ": "ʒi", "つ": "tsu", "づ": "zu", "ふ": "fu", "ゔ": "vu",
    "や": "ja", "ゆ": "ju", "よ": "jo", "わ": "wa", "を": "o", "ん": "n",
}  # fmt: skip
# These take the place of the vowel before them.
_SMALL = dict(zip("ぁぃぅぇぉゃゅょ", [*_VOWELS, "ja", "ju", "jo"], strict=True))
_DIGITS = ["ゼロ", "イチ", "ニー", "サン", "ヨン", "ゴー", "ロク", "ナナ", "ハチ", "キュー"]  # as on the telephone
_PARTICLES = {"は": "わ", "へ": "え"}


class JapaneseSpeech(SpeechRules):
    def phonemes(self, spoken: str, accent: str | None = None) -> list[str]:
        """With an `accent` it is for a Piper voice, which knows only espeak's sounds. espeak reads no kanji."""
        phrases = (self._text.words(phrase) for phrase in re.split("[、,]", unicodedata.normalize("NFKC", spoken)))
        read = [[_PARTICLES.get(word) or self._text.reading_of(word) for word in phrase] for phrase in phrases]
        if accent:
            return super().phonemes(", ".join(map(" ".join, read)), accent)
        return list(", ".join(" ".join(map(_in_ipa, phrase)) for phrase in read if phrase))

    def sound_of(self, word: str) -> str:
        return _in_ipa(self._text.reading_of(word))

    def _in_form(self, written: str, form: str | None) -> str:
        if form == "digits":
            return "".join(_DIGITS[int(digit)] for digit in written if digit.isdecimal())
        return super()._in_form(written, form)

    def _as_whole_words(self, patterns: Iterable[str]) -> str:
        return rf"(?<![A-Za-z0-9])(?:{'|'.join(patterns)})(?![A-Za-z0-9])"


def _in_ipa(kana: str) -> str:
    sounds = ""
    for letter in kana:
        if letter in _SMALL:
            sounds = sounds[:-1] + _SMALL[letter]
        elif letter == "ー":
            sounds += sounds[-1:]
        elif letter != "っ":  # Latin letters stand for themselves, and a kanji with no reading for some vowel
            sounds += _SOUNDS.get(letter, letter if letter.isascii() else "ə")
    return sounds.replace("ʃj", "ʃ").replace("ʒj", "ʒ").replace("ou", "oo")
