"""How a language is said. One whose prices, times and abbreviations need more extends this in its `speech` module."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import partial

from foyer.core.venue import Entry, Pronunciation
from foyer.language.espeak import espeak_voice
from foyer.language.text import TextRules

# Piper obeys double square brackets, and espeak obeys control characters.
_COMMANDS = re.compile(r"[\[\]\x00-\x1f\ud800-\udfff]")


_GAP = re.compile(r"\{(\d)(?::(\w+))?\}")
_UNSAID = re.compile(r"[*_#<>|\\^~`]+")
LONGEST_NUMBER = 6  # digits; a longer one is a code


class SpeechRules:
    def __init__(
        self, text: TextRules, accent: str, like_sounds: Iterable[str], say: Iterable[Mapping[str, str]]
    ) -> None:
        """`accent` is espeak's name for it. Each of `like_sounds` lists IPA that is easily heard as one another.

        `say` rewrites what is `written`, a pattern, as it is `said`, in which `{1:ordinal}` is the first group.
        """
        self._say = [(re.compile(rule["written"]), rule["said"]) for rule in say]
        self._text = text
        self.accent = accent
        self.broad_sounds = str.maketrans({sound: alike[0] for alike in like_sounds for sound in alike})

    def spoken_form(
        self, lexicon: Iterable[Entry | Pronunciation] = (), date_order: str | None = None
    ) -> Callable[[str], str]:
        """Turns written text into the words that a person would say, with only such punctuation as a voice can use."""
        said = {entry.name.lower(): entry.say_as for entry in reversed([*lexicon]) if entry.say_as}
        names = re.compile(self._as_whole_words(map(re.escape, sorted(said, key=len, reverse=True))), re.IGNORECASE)

        def spoken(written: str) -> str:
            text = names.sub(lambda name: said.get(name[0].lower(), name[0]), written) if said else written
            for pattern, template in self._say:
                text = pattern.sub(partial(self._filled, template), text)
            return " ".join(_UNSAID.sub(" ", text).split())

        return spoken

    def _as_whole_words(self, patterns: Iterable[str]) -> str:
        return rf"(?<!\w)(?:{'|'.join(patterns)})(?!\w)"

    def _filled(self, template: str, found: re.Match[str]) -> str:
        return _GAP.sub(lambda gap: self._in_form(found[int(gap[1])] or "", gap[2]), template)

    def _in_form(self, written: str, form: str | None) -> str:
        digits = re.sub(r"\D", "", written)
        if not form or not digits:
            return written
        if form == "digits" or len(digits) > LONGEST_NUMBER:
            return " ".join(word for digit in digits for word in self._text.spell(int(digit)))
        return " ".join(self._text.spell(int(digits), ordinal=form == "ordinal"))

    def sentences(self, spoken: str) -> list[str]:
        """Splits spoken text, in which a full stop no longer marks an abbreviation or a decimal."""
        return [part for part in self._text.sentences(spoken.strip()) if any(map(str.isalnum, part))]

    def respelt(self, spoken: str) -> str:
        """With other spellings for the words that espeak would get wrong."""
        return spoken

    def phonemes(self, spoken: str, accent: str | None = None) -> list[str]:
        """IPA, one code point to an item, with a space between words and with punctuation kept."""
        from piper import PhonemeType, PiperConfig, PiperVoice  # loads espeak, which most questions never need

        # espeak has one state for the whole process. Going through PiperVoice takes the lock that all its users share.
        reader = PiperVoice(None, PiperConfig(0, 1, 0, espeak_voice(accent or self.accent), {}, PhonemeType.ESPEAK))
        symbols: list[str] = []
        for sentence in reader.phonemize(_COMMANDS.sub(" ", self.respelt(spoken))):
            symbols += [" ", *sentence] if symbols else sentence
        return symbols

    def sound_of(self, word: str) -> str:
        """Its bare sounds, for comparing with another's."""
        return re.sub("[ˈˌː\\W]", "", "".join(self.phonemes(word)))

    def is_word(self, word: str) -> bool:
        """Whether a dictionary has it. Such a word may well be what the visitor meant."""
        return True

    def sphinx_phones(self, text: str) -> str:
        """Empty where pocketsphinx has no model of the language, or the text has none of its sounds."""
        return ""
