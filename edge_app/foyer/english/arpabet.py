"""Pronounces words in the phones of pocketsphinx's English model."""

import re

from foyer.english.spoken_sounds import phonemes

_PHONES = dict(
    pair.split("=")
    for pair in [
        "aɪ=AY",
        "aʊ=AW",
        "eɪ=EY",
        "oʊ=OW",
        "ɔɪ=OY",
        "tʃ=CH",
        "dʒ=JH",
        "ɜɹ=ER",
        "ɜ=ER",
        "ɚ=ER",
        "a=AE",
        "æ=AE",
        "ɐ=AH",
        "ə=AH",
        "ʌ=AH",
        "ɑ=AA",
        "ɒ=AA",
        "ɔ=AO",
        "o=AO",
        "e=EH",
        "ɛ=EH",
        "ɪ=IH",
        "ᵻ=IH",
        "i=IY",
        "ʊ=UH",
        "u=UW",
        "b=B",
        "d=D",
        "f=F",
        "ɡ=G",
        "h=HH",
        "j=Y",
        "k=K",
        "x=K",
        "l=L",
        "ɬ=L",
        "m=M",
        "n=N",
        "ŋ=NG",
        "p=P",
        "ɹ=R",
        "r=R",
        "s=S",
        "ʃ=SH",
        "t=T",
        "ɾ=T",
        "ʔ=T",
        "θ=TH",
        "ð=DH",
        "v=V",
        "w=W",
        "z=Z",
        "ʒ=ZH",
    ]
)
_SOUND = re.compile("|".join(_PHONES))


def pronounce(text: str) -> str:
    """Empty if the text has no English sounds."""
    return " ".join(_PHONES[sound] for sound in _SOUND.findall(re.sub("[ˈˌː]", "", "".join(phonemes(text)))))
