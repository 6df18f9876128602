"""A venue's further languages: the editions that are read, and what `foyer check` says of them."""

from datetime import date, datetime

import pytest

from foyer.core.errors import FoyerError
from foyer.core.venue import Example, Pronunciation
from foyer_tools.starter import write_starter
from foyer_tools.venue_reader import read_folder, read_venue
from foyer_tools.venue_reader.editions.progress import review_translations
from support.servicing import foyer
from support.venues import own_answers, own_examples, report, write_venue

SETTINGS = 'timezone = "Europe/London"\nlanguages = ["en", "sv"]\n'
ANSWERS = """id,answer,questions,topic,answer:sv,questions:sv,topic:sv
wifi,It is free.,Is there wifi?,Services,Det är gratis.,Finns det wifi?,Service
dogs,No dogs.,Can I bring a dog?,Services,,,
hours,{hours},When do you open?,,,,
"""
LEXICON = """kind,name,also_called,floor,phone,about,name:sv,also_called:sv,floor:sv
place,Library,books,first,01632 960100,Quiet.,Biblioteket,bibblan,första
place,Gym,,First,www.example.org/gym,B12,,,
"""
HOURS = "place,opens,closes\nLibrary,09:00,17:00\n"


def write(folder, **files):
    return write_venue(folder, **{"venue": SETTINGS, "answers": ANSWERS, "lexicon": LEXICON, "hours": HOURS} | files)


def swedish(folder, **files):
    (edition,) = read_venue(write(folder, **files)).editions
    return edition


def waiting(folder):
    texts = review_translations(read_folder(folder), datetime(2027, 3, 1))["sv"]
    return [(text.subject, text.column, text.state) for text in texts if text.state in ("old", "missing")]


def test_an_edition_has_every_answer_and_only_its_own_examples(tmp_path):
    edition = swedish(tmp_path, questions="question,id,question:sv\n,dogs,Får hunden följa med?\nSing,,Sjung\n")
    assert edition.settings.languages == ("sv", "en")
    assert [(one.text, one.topic, one.untranslated) for one in own_answers(edition)] == [
        ("Det är gratis.", "Service", False),
        ("No dogs.", "Service", True),
        ("{hours}", "", False),
    ]
    assert own_examples(edition) == [("Finns det wifi?", "wifi"), ("Får hunden följa med?", "dogs"), ("Sjung", None)]
    venue = read_venue(tmp_path)
    assert [one.id for one in edition.answers] == [one.id for one in venue.answers]
    assert edition.answers[-1].text != venue.answers[-1].text
    assert report(tmp_path) == []


def test_one_translation_serves_every_row_and_only_words_want_one(tmp_path):
    library, gym = swedish(tmp_path).lexicon
    assert (library.name, library.plain_name, library.also_called) == ("Biblioteket", "Library", ("bibblan", "Library"))
    assert (library.untranslated, gym.untranslated, gym.facts["floor"]) == (("about",), (), "första")
    assert set(read_venue(tmp_path).lexicon[0].facts) == {"floor", "phone", "about"}


def test_other_tables_follow_the_names(tmp_path):
    edition = swedish(
        tmp_path,
        answers="id,answer,questions,kiosk\nwhere,{place.route},Where is the gym?,\nwhere,{place.route},,Door\n",
        kiosks="name,name:sv\nDoor,Dörren\n",
        waypoints="name,name:sv\nBend,Kröken\n",
        paths="start,end\nDoor,Bend\nBend,books\nBend,Gym\n",
        events="title,starts,place,description,title:sv\nQuiz,2027-03-01,books,Bring a pen.,Frågesport\n",
        pronunciations="word,say_as,say_as:sv\nGym,jim,\nQuiz,,kviss\n",
    )
    assert edition.hours[0].place == edition.events[0].place == edition.paths[1].end == "Biblioteket"
    assert (edition.events[0].title, edition.events[0].description) == ("Frågesport", "")
    assert [point.name for point in edition.points] == ["Dörren", "Kröken", "Biblioteket", "Gym"]
    assert {point.floor for point in edition.points} == {"första"}
    assert edition.answers[1].kiosk == edition.kiosks[0].name == "Dörren"
    assert edition.pronunciations == (Pronunciation("Quiz", "kviss"),)


def test_a_list_asks_for_its_value_as_the_edition_has_it(tmp_path):
    edition = swedish(tmp_path, answers="id,answer,questions\nup,{list place where floor is first},What is up?\n")
    assert edition.answers[0].text == "{list place where floor is första}"


