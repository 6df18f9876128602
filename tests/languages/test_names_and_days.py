"""What a language's optional keys do for names, days and the end of a question."""

from datetime import date

import pytest

from foyer.answering.lookups.periods import resolve
from foyer.core.venue import Answer, Entry, Event, Line, Settings, Venue
from foyer.language.loading import load
from foyer.understanding.directory import Directory
from foyer.understanding.reader import Reader
from foyer.understanding.stop_names import StopNames
from foyer.understanding.way_reader import WayReader
from support.conversation import moment

NAMES = {
    "fr": [
        "Gare",
        "Pharmacie",
        "Piscine",
        "Accueil",
        "Salle d'exposition",
        "Salle des œuvres",
        "Coeur",
        "Anse",
    ],
    "es": ["Farmacia", "Cafetería", "Estación", "Aseos oeste", "Aseos este"],
    "de": ["Bürgerbüro", "Büro für Grünflächen", "Maßschneiderei", "Toilette West", "Toilette Ost", "Bahnhof Apotheke"],
    "en": ["Station"],
}


def reader_of(code, **tables):
    tables.setdefault("lexicon", tuple(Entry("place", name) for name in NAMES.get(code, ())))
    tables.setdefault("answers", ())
    return Reader(Venue(Settings(languages=(code,)), examples=(), **tables), load(code))


@pytest.mark.parametrize(
    ("code", "said", "unknown"),
    [
        ("fr", "Où est la gare routière ?", "gare routière"),
        ("fr", "La gare routière est loin ?", "gare routière"),
        ("fr", "Je cherche la pharmacie de garde, s'il vous plaît", "pharmacie de garde"),
        ("fr", "Où est la pharmacie d'urgence ?", "pharmacie d'urgence"),
        ("fr", "Où est la gare la plus proche ?", None),
        ("fr", "Où est la piscine municipale ?", None),
        ("fr", "La piscine ouvre demain ?", None),
        ("fr", "La piscine autorise-t-elle les chiens ?", None),
        ("fr", "Quand ferme la piscine normalement ?", None),
        ("fr", "Je cherche la gare. Aidez-moi", None),
        ("es", "¿Dónde está la farmacia de guardia?", "farmacia de guardia"),
        ("es", "¿Cómo llego a la estación marítima andando?", "estacion maritima"),
        ("es", "¿La cafetería prepara bocadillos?", None),
        ("es", "¿Hay una farmacia cercana?", None),
        ("es", "¿Abre la farmacia de noche?", None),
        ("es", "¿Abre la cafetería los domingos?", None),
        ("en", "Where is the station entrance?", None),
    ],
)
def test_a_word_after_a_name_may_make_it_another_thing(code, said, unknown):
    reading = reader_of(code).read(said)
    assert reading.names
    assert [name.written for name in reading.unknown_names] == [unknown] * bool(unknown)
    assert all(name.qualifiers for name in reading.unknown_names)


@pytest.mark.parametrize(
    ("code", "said", "name"),
    [
        ("de", "wo ist das buergerbuero", "Bürgerbüro"),
        ("de", "zum buero fuer gruenflaechen", "Büro für Grünflächen"),
        ("de", "wo ist die massschneiderei", "Maßschneiderei"),
        ("fr", "ou est laccueil", "Accueil"),
        ("fr", "la salle d exposition", "Salle d'exposition"),
        ("fr", "les salles dexposition", "Salle d'exposition"),
        ("fr", "la salle des oeuvres", "Salle des œuvres"),
        ("fr", "le cœur", "Coeur"),
        ("fr", "un cours de danse", None),
    ],
)
def test_a_name_is_found_as_it_is_typed(code, said, name):
    assert [found.entries[0].name for found in reader_of(code).read(said).names] == [name] * bool(name)


@pytest.mark.parametrize(
    ("code", "said", "goals"),
    [
        ("de", "Wo ist das nächste Klo?", ["Toilette West", "Toilette Ost"]),
        ("de", "Wo ist die nächste Toilette?", ["Toilette West", "Toilette Ost"]),
        ("es", "¿Dónde está el aseo más cercano?", ["Aseos oeste", "Aseos este"]),
        ("es", "¿Dónde están los aseos oeste?", ["Aseos oeste"]),
    ],
)
def test_a_names_main_word_may_come_first(code, said, goals):
    reader = reader_of(code)
    way = WayReader(reader.venue, reader.directory, reader.language).read(reader.read(said))
    assert [goal.name for goal in way.goals] == goals
    assert way.any_will_do


def test_swedish_definite_forms_find_events_values_and_stops():
    events = (Event("Yoga", moment("2027-03-09T18:00")),)
    lexicon = (Entry("place", "A", facts={"typ": "trappa"}),)
    reader = reader_of("sv", answers=(Answer("events", "{events}"),), events=events, lexicon=lexicon)
    assert reader.read("När börjar yogan?").events.titles == {"Yoga"}
    assert [value.group.value for value in reader.read("Var är trappan?").values] == ["trappa"]
    cues = reader.language.departures
    stops = StopNames([Line("1", "Torg", ("Torg",))], (), cues)
    assert stops.destination(cues.name_key("torget"), "torget").lines
    stem = reader.language.text.stem
    assert (stem("paketet"), stem("rummet"), stem("planet")) == (stem("paket"), stem("rum"), stem("plan"))


@pytest.mark.parametrize("mark", ";；、")
def test_a_japanese_fact_may_list_its_values(mark):
    entry = Entry("shop", "さくら", facts={"type": f"薬局{mark}売店"})
    assert Directory([entry], load("ja")).having("shop", "type", "売店") == [entry]


@pytest.mark.parametrize(
    ("said", "ending"), [("Wo ist das?", "may-go-on"), ("Wo ist das", "unfinished"), ("Ich will zum.", "unfinished")]
)
def test_an_article_that_is_a_pronoun_too_may_end_a_question(said, ending):
    assert load("de").cues.ending(said) == ending


@pytest.mark.parametrize(
    ("tag", "said", "hours"),
    [("es", "esta tarde", (13, 21)), ("es", "el lunes por la tarde", (13, 21)), ("en-GB", "this afternoon", (12, 18))],
)
def test_a_part_of_the_day_has_its_languages_hours(tag, said, hours):
    language = load(tag)
    assert resolve(language.days.find(language.text.words(said)).expression, date(2027, 3, 6)).hours == hours


def test_a_region_has_its_languages_dates():
    assert load("es-AR").calendar.date(date(2027, 3, 6), weekday=True, year=False) == "sábado 6 de marzo"
    assert [load(tag).calendar.month_first for tag in ("sv", "sv-FI", "ja", "en-US")] == [False, False, True, True]
