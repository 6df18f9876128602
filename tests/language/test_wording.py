"""What holds for every language's wording."""

import re
import tomllib
from datetime import date, time
from pathlib import Path

import pytest

import foyer
import foyer_tools
from foyer.language.loading import LANGUAGES, load
from foyer.language.statements import Date, Listing, Statement
from foyer.language.wording import entries_of

SOURCE = [path for package in (foyer, foyer_tools) for path in Path(package.__file__).parent.rglob("*.py")]


def ids_in_the_code():
    for path in SOURCE:
        text = path.read_text(encoding="utf-8")
        yield from re.findall(r'Statement\(\s*"([\w.-]+)"', text)
        yield from (f"{path.stem}.{name}" for name in re.findall(r'_that\(\s*"([\w.-]+)"', text))


@pytest.mark.parametrize("path", sorted(LANGUAGES.glob("*/wording.toml")), ids=lambda path: path.parent.name)
def test_every_statement_that_the_code_makes_has_words(path):
    entries = dict(entries_of(tomllib.loads(path.read_text(encoding="utf-8"))))
    wanted = set(ids_in_the_code())
    assert len(wanted) > 50
    assert {id for id in wanted if id not in entries and f"{id}.other" not in entries} == set()


@pytest.mark.parametrize(
    ("tag", "written"),
    [
        ("en-GB", "Saturday 6 March 2027, 09:00 and 14:40"),
        ("en-US", "Saturday, March 6, 2027, 9 am, and 2:40 pm"),
    ],
)
def test_the_region_sets_dates_times_and_lists(tag, written):
    assert load(tag).wording.say(Listing([Date(date(2027, 3, 6), year=True), time(9), time(14, 40)])) == written


def test_a_count_chooses_its_plural():
    said = [load("en-GB").wording.say(Statement("period.next-weeks", count=count)) for count in (1, 2)]
    assert said == ["In the next week", "In the next 2 weeks"]


def test_a_value_is_never_read_as_a_gap():
    assert "{kind.__class__}" in load("en-GB").wording.say(Statement("dialogue.could-ask", question="{kind.__class__}"))