def test_an_answer_that_quotes_an_untranslated_fact_of_the_kiosk_is_untranslated(tmp_path):
    answers = "id,answer,questions,answer:sv\nhere,You are {kiosk.spot}.,Where am I?,Du är {kiosk.spot}.\n"
    assert swedish(tmp_path, answers=answers, kiosks="name,spot\nDoor,outside\n").answers[0].untranslated
    assert (
        not swedish(tmp_path, answers=answers, kiosks="name,spot,spot:sv\nDoor,outside,ute\n").answers[0].untranslated
    )


def test_a_built_in_answer_can_be_reworded_in_one_language(tmp_path):
    edition = swedish(tmp_path, answers=ANSWERS + "foyer.hello,,,,Tjena!,,\n")
    assert next(one.text for one in edition.answers if one.id == "foyer.hello") == "Tjena!"


def test_settings_are_translated_with_or_without_quotes(tmp_path):
    lines = 'name = "Hall"\nfacts = ["Old."]\nhelp_place = "the desk"\nname:sv = Salen\n"help_place:SV" = "disken"\n'
    settings = swedish(tmp_path, venue=SETTINGS.replace('"sv"', '"SV-fi"') + lines).settings
    assert (settings.languages[0], settings.name, settings.help_place, settings.facts) == (
        "SV-fi",
        "Salen",
        "disken",
        (),
    )


def test_what_is_taught_goes_to_the_edition_of_its_language(tmp_path):
    (write(tmp_path) / "studio").mkdir()
    (tmp_path / "studio/labels.csv").write_text("question,id,language\nvovve,dogs,sv\npuppy,dogs,\nchien,dogs,fr\n")
    (tmp_path / "studio/names.csv").write_text("kind,name,also_called,language\nplace,Library,boksalen,sv\n")
    venue = read_venue(tmp_path)
    taught = [[one for one in edition.examples if one.from_visitor] for edition in (venue, *venue.editions)]
    assert taught == [[Example("puppy", "dogs", True)], [Example("vovve", "dogs", True)]]
    assert ["boksalen" in edition.lexicon[0].also_called for edition in (venue, *venue.editions)] == [False, True]
    assert "the rows in `fr` are left out" in report(tmp_path)[0]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"venue": 'languages = ["en", "se"]'}, "has `se`, which Foyer does not speak; did you mean `sv`?"),
        ({"venue": 'languages = ["English"]'}, "did you mean `en`?"),
        ({"venue": 'languages = ["en", "sv-XX"]'}, "whose region is not known"),
        ({"venue": 'languages = ["en-GB", "sv", "en-US"]'}, "has English twice"),
        ({"venue": "languages = []"}, "names no language"),
        ({"venue": SETTINGS + 'colour:sv = "#123456"'}, "`colour` is the same in every language"),
        ({"lexicon": LEXICON.replace("floor:sv", "floor:se")}, "did you mean `floor:sv`?"),
        ({"lexicon": LEXICON.replace("floor:sv", "floor: Swedish")}, "did you mean `floor:sv`?"),
        ({"lexicon": LEXICON.replace("floor:sv", "floor (sv)")}, "call it `floor:sv`"),
        ({"lexicon": LEXICON.replace("floor:sv", "flor:sv")}, "translates no column called `flor`; did you mean"),
        ({"lexicon": LEXICON.replace("floor:sv", "floor:en")}, "is in the default language"),
        ({"lexicon": LEXICON.replace("floor:sv", "name:sv-FI")}, "are in one language"),
        ({"lexicon": LEXICON.replace("B12,,", "B12,Biblioteket,")}, "are both called `Biblioteket`"),
        ({"answers": ANSWERS.replace("answer:sv", "answer_sv")}, "did you mean `answer:sv`?"),
        ({"answers": ANSWERS.replace("Det är", "{plats} är")}, "answer:sv has `{plats}`, which its original has not"),
        ({"answers": ANSWERS.replace("open?,,", "open?,,Alltid.")}, "answer:sv lacks `{hours}`"),
        ({"answers": ANSWERS + "wifi,,Any wifi?,,Ja.,,\n"}, "answer:sv translates nothing"),
    ],
)
def test_each_mistake_gives_one_error(tmp_path, files, message):
    (error,) = [line for line in report(write(tmp_path, **files)) if line.startswith("error")]
    assert message in error


def test_columns_of_a_language_that_is_not_listed_are_no_facts(tmp_path):
    write(tmp_path, venue='timezone = "Europe/London"', lexicon=LEXICON.replace("about", "price: adult"))
    assert set(read_venue(tmp_path).lexicon[0].facts) == {"floor", "phone", "price:_adult"}
    assert all('is not read until venue.toml has languages = ["en", "sv"]' in line for line in report(tmp_path))


