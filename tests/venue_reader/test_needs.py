"""What answers inherit from the library of needs, what is left unmet, and the rulings that overrule both."""

import pytest

from foyer.core.errors import FoyerError
from foyer.core.venue import Ruling
from foyer.language.loading import language_of
from foyer.understanding.reader import Reader
from foyer.understanding.understander import Understander
from foyer_tools.cli import main
from foyer_tools.commands.check import MOST_NEEDS_LISTED
from foyer_tools.evaluation.calibration import understanding_only
from foyer_tools.needs import review_needs
from foyer_tools.venue_reader import read_venue
from support.venues import report, write_venue

ANSWERS = """id,answer,questions
wifi,The wifi is free.,Is there wifi?
parking,Our car park is behind the building.,Where can I park?
desk,Please ask at the front desk.,Who can help me with something else?
where,The {place} is on floor {place.floor}.,Where is the {place}?
"""
LEXICON = "kind,name,floor\nplace,Shop,2\nplace,Toilets,1\n"
HOTEL = """checkout,Check-out is at 11.,What time is check-out?
checkin,Check-in is from 3.,What time is check-in?
room_service,Room service runs all night.,Do you have room service?
key,Reception will make a new room key.,I have lost my room key
"""
LIBRARY = """join,Anyone can join the library.,How do I join the library?
renew,Renew your books online.,How do I renew my books?
fines,There are no fines for overdue books.,What are the fines for overdue books?
reserve,Reserve a book in the catalogue.,How do I reserve a book?
"""


@pytest.fixture
def venue(tmp_path):
    def write(rulings="", studios=None, **files):
        usual = {"answers": ANSWERS, "lexicon": LEXICON, "needs": f"need,id\n{rulings}"}
        folder = write_venue(tmp_path / "venue", **usual | files)
        if studios:
            write_venue(folder / "studio", venue=None, answers=None, needs=f"need,id\n{studios}")
        return folder

    return write


@pytest.fixture
def review(venue):
    """The ids of the unmet needs, and of each answer's."""

    def review(*rulings, **files):
        found = review_needs(read_venue(venue(*rulings, **files)))
        inherited = {answer_id: [one.need.id for one in own] for answer_id, own in found.inherited.items()}
        return [need.id for need in found.unmet], inherited

    return review


def test_a_need_is_inherited_or_unmet_and_is_listed_once(review):
    unmet, inherited = review()
    assert inherited["parking"][0] == "parking_where"
    assert "toilets" in inherited["where"]
    assert "lost_property" in unmet
    assert set(inherited) <= {"wifi", "parking", "desk", "where"}
    assert all(len(set(own + unmet)) == len(own + unmet) for own in inherited.values())


def test_a_weak_match_is_listed_as_one(venue):
    found = review_needs(read_venue(venue(answers=ANSWERS + HOTEL + LIBRARY)))
    weakness = [[one.is_weak for one in own] for own in found.inherited.values()]
    assert any(map(any, weakness))
    assert all(own == sorted(own) for own in weakness)


def test_the_likeliest_unmet_needs_come_first_and_suit_the_sort_of_venue(venue):
    for more, sort, other in [(HOTEL, "hotel", "library"), (LIBRARY, "library", "hotel")]:
        unmet = review_needs(read_venue(venue(answers=ANSWERS + more))).unmet
        assert (sort,) in [need.places for need in unmet]
        assert (other,) not in [need.places for need in unmet]
        everywhere = [need.common for need in unmet if "all" in need.places]
        assert everywhere == sorted(everywhere)
        assert everywhere[0] < everywhere[-1]


def test_rulings_move_a_need_take_it_away_and_end_the_asking(review):
    before = review()[0]
    unmet, inherited = review("parking_where,desk\ntoilets,\nlost_property,\n")
    assert [answer_id for answer_id, own in inherited.items() if "parking_where" in own] == ["desk"]
    assert not any("toilets" in own for own in inherited.values())
    assert set(before) - set(unmet) == {"lost_property"}
    assert "toilets" not in unmet


def test_what_must_not_be_answered_is_not_asked_for(venue, review):
    first = review_needs(read_venue(venue())).unmet[0]
    assert first.id not in review(questions=f'question,id\n"{first.questions[0]}",\n')[0]


