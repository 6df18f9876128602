"""The studio follows the venue's files, its builds and its other pages."""

import os

import pytest

from foyer.core.errors import FoyerError
from foyer_tools.venue_reader import read_venue
from support.servicing import foyer
from support.studio import ANSWERS, LEXICON, as_if_built, collect, table
from support.waiting import wait_for

ONLINE, GARDEN = "Can I get on the web?", "Where is the garden?"


def rewrite(path, content):
    """With its old date, as a copied file has."""
    was = path.stat() if path.exists() else None
    path.write_text(content)
    os.utime(path, ns=(0, was.st_mtime_ns if was else 10**9))


@pytest.mark.parametrize(
    "change",
    [
        lambda venue: rewrite(venue / "documents/rules.txt", "No cats."),
        lambda venue: rewrite(venue / "documents/new.txt", "Hello."),
        lambda venue: (venue / "documents/rules.txt").unlink(),
        lambda venue: rewrite(venue / "media/plan.svg", "<svg/>"),
        lambda venue: rewrite(venue / "answers.csv", ANSWERS.replace("five", "nine")),
    ],
)
def test_any_change_to_what_a_build_reads_is_seen(start, venue, tmp_path, capsys, change, monkeypatch):
    monkeypatch.setattr("foyer_tools.studio.builds.QUIET_S", 3600)
    for home in ("documents", "media"):
        (venue / home).mkdir(exist_ok=True)
    (venue / "documents/rules.txt").write_text("No dogs.")
    (stick := tmp_path / "stick").mkdir()
    studio = start()
    assert not studio("standing")["bundle"]
    bundle = as_if_built(venue, tmp_path / "bundle")
    (venue / "documents/rules.txt").touch()
    (venue / "report.html").write_text("not read by a build")
    assert studio("standing")["current"]
    assert foyer("stick", "prepare", stick, "--bundle", bundle) == 0
    assert not capsys.readouterr().err

    change(venue)
    assert not studio("standing")["current"]
    with pytest.raises(FoyerError, match="nothing was written"):
        studio("write-stick", stick=str(stick))
    assert foyer("stick", "prepare", stick, "--bundle", bundle) == 0
    assert "has changed since" in capsys.readouterr().err


def test_a_broken_table_neither_loses_a_label_nor_lets_it_be_overridden(start, venue):
    collect([ONLINE, GARDEN])
    studio = start(2)
    studio.label(ONLINE, id="wifi")
    (venue / "answers.csv").write_text(ANSWERS.replace("answer,", "anser,", 1))
    view = studio("review")
    assert (view["paused"], view["groups"], view["labelled"]) == (True, [], 1)
    with pytest.raises(FoyerError, match="labelled already"):
        studio.label(ONLINE, "off topic")
    (venue / "answers.csv").write_text(ANSWERS)
    groups = wait_for(lambda: studio("review", first=studio.seen(ONLINE))["groups"], 300)
    assert [question["text"] for group in groups for question in group] == [GARDEN]


def test_undo_on_an_old_page_is_refused(start, venue):
    collect([ONLINE, GARDEN])
    studio = start(2)
    old = studio.label(ONLINE, id="wifi")
    studio("undo", step=1, as_of=old["as_of"])
    with_answer = studio.label(GARDEN, new={"answer": "It is behind the hall."})
    with pytest.raises(FoyerError, match="undone already"):
        studio("undo", step=1)
    studio.label(ONLINE, id=table(venue, "answers")[0]["id"])
    for view in (old, with_answer):
        with pytest.raises(FoyerError, match="out of date"):
            studio("undo", step=view["steps"][0]["step"], as_of=view["as_of"])
    assert (len(table(venue, "answers")), len(table(venue, "labels"))) == (1, 2)


def test_a_label_that_names_what_the_lexicon_lacks_is_listed_as_still_failing(start, venue):
    collect([GARDEN, "Which way to the shop?"])
    studio = start(2)
    studio.label("Which way to the shop?", id="where")
    (failing,) = studio.label(GARDEN, id="where")["failing"]
    assert (failing["question"], failing["cause"][:30]) == ("where is the garden", "The lexicon has no such place.")
    assert studio("report").count("taught since") == 1
    (venue / "lexicon.csv").write_text(LEXICON + "place,Garden,1\n")
    assert studio("review")["failing"] == []


def test_labels_follow_an_answer_whose_made_id_changes(start, venue):
    def write(*rows):
        (venue / "answers.csv").write_text("questions,answer\n" + "\n".join(rows))
        return {one.text: one.id for one in read_venue(venue).examples if one.from_visitor}

    tickets = "How much is a ticket?,Five pounds."
    write("Is ther wfi?,It is free.", tickets)
    collect([ONLINE, "What does it cost?"])
    studio = start(2)
    studio.label(ONLINE, id="is_ther_wfi")
    assert write(tickets, "Is there wifi?,It is free.") == {"can i get on the web": "is_there_wifi"}
    assert studio.label("What does it cost?", id="how_much_is_a_ticket")["labelled"] == 2
    assert write(tickets, "Is there wifi?,It costs a pound.")["can i get on the web"] == "is_there_wifi"
    assert "can i get on the web" not in write(tickets, "Is there hifi?,In the music room.")


def test_an_answer_is_edited_and_the_edit_undone_and_its_labels_stay(start, venue):
    def taught():
        read = read_venue(venue)
        texts = [row.text for row in read.answers if row.id == "any_lockers"]
        return texts, [one.text for one in read.examples if one.id == "any_lockers"]

    collect(["Is there a cloakroom?"])
    studio = start(1)
    studio.label("Is there a cloakroom?", new={"answer": "By the door.", "question": "Any lockers?"})
    before, view = taught(), studio("answers")
    edit = {"number": 0, "written": {"answer": "Upstairs.", "question": "Any lockers?\nWhere can I leave a bag?"}}
    with pytest.raises(FoyerError, match="no kind called"):
        studio("edit-answer", number=0, written={"answer": "On {floor}."}, as_of=view["as_of"])
    edited = studio("edit-answer", **edit, as_of=view["as_of"])
    assert taught() == (["Upstairs."], ["Any lockers?", "Where can I leave a bag?", "is there a cloakroom"])
    with pytest.raises(FoyerError, match="out of date"):
        studio("edit-answer", **edit, as_of=view["as_of"])
    (row,) = edited["written"]
    assert start(1)("undo-answer", step=int(row["step"]), as_of=edited["as_of"])["written"] == view["written"]
    assert taught() == before
    (venue / "answers.csv").write_text(ANSWERS + "any_lockers,None.,Lockers?\n")
    assert start(1)("answers")["written"][0]["overruled"]
