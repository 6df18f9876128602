import pytest

from foyer.core.venue import Entry, Pronunciation
from support.english import ENGLISH

SOUNDS = {
    "klˈoʊz": [
        "Doors close at five.",
        "The gates close early.",
        "Please close the door.",
        "Last entry is an hour before we close.",
        "Lifts and toilets close on Sundays.",
        "The galleries close to the public at four.",
        "Close the gate behind you.",
    ],
    "klˈoʊs": ["It is close to the lift.", "The shop is close by.", "Stay close.", "We are on Church Close."],
    "lˈɛd": ["The lead roof is old.", "It is made of lead.", "Report lead pipes."],
    "lˈiːd": ["Keep dogs on a lead.", "These stairs lead to the hall.", "Ask the lead nurse."],
    "lˈɪv": ["Bats live in the tower.", "This is where the otters live.", "Do you live here?"],
    "lˈaɪv": ["Live music starts at eight.", "We have live music.", "It is shown live."],
    "ɹˈɛd": ["Names are read aloud.", "Once you have read it, sign."],
    "ɹˈiːd": ["Please read the notice.", "Children read here."],
    "wˈaɪnd": ["The paths wind through the garden.", "Volunteers come to wind the clock."],
    "wˈɪnd": ["We shut in high wind.", "The wind turbine is ours."],
    "bˈaʊ": ["Go to the bow of the ship."],
    "jˈuːz": ["Use the lift.", "Visitors use the side door."],
    "jˈuːs": ["Use of the pool is free.", "It is for your use."],
    "ɹˈɛfjuːs": ["Refuse collection is on Monday.", "Bring household refuse."],
    "zˈɛnt": ["Please present your ticket."],
    "pɹˈɛzənt": ["An adult must be present."],
    "kjˈuːz": ["Excuse me."],
    "bˈæs": ["We serve sea bass."],
}


@pytest.mark.parametrize("sound, sentence", [(sound, one) for sound, said in SOUNDS.items() for one in said])
def test_words_spelt_alike_get_the_sound_of_their_sense(sound, sentence):
    assert sound in "".join(ENGLISH.speech.phonemes(sentence))


def test_an_author_can_correct_any_word_or_phrase():
    corrected = [Pronunciation("lead", "led"), Pronunciation("lead singer", "leed singer"), Entry("place", "Gym")]
    assert ENGLISH.speech.spoken_form(corrected)("Lead for the lead singer.") == "led for the leed singer."
