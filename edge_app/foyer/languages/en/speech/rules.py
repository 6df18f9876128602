"""English speech, as the rest of Foyer sees it."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

from foyer.core.venue import Entry, Pronunciation
from foyer.language.speech import SpeechRules
from foyer.languages.en.speech.homographs import respelt
from foyer.languages.en.speech.patterns import TABLES
from foyer.languages.en.speech.spoken_form import SpokenForm

# espeak takes every lone A for the article, so "Block A is" would come out as "Block uh is".
_LETTER_A = re.compile(r"(?<=[\w,] )A\b(?!')|^A(?= (?:[A-Z]\b|and\b|to\b|is\b))")


@cache
def _dictionary() -> bytes:
    from pocketsphinx import get_model_path

    return Path(get_model_path("en-us/cmudict-en-us.dict")).read_bytes()


class EnglishSpeech(SpeechRules):
    def spoken_form(
        self, lexicon: Iterable[Entry | Pronunciation] = (), date_order: str | None = None
    ) -> Callable[[str], str]:
        return SpokenForm(lexicon, date_order)

    def respelt(self, spoken: str) -> str:
        return respelt(_LETTER_A.sub("eh", spoken))

    def sound_of(self, word: str) -> str:
        return super().sound_of(word).replace("ɚ", "əɹ")

    def is_word(self, word: str) -> bool:
        return f"\n{word} ".encode() in _dictionary()

    def sphinx_phones(self, text: str) -> str:
        phones = TABLES["sphinx_phones"]
        sounds = re.findall("|".join(phones), re.sub("[ˈˌː]", "", "".join(self.phonemes(text))))
        return " ".join(phones[sound] for sound in sounds)
