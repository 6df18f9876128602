"""The studio through its server, with the real encoder."""

import time

import pytest

from foyer.core.errors import FoyerError
from foyer_tools.studio.api import open_studio
from foyer_tools.venue_reader import read_venue
from support.studio import ANSWERS, Client, collect, table
from support.venues import report, write_venue
from support.waiting import wait_for

PARKING = ["Where can I park my car?", "where can i park my car", "Where can I park the car?", "Is there a car park?"]
WIFI = {"heard": "Do you have wifi?", "outcome": "answered", "answer": "wifi", "reason": "understood"}
NEW = {"answer": "Park behind the museum.", "question": "Is there parking?"}


def texts(view):
    return [[question["text"] for question in group] for group in view["groups"]]


def visitors_examples(venue):
    return {example.text: example.id for example in read_venue(venue).examples if example.from_visitor}


def test_gaps_come_first_in_groups_and_replies_to_the_kiosk_are_left_out(start):
    follow_up = {"heard": "and the shop?", "outcome": "answered", "reason": "follow-up"}
    collect([WIFI] * 20 + PARKING[:2] + ["yes please", follow_up, "Is there wifi?"])
    collect([PARKING[2], "Where can I park my car at the café?"], kiosk="Garden")
    view = start(27)("review")
    assert [(one["text"].lower()[:20], one["count"]) for one in view["groups"][0]] == [
        ("where can i park my ", 2),
        ("where can i park the", 1),
    ]
    assert texts(view)[1:] == [["Where can I park my car at the café?"], [WIFI["heard"]]]


def test_a_new_answer_is_suggested_at_once_and_the_workbook_is_untouched(start, venue):
    collect(PARKING)
    studio = start(4)
    assert "is_there_parking" not in str(studio("advise", text=PARKING[3]))
    studio.label(PARKING[0], new=NEW)
    advice = studio("advise", text=PARKING[3])
    assert (advice["suggestions"][0]["id"], advice["confident"]) == ("is_there_parking", True)
    assert visitors_examples(venue) == {"where can i park my car": "is_there_parking"}
    assert (venue / "answers.csv").read_text(encoding="utf-8") == ANSWERS
    assert report(venue) == []


def test_every_step_is_undone_even_after_a_restart(start, venue):
    collect([*PARKING, "where is the loo", "mumble"])
    before, studio = read_venue(venue), start(6)
    advice = studio("advise", text=PARKING[3])
    studio.label(PARKING[0], new=NEW)
    studio.label(PARKING[2], id="is_there_parking")
    studio("name", seen=studio.seen("where is the loo"), kind="place", name="Toilets", also_called="Loo")
    assert studio("advise", text="where is the loo")["slots"] == {"place": "Toilets"}
    studio.label("mumble", "garbled")
    studio = start(6)
    assert texts(studio("undo", step=4))[0] == ["mumble"]
    studio("undo", step=3)
    view = studio("undo", step=1)  # with the later label that leads to its answer
    assert (view["steps"], view["labelled"], read_venue(venue)) == ([], 0, before)
    scores = [one["score"] for one in studio("advise", text=PARKING[3])["suggestions"]]
    assert scores == pytest.approx([one["score"] for one in advice["suggestions"]], abs=1e-3)
    with pytest.raises(FoyerError, match="undone already"):
        studio("undo", step=1)


@pytest.mark.parametrize("said", ['=HYPERLINK("http://x.example");@SUM(1)', "-1+{place.floor}\t|#REF!", "caféŽ {time"])
def test_no_words_become_a_formula_a_placeholder_or_an_error(start, venue, said):
    collect([said])
    start(1).label(said, new={"answer": "+44 1632 960123 is the number.", "topic": "=help"})
    (label,), (answer,) = table(venue, "labels"), table(venue, "answers")
    assert label["question"].replace(" ", "").isalpha()
    assert not any(cell.startswith(("=", "+", "-", "@")) for cell in answer.values())
    assert report(venue) == []
    assert "+44 1632 960123 is the number." in [answer.text for answer in read_venue(venue).answers]


def test_only_words_that_teach_are_kept(start, venue):
    collect(["I am Jo Smith, can I get online?", "Jo Smith mumbles"])
    studio = start(2)
    studio.label("I am Jo Smith, can I get online?", id="wifi", corrected="Can I get online?")
    assert studio.label("Jo Smith mumbles", "noise")["unlabelled"] == 0
    assert "smith" not in str(table(venue, "labels")).lower()
    assert start(2)("review")["groups"] == []


