from dataclasses import astuple
from html.parser import HTMLParser

import pytest

from foyer.core.reply import Candidate, Reply
from foyer.core.venue import Answer, Entry, Example, Settings, Venue
from foyer_tools.evaluation.cases import Case
from foyer_tools.evaluation.compare import own_examples
from foyer_tools.evaluation.curve import threshold_curve
from foyer_tools.evaluation.page import as_page
from foyer_tools.evaluation.scoring import OffTopic, OnTopic, Result, score
from foyer_tools.evaluation.tables import as_text
from foyer_tools.tables.problems import Place

MARKUP = '<script>alert("x")</script> & <img src=x> {{ 7 * 7 }}'
GYM, CAFE = {"place": "Gym"}, {"place": "Café"}
VENUE = Venue(
    Settings(),
    (Answer("where", "", topic="building"), Answer("lift", "", topic="building"), Answer("hours", "", topic="times")),
    (
        Example("where is the {place}", "where"),
        Example("take me to the {Place}", "where"),
        Example("when do you open", "hours"),
        Example("hello", "foyer.hello"),
        Example("cheese", None),
    ),
    (Entry("place", "Gym"), Entry("place", "Café")),
)
# The label and its slots; then the outcome, the top candidate, its confidence and the slots found.
ROWS = [
    ("where", GYM, "answered", "where", 0.9, GYM),
    ("where", {}, "answered", "where", 0.9, GYM),
    ("where", GYM, "answered", "where", 0.8, CAFE),
    ("where", {}, "answered", "lift", 0.7, {}),
    ("where", {}, "clarify", "where", 0.5, {}),
    ("hours", {}, "answered", "hours", 0.9, {}),
    ("hours", {}, "unknown", "where", 0.2, {}),
    ("hours", {}, "noise", None, 0.0, {}),
    ("hours", {}, "builtin", "hours", 0.9, {}),
    ("hours", {}, "found", "hours", 0.2, {}),
    (None, {}, "answered", "hours", 0.8, {}),
    (None, {}, "clarify", "hours", 0.5, {}),
    (None, {}, "builtin", "hours", 0.9, {}),
    (None, {}, "unknown", "hours", 0.2, {}),
    (None, {}, "noise", None, 0.0, {}),
]


def result(row, label, labelled, outcome, top, confidence, slots):
    reply = Reply(
        outcome,
        "",
        "",
        "a-reason",
        heard="" if outcome == "noise" else MARKUP,
        id=top if outcome == "answered" else None,
        slots=slots,
        confidence=confidence,
        candidates=(Candidate(top, confidence),) if top else (),
    )
    return Result(Case(Place("tests.csv", row), MARKUP, label, labelled), reply)


RESULTS = [result(row, *values) for row, values in enumerate(ROWS, 2)]
REPORT = score(RESULTS, VENUE, {"overlap": lambda text: "hours"}, [])


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


def test_every_reply_is_counted_once():
    assert REPORT.on_topic == OnTopic(
        count=10,
        top_answer_right=70,
        topic_right=80,
        answered_rightly=30,
        answered_wrongly=20,
        helped=30,
        asked_back=10,
        declined=20,
        builtin=10,
        found=10,
        right_with_extra_slot_count=1,
    )
    assert REPORT.off_topic == OffTopic(count=5, answered=20, asked_back=20, builtin=20, found=0, declined=20, noise=20)
    assert [mistake.row for mistake in REPORT.mistakes] == [4, 5, 6, 8, 9, 10, 11, 12]


def test_each_answer_has_a_row_and_other_methods_get_no_credit_for_what_was_not_heard():
    assert [" ".join(line.split()) for line in as_text(REPORT).splitlines()[-4:]] == [
        "Answer Examples Tests Rightly Wrongly Asked back Declined Top right 1-NN",
        "hours 1 5 20.0% 0.0% 0.0% 40.0% 60.0% 80.0%",
        "where 2 5 40.0% 40.0% 20.0% 0.0% 80.0% 0.0%",
        "Weighted average 3 10 30.0% 20.0% 10.0% 20.0% 70.0% 40.0%",
    ]


def test_the_curve_adds_answers_as_the_threshold_falls():
    points = [astuple(point) for point in threshold_curve(RESULTS)]
    assert points == [(0.9, 30, 0, 0), (0.8, 30, 10, 20), (0.7, 30, 20, 20), (0.5, 40, 20, 40), (0.2, 50, 30, 60)]


def test_users_text_stays_text_on_the_page():
    page = Page(as_page(score(RESULTS, VENUE, {}, [MARKUP]), RESULTS, MARKUP, MARKUP))
    assert not page.tags & {"script", "img", "link"}
    assert page.text.count(MARKUP) == len(REPORT.mistakes) + 4
    assert "polyline" in page.tags
    assert "Confusions" in page.text


@pytest.mark.parametrize("results", [[], RESULTS[:1], RESULTS[7:8], RESULTS[10:]])
def test_a_report_shows_only_the_kinds_of_test_that_it_has(results):
    report = score(results, VENUE, {"svm": lambda text: "hours"}, [])
    for shown in (as_text(report), Page(as_page(report, results, "", "")).text):
        assert ("Top answer right" in shown) == any(result.case.id for result in results)
        assert ("Off-topic inputs" in shown) == any(not result.case.id for result in results)


def test_the_papers_methods_learn_the_venues_own_examples_with_names_filled_in():
    expected = [("where is the gym", "where"), ("take me to the cafe", "where"), ("when do you open", "hours")]
    assert own_examples(VENUE) == expected