def test_a_ruling_changes_what_a_built_bundle_answers(venue, tmp_path):
    def answers(name, *rulings):
        bundle = understanding_only(read_venue(venue(*rulings)), tmp_path / name)
        reader = Reader(bundle.venue, language_of(bundle.venue.settings))
        questions = ("Is there a locker for my bag?", "Can I park on the street?", "Which way to the shop?")
        meanings = map(Understander(bundle, reader).understand_text, questions)
        return [meaning.id if meaning.verdict == "sure" else None for meaning in meanings]

    assert answers("inherited") == [None, "parking", "where"]
    assert answers("ruled", "parking_on_street,\nlockers,desk\ntoilets,desk\n") == ["desk", None, "where"]


def test_a_ruled_need_teaches_its_plainest_question_with_no_name_unless_that_is_an_example(venue):
    examples = read_venue(
        venue("parking_cost,desk\nparking_where,desk\nprice_of,desk\nlockers,\ntoilets,wifi")
    ).examples
    assert [(one.text, one.id) for one in examples if one.from_visitor] == [
        ("how much does parking cost", "desk"),
        ("is there a restroom on this floor", "wifi"),
    ]


def test_a_ruling_is_read_in_any_letter_case_and_with_spaces(venue):
    folder = venue("Parking Cost,WIFI\nlost_property,\n")
    assert read_venue(folder).rulings == (Ruling("parking_cost", "wifi"), Ruling("lost_property", None))
    assert report(folder) == []


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("parking_cots,wifi", "there is no need `parking_cots`, so this row is left out; did you mean `parking_cost`?"),
        ("zzzz,", "there is no need `zzzz`, so this row is left out; `foyer check --needs` lists them"),
        (",wifi", "need is empty, so this row is left out; `foyer check --needs` lists them"),
        ("parking_cost,parkng", "no answer has the id `parkng`, so this row is left out; did you mean `parking`?"),
    ],
)
def test_a_mistaken_ruling_is_left_out_with_a_warning(venue, row, cause):
    folder = venue(row)
    assert report(folder) == [f"warning: needs.csv, row 2: {cause}"]
    assert read_venue(folder).rulings == ()


@pytest.mark.parametrize(
    ("authors", "studios", "beaten"),
    [
        ("parking_cost,wifi\nparking_cost,desk\n", None, ["needs.csv, row 2"]),
        ("parking_cost,desk\n", "parking_cost,\n", ["studio/needs.csv, row 2"]),
        ("parking_cost,desk\n", "parking_cost,desk\n", []),
        ("", "parking_cost,gone\nparking_cost,wifi\nparking_cost,desk\n", []),
    ],
)
def test_the_later_ruling_wins_and_the_authors_wins_over_the_studios(venue, authors, studios, beaten):
    folder = venue(authors, studios)
    assert read_venue(folder).rulings == (Ruling("parking_cost", "desk"),)
    assert [line.split(": ")[1] for line in report(folder)] == beaten


def test_check_lists_the_likeliest_unmet_needs_and_with_needs_everything(venue, review, capsys):
    unmet, _ = review()
    assert main(["check", str(venue())]) == 0
    brief = capsys.readouterr().out
    assert [need for need in unmet if f"({need})" in brief] == unmet[:MOST_NEEDS_LISTED]
    assert f"and {len(unmet) - MOST_NEEDS_LISTED} more, which --needs lists" in brief
    assert "also given for" not in brief
    assert main(["check", "--needs", str(venue())]) == 0
    full = capsys.readouterr().out
    places = [full.index(f"({need})") for need in unmet]
    assert places == sorted(places)
    assert "parking is also given for:\n  Where can I park? (parking_where)\n" in full
    assert "  Where is the [name]? (directions_to)\n" in full
    assert "more, which" not in full


def test_check_passes_a_sound_venue_when_the_encoder_cannot_be_had(venue, monkeypatch, capsys):
    def unreachable(multilingual):
        raise FoyerError("there is no network")

    monkeypatch.setattr("foyer_tools.needs.general_embedder", unreachable)
    assert main(["check", str(venue())]) == 0
    note, verdict = capsys.readouterr().out.splitlines()
    assert note == "Visitors' common needs were not looked at: there is no network"
    assert "is ready to build" in verdict