def test_what_would_stop_a_build_is_refused_and_leaves_nothing(start, venue):
    collect(PARKING[:1])
    before, studio = read_venue(venue), start(1)
    for wrong, cause in [
        ({"new": {"answer": "It is on {floor}."}}, "no kind called `floor`"),
        ({"new": {"answer": "Yes.", "question": "is there WIFI"}}, "already an example of `wifi`"),
        ({"new": {"answer": " "}}, "empty"),
        ({"id": "nothing"}, "no answer has the id"),
        ({"id": "wifi", "corrected": "?"}, "needs some words"),
        ({"id": 5}, "400: Expected `str`"),
    ]:
        with pytest.raises(FoyerError, match=cause):
            studio.label(PARKING[0], **wrong)
    with pytest.raises(FoyerError, match="already means `Shop`"):
        studio("name", seen="", kind="place", name="Café", also_called="shop")
    assert read_venue(venue) == before


def test_tables_edited_in_a_spreadsheet_are_kept_and_broken_ones_are_not_overwritten(start, venue):
    collect(PARKING)
    studio, path = start(4), venue / "studio/labels.csv"
    studio.label(PARKING[0], "off topic")
    path.write_text("question;id;note\r\nis the café online;wifi;ask Sam\r\n", encoding="cp1252")
    studio.label(PARKING[2], "off topic")
    assert [row["note"] for row in table(venue, "labels")] == ["ask Sam", ""]
    assert visitors_examples(venue) == {"is the cafe online": "wifi", "where can i park the car": None}
    path.write_text(broken := 'question,id\n"unclosed,wifi\n')
    with pytest.raises(FoyerError, match=r"labels\.csv, row 2"):
        studio.label(PARKING[3], "off topic")
    assert path.read_text() == broken


def test_unlabelled_words_leave_an_open_studio_after_90_days(start, venue, tmp_path, monkeypatch):
    collect([{"heard": said, "days_ago": 89} for said in ("my secret question", PARKING[0])])
    studio, later = start(2), time.time() + 2 * 86400
    studio.label(PARKING[0], new=NEW)
    monkeypatch.setattr(time, "time", lambda: later)
    wait_for(lambda: studio("state", look=True) and not studio("review")["groups"])
    assert not [path for path in tmp_path.rglob("*") if path.is_file() and b"secret question" in path.read_bytes()]
    assert list(visitors_examples(venue)) == ["where can i park my car"]


def test_it_opens_on_a_broken_venue_with_no_key_and_follows_its_mending(tmp_path, monkeypatch):
    monkeypatch.setenv("FOYER_HOME", str(tmp_path / "laptop"))
    folder = write_venue(tmp_path / "venue", answers="id,anser\nwifi,Free.\n")
    with open_studio(folder) as server:
        studio = Client(server.url).settle(0)
        assert "set `name`" in studio("state")["key_trouble"]
        assert "did you mean `answer`" in str(studio("standing")["errors"])
        assert "No visits" in studio("report")
        write_venue(folder)
        wait_for(lambda: studio("state", look=True) and "'wifi'" in str(studio("ask", text="any wifi here?")))


def test_it_is_closed_to_other_origins_and_other_users(venue):
    with open_studio(venue) as server:
        studio = Client(server.url)
        own = {"Foyer_Secret": studio.secret}
        assert studio.request("/api/state", b"", **own)[0] == studio.request("/")[0] == 200
        for headers in (
            {},
            {"Foyer_Secret": "guess"},
            own | {"Origin": "http://site.example"},
            own | {"Host": f"site.example:{server.port}"},
            own | {"Sec_Fetch_Site": "same-site"},
        ):
            assert studio.request("/api/state", b"", **headers)[0] == 403
        assert studio.request("/api/state", **own)[0] == studio.request("/studio/../server.py")[0] == 404
        launched = Client(server.single_use_url())
        assert launched("enter") == studio.secret
        with pytest.raises(FoyerError, match="403"):
            launched("enter")


def test_a_small_venue_is_not_offered_a_built_in_answer_for_a_new_need(start):
    studio = start()
    for text in ("Do you have a defibrillator?", "Can I bring my dog?", "I have lost my umbrella", "My phone is dead"):
        advice = studio("advise", text=text)
        assert not (advice["confident"] and str(advice["suggestions"][0]["id"]).startswith("foyer.")), text
    assert not studio("advise", text="someone is hurt")["confident"]
    assert studio("advise", text="thank you so much")["confident"]
