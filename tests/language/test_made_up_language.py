"""Any English that bypasses the language shows up here: as a Latin letter in a reply, or as a word that still works."""

import re
from dataclasses import replace

import pytest

from foyer.app.pipeline import Pipeline
from foyer.core.bundle import VENUE, Bundle
from foyer.core.venue import Answer, Entry, Feed, Kiosk, Line, Point, RunningDays, Times, WalkingPath, is_builtin
from foyer_models.examples.example_set import ExampleSet
from foyer_tools.building.documents import add_documents
from foyer_tools.building.sentences_to_render import fixed_texts
from foyer_tools.building.understanding import add_understanding
from foyer_tools.building.writer import write_bundle
from foyer_tools.tables.problems import Problems
from support.conversation import BATHS, BUILT, EVERY_DAY, Stages, Visitor, bundle_of, moment
from support.made_up_language import made_up, write_made_up_language

LATIN = re.compile("[A-Za-z]")
SUNDAY = "воскресенье"
DOCUMENT = "The river\n\nOtters came back to the river in 2019. They live under the old bridge."


@pytest.fixture(scope="module")
def language(tmp_path_factory):
    return write_made_up_language(tmp_path_factory.mktemp("language") / "zz")


def translated(language):
    """The baths. The names of kinds and facts are said aloud, so they are translated in placeholders too."""

    def template(text):
        return re.sub(r"(?i)place|shop|coffeeDrink|room|phone|floor|type", lambda word: made_up(word[0]), made_up(text))

    def text(written):
        return made_up(written.replace("é", "e").replace("è", "e"))

    inherited = language.builtin_answers(replace(BATHS.settings, agent_name=text("Pip")))
    answers = (row for row in BATHS.answers if not is_builtin(row.id))
    examples = (example for example in BATHS.examples if not is_builtin(example.id))
    return replace(
        BATHS,
        settings=replace(BATHS.settings, name="", agent_name=text("Pip"), classifier="overlap"),
        answers=(
            *(replace(row, text=template(row.text), child_text=text(row.child_text)) for row in answers),
            *inherited,
        ),
        examples=(
            *(replace(example, text=template(text(example.text))) for example in examples),
            *(example for examples in inherited.values() for example in examples),
        ),
        lexicon=tuple(
            replace(
                entry,
                kind=text(entry.kind),
                name=text(entry.name),
                also_called=tuple(map(text, entry.also_called)),
                facts={text(fact): text(value) for fact, value in entry.facts.items()},
            )
            for entry in BATHS.lexicon
        ),
        hours=tuple(replace(row, place=row.place and text(row.place)) for row in BATHS.hours),
        events=tuple(
            replace(event, title=text(event.title), place=text(event.place), description=text(event.description))
            for event in BATHS.events
        ),
    )


@pytest.fixture(scope="module")
def bundle(language, tmp_path_factory):
    folder, venue = tmp_path_factory.mktemp("made-up"), translated(language)
    (folder / "documents").mkdir()
    (folder / "documents" / f"{made_up('river')}.txt").write_text(made_up(DOCUMENT), encoding="utf-8")
    with write_bundle(folder / "bundle") as writer:
        writer.write_json(VENUE, venue)
        add_documents(folder, language.search, writer, Problems())
        add_understanding([ExampleSet(venue, language)], "overlap", writer)
    bundle = Bundle(folder / "bundle")
    bundle.manifest = replace(bundle.manifest, built=BUILT)
    return bundle


def visit(bundle, language, at="2027-03-06T10:30"):
    return Pipeline(bundle, lambda: moment(at), language=language).visit()


CONVERSATION = [
    ("Where is the sauna?", "where"),
    ("and the gym?", "where"),
    ("Are you open?", "open"),
    (f"what about {SUNDAY}?", "open"),
    ("and next week?", "open"),
    ("and over Easter?", "open"),
    ("When does the cafe close?", "open"),
    ("When does the sauna close?", None),
    ("What's on today?", "events"),
    ("and tonight?", "events"),
    ("what about this weekend?", "events"),
    ("what about yoga?", "events"),
    ("What is on the first floor?", None),
    ("ground", "floor"),
    ("What is the creche's phone number?", None),
    ("What time is it?", "time"),
    ("Where is the lift?", "lift"),
    ("what can I ask?", None),
    ("say that again", None),
    ("search for otters", None),
    ("search for volcanoes", None),
    ("my cat likes cheese", None),
    ("yes", None),
    ("goodbye", None),
]


@pytest.mark.parametrize("at", ["2027-03-06T10:30", "2027-08-30T23:00", None])
def test_a_whole_conversation_is_understood_and_has_no_english(bundle, language, at):
    visitor = visit(bundle, language, at)
    for question, answer_id in CONVERSATION:
        reply = visitor.answer_text(made_up(question))
        table = [reply.table.title, *reply.table.header, *map(" ".join, reply.table.rows)] if reply.table else []
        assert reply.id == answer_id, question
        assert reply.spoken and not LATIN.search(" ".join([reply.text, reply.spoken, *reply.suggestions, *table]))


def test_its_own_day_and_its_own_calendar_are_used(bundle, language):
    visitor = visit(bundle, language)
    visitor.answer_text(made_up("Are you open?"))
    assert SUNDAY in visitor.answer_text(made_up("and tomorrow?")).text


@pytest.mark.parametrize("question", ["yes", "no", "what about tomorrow?", "and when does it close?", "search for it"])
def test_english_cues_mean_nothing(bundle, language, question):
    reading = Pipeline(bundle, language=language).reader.read(question)
    assert (reading.signals, reading.day, reading.hours_aspects) == (type(reading.signals)(), None, frozenset())
    assert len(reading.unclaimed) == len(reading.words)


def test_the_build_renders_no_english(bundle, language):
    texts = fixed_texts(bundle.venue, language)
    assert len(texts) > 100
    assert not LATIN.search(" ".join(texts))


def test_routes_and_departures_have_no_english(language, tmp_path):
    def text(*names):
        return [made_up(name) for name in names]

    place, door, gym, shop, town, floor = text("place", "Door", "Gym", "Shop", "Town", "first")
    ways = replace(
        BATHS,
        answers=(Answer("way", f"{{{place}.route}}"), Answer("bus", "{departures}")),
        lexicon=(Entry(place, gym), Entry(place, shop)),
        kiosks=(Kiosk(door),),
        points=(
            Point(door, "a", (9, 9)),
            Point(shop, "a", (9, 50)),
            Point("1", "a", (50, 50)),
            Point(gym, floor=floor),
        ),
        paths=(WalkingPath(door, shop, metres=20), WalkingPath(shop, "1"), WalkingPath("1", gym, "stairs")),
        map_shapes={"a": 1},
        feeds=(Feed((Line("7", town, (town,)),), (RunningDays(EVERY_DAY),), (Times(0, 0, (40_000, 50_000)),)),),
    )
    stored = bundle_of(ways, tmp_path / "bundle")
    visitor = Visitor(stored, stages=Stages(stored, language=language))
    for question, answer_id in [
        ("When is the next bus to town?", "bus"),
        ("and after that?", "bus"),
        ("the last bus tomorrow", "bus"),
        ("next bus to the moon", None),
        ("How do I get from the shop to the gym?", "way"),
        ("Which way to the gym?", "way"),
        ("I have a wheelchair", None),
    ]:
        reply = visitor.asks(made_up(question))
        assert (reply.id, reply.reason == "low-score") == (answer_id, False), question
        assert not LATIN.search(" ".join([reply.text, *reply.next_questions, reply.route.title if reply.route else ""]))
