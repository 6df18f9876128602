from foyer_tools.venue_reader import read_venue


def test_an_old_translation_is_said_again_once_it_is_marked_as_still_right(start, venue):
    def key():
        texts = studio("translations", shown={})["texts"]
        return next(text["key"] for text in texts if (text["subject"], text["column"]) == ("wifi", "answer"))

    with (venue / "venue.toml").open("a") as file:
        file.write('languages = ["en", "sv"]\n')
    studio, answers = start(), venue / "answers.csv"
    studio("translate", language="sv", key=key(), translation="Wifi är gratis.")
    answers.write_bytes(answers.read_bytes().replace(b"The wifi is free.", b"Our wifi costs nothing."))
    assert read_venue(venue).editions[0].answers[0].untranslated
    studio("still-right", language="sv", key=key())
    assert read_venue(venue).editions[0].answers[0].text == "Wifi är gratis."