def test_a_translation_is_old_once_its_original_changes_and_until_it_is_changed_too(tmp_path):
    usual = [("dogs", "answer", "missing"), ("Library", "about", "missing"), ("Gym", "name", "missing")]
    assert waiting(write(tmp_path)) == usual
    changed = ANSWERS.replace("wifi,It is free.", "internet,It is £1.")
    for _ in range(2):
        assert waiting(write(tmp_path, answers=changed)) == [("internet", "answer", "old"), *usual]
    assert waiting(write(tmp_path, answers=changed.replace("gratis", "1 pund"))) == usual


def test_an_old_translation_is_left_out_of_the_edition(tmp_path, capsys):
    settings = SETTINGS + 'help_place = "the desk"\n"help_place:sv" = "disken"\n'
    waiting(write(tmp_path, venue=settings))
    answers = ANSWERS.replace("It is free.,Is there wifi?", "It is £1.,Any wifi?")
    lexicon = LEXICON.replace("books,first", "books,second")
    edition = swedish(tmp_path, venue=settings.replace("desk", "gate"), answers=answers, lexicon=lexicon)
    assert (edition.answers[0].text, edition.answers[0].untranslated) == ("It is £1.", True)
    assert Example("Finns det wifi?", "wifi") in edition.examples
    assert (edition.lexicon[0].name, edition.lexicon[0].facts["floor"]) == ("Biblioteket", "second")
    assert "floor" in edition.lexicon[0].untranslated
    assert edition.settings.help_place == ""
    assert foyer("check", tmp_path) == 0
    assert "the kiosk does not say it" in capsys.readouterr().out


def test_fingerprints_that_cannot_be_read_stop_a_build(tmp_path):
    waiting(write(tmp_path))
    (tmp_path / "studio/translations.csv").write_text("language,translation\nsv,t1\n")
    with pytest.raises(FoyerError, match="or delete the file"):
        read_venue(tmp_path)


def test_a_table_that_cannot_be_read_loses_no_fingerprint(tmp_path):
    waiting(write(tmp_path))
    waiting(write(tmp_path, answers='id,"answer'))
    assert waiting(write(tmp_path, answers=ANSWERS.replace("It is free", "It is £1")))[0] == ("wifi", "answer", "old")


def test_check_lists_emergencies_and_notices_first_and_only_a_few(tmp_path, capsys):
    rows = "".join(f"a{n},Answer {n}.,Question {n}?,\n" for n in range(30))
    rows += "a1,Shut.,,2099-01-01\na2,Over.,,2001-01-01\nfoyer.fire,Meet outside.,,\n"
    write(tmp_path, answers=f"id,answer,questions,until\n{rows}", lexicon="", hours="")
    assert foyer("check", tmp_path) == 0
    lines = capsys.readouterr().out.partition("Swedish: ")[2].splitlines()
    assert lines[0] == "32 untranslated, and 0 older than the original."
    assert lines[1].endswith("row 34 (emergency): answer:sv is missing for `Meet outside.`")
    assert "row 32 (notice)" in lines[2]
    assert lines[6] == "  and 27 more, which --translations lists"


@pytest.mark.parametrize(
    ("languages", "xlsx"), [("en,ja,sv", False), ("en,ja,sv", True), ("sv,en", False), ("ja", False)]
)
def test_the_starter_is_wholly_translated(tmp_path, languages, xlsx):
    write_starter(tmp_path, languages=languages.split(","), xlsx=xlsx)
    reading = read_folder(tmp_path)
    assert report(tmp_path) == []
    for edition in (reading.venue, *reading.venue.editions):
        assert {one.id for one in own_answers(edition)} <= {one.id for one in edition.examples}
        assert not any(one.untranslated for one in (*edition.answers, *edition.lexicon))
    if languages.startswith("en"):
        states = {text.state for texts in review_translations(reading).values() for text in texts}
        assert states == {"done", "optional"}


def test_the_starters_english_is_the_same_beside_other_languages(tmp_path):
    write_starter(tmp_path / "plain", today=date(2027, 3, 1))
    write_starter(tmp_path / "more", today=date(2027, 3, 1), languages=["en", "sv", "de"])
    plain, more = read_venue(tmp_path / "plain"), read_venue(tmp_path / "more")
    for table in ("answers", "examples", "lexicon", "events", "points"):
        assert getattr(plain, table) == getattr(more, table)
    assert own_examples(more.editions[1]) == []
    assert "answer:de" in (tmp_path / "more/answers.csv").read_text(encoding="utf-8")


def test_new_refuses_a_language_that_it_cannot_write(tmp_path, capsys):
    with pytest.raises(FoyerError, match="not written in German"):
        write_starter(tmp_path / "venue", languages=["de"])
    assert foyer("new", tmp_path / "venue", "--languages", "en,jp") != 0
    assert "did you mean `ja`?" in capsys.readouterr().err
    assert foyer("new", tmp_path / "venue", "--languages", "de,en", "--blank") == 0
    assert read_folder(tmp_path / "venue").venue.settings.languages == ("de", "en")
