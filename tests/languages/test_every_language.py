"""No language lacks what English has."""

import re
import tomllib
from string import Formatter

import pytest

from foyer.core.venue import Settings
from foyer.language.loading import load, shipped
from foyer.language.wording import entries_of

VARIANTS = {"venue", "one", "other"}
FORMS = {"time", "day", "dates", "weekdays", "month", "times"}  # beyond `plain`, each language has its own
pytestmark = pytest.mark.parametrize("code", shipped())


def entries(code, name):
    return dict(entries_of(tomllib.loads((load(code).folder / f"{name}.toml").read_text(encoding="utf-8"))))


def gaps(text):
    return {gap for _, gap, _, _ in Formatter().parse(text) if gap}


def test_it_has_every_sentence(code):
    own = entries(code, "wording")

    def has(id):
        table, _, last = id.rpartition(".")
        is_a_variant = last in VARIANTS or id.partition(".")[0] in FORMS
        return id in own or f"{id}.other" in own or (is_a_variant and (table in own or f"{table}.other" in own))

    wanted = (id for id in entries("en", "wording") if id.split(".")[0] not in FORMS or id.split(".")[1] == "plain")
    floors = [f"routes.{id.replace('floors', 'floor')}" for id in entries(code, "ways") if id.startswith("floors.")]
    wanted = [*(id for id in wanted if not id.startswith("routes.floor.")), *floors, "routes.floor.other"]
    assert [id for id in wanted if not has(id)] == []


def test_it_has_every_form_that_its_sentences_use(code):
    own = entries(code, "wording")
    forms = {id.split(".")[1] for id in own if id.split(".")[0] in FORMS}
    used = {
        word for text in own.values() for _, _, spec, _ in Formatter().parse(text) if spec for word in spec.split(",")
    }
    assert used - forms <= {"capital", "lower", "sentence", "no-mark", "no-stop", "heading"}


def test_it_has_every_built_in_answer(code):
    own, english = entries(code, "builtin"), entries("en", "builtin")
    assert own.keys() >= english.keys()
    assert all(own[id] == mood for id, mood in english.items() if id.endswith(".mood"))


def test_it_has_all_the_screens_words(code):
    own = entries(code, "screen")
    english = {id: text for id, text in entries("en", "screen").items() if not id.startswith("capitals.")}
    assert english.keys() - own.keys() == set()
    assert [id for id, text in english.items() if isinstance(text, str) and gaps(own[id]) - gaps(text)] == []


def test_every_part_loads_and_its_patterns_compile(code):
    language = load(code)
    remark = language.off_topic_remarks[0]
    words = language.text.words(remark)
    assert language.name and language.common_places and language.short_replies and language.screen
    assert language.builtin_answers(Settings()) and list(language.wording.stock_sentences())
    assert language.speech.phonemes(language.speech.spoken_form()(remark))
    assert language.days.calendar_words and language.search.sentences(remark) == [remark]
    assert not list(language.ways.wishes(words)) and language.departures.time(words) is None
    assert language.cues.signals(remark, words).agrees is None
    for name, tables in {"cues": ("patterns", "hours", "clauses"), "search": ("patterns",)}.items():
        for id, pattern in entries(code, name).items():
            if id.partition(".")[0] in tables:
                re.compile(pattern)
