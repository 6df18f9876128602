import pytest

from foyer.language.espeak import voice_file
from support.english import ENGLISH


@pytest.mark.parametrize(
    ("accent", "file"), [("en", "gmw/en"), ("en-us", "gmw/en-US"), ("en-gb-x-rp", "gmw/en-GB-x-rp")]
)
def test_a_voice_sounds_the_same_when_it_is_named_by_its_file(accent, file):
    assert voice_file(accent) == file
    text = "The bath is past the car park, after the café."
    assert ENGLISH.speech.phonemes(text, file) == ENGLISH.speech.phonemes(text, accent)
