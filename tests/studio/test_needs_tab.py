import pytest

from foyer.core.errors import FoyerError
from foyer.core.venue import Ruling
from foyer_tools.venue_reader import read_venue
from support.studio import ANSWERS, table
from support.venues import own_examples, report


def unmet(view):
    return [one["need"] for one in view["unmet"]]


def test_an_answer_settles_its_need_whatever_its_words_and_both_are_undone_together(start, venue):
    studio = start()
    before = studio("needs")
    first = before["unmet"][0]
    view = studio("answer-need", need=first["need"], written={"answer": "Ask Sam."})
    (ruling,) = view["rulings"]
    assert (first["question"], ruling["id"]) in own_examples(read_venue(venue))
    assert first["need"] not in unmet(view)
    assert ruling["wrote_answer"]
    with pytest.raises(FoyerError, match="out of date"):
        studio("undo-need", step=ruling["step"], as_of=before["as_of"])
    assert unmet(studio("undo-need", step=ruling["step"], as_of=view["as_of"])) == unmet(before)
    assert table(venue, "answers") == table(venue, "needs") == []


def test_undoing_a_second_ruling_brings_back_the_first_after_a_restart(start, venue):
    studio = start()
    studio("rule-need", need="parking_cost", id="Tickets")
    studio("rule-need", need="parking_cost")
    assert read_venue(venue).rulings == (Ruling("parking_cost", None),)
    studio = start()
    view = studio("needs")
    studio("undo-need", step=view["rulings"][0]["step"], as_of=view["as_of"])
    assert read_venue(venue).rulings == (Ruling("parking_cost", "tickets"),)


def test_a_ruling_follows_its_answer_to_a_new_id(start, venue):
    start()("rule-need", need="parking_cost", id="tickets")
    (venue / "answers.csv").write_text(ANSWERS.replace("tickets,", "prices,"))
    assert read_venue(venue).rulings == (Ruling("parking_cost", "prices"),)
    assert report(venue) == []


def test_a_ruling_that_would_not_count_is_refused(start, venue):
    (venue / "needs.csv").write_text("need,id\nParking cost,tickets\n")
    studio = start()
    assert [(one["in_workbook"], one["step"]) for one in studio("needs")["rulings"]] == [(True, None)]
    builtin = next(one["id"] for one in studio("choices")["answers"] if one["builtin"])
    for need, answer_id, cause in [
        ("parking_cost", "", "workbook"),
        ("=1+1", "", "no need"),
        ("lost_property", "gone", "own answers"),
        ("lost_property", builtin, "own answers"),
    ]:
        with pytest.raises(FoyerError, match=cause):
            studio("rule-need", need=need, id=answer_id)
    assert not (venue / "studio").exists()
