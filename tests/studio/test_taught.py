"""The tables under studio/, as the build reads them."""

from datetime import date

from foyer.answering.answerer import Answerer
from foyer.core.venue import Answer, Example
from foyer.understanding.reader import Reader
from foyer_tools.venue_reader import read_venue
from foyer_tools.venue_reader.taught import AnswerFinder
from support.english import ENGLISH
from support.venues import report, write_venue


def taught(folder, **tables):
    write_venue(folder, lexicon="kind,name\nplace,Toilets\n")
    (folder / "studio").mkdir()
    for name, content in tables.items():
        (folder / "studio" / f"{name}.csv").write_text(content, encoding="utf-8")
    return folder


def test_labels_answers_and_names_join_the_venue(tmp_path):
    labels = "question,verdict,id\nCan I park {place}?,answer,parking\nmy cat,off topic,\nblah,garbled,\n"
    names = "kind,name,also_called\nplace,Toilets,loo\n"
    venue = read_venue(taught(tmp_path, labels=labels, answers="id,answer\nparking,Behind the hall.\n", names=names))
    labelled = [example for example in venue.examples if example.from_visitor]
    assert labelled == [Example("can i park place", "parking", True), Example("my cat", None, True)]
    assert venue.lexicon[0].also_called == ("loo",)
    assert report(tmp_path) == []


def test_a_visitors_words_are_never_offered_or_asked_back(tmp_path):
    labels = "question,id\ncan i park my car,parking\nhow do i get online,wifi\n"
    folder = taught(tmp_path, labels=labels, answers="id,answer\nparking,Behind the hall.\n")
    answerer = Answerer(Reader(read_venue(folder), ENGLISH), date(2027, 1, 1))
    assert answerer.suggest(["parking", "wifi"], None, child=False) == ("Is there wifi?",)
    assert answerer.examples.like("parking", {}) is None
    assert answerer.examples.like("wifi", {}).text == "Is there wifi?"


def test_the_authors_tables_win_and_stale_rows_do_not_stop_a_build(tmp_path):
    labels = "question,id\nis there wifi,\nold question,gone\n"
    names = "kind,name,also_called\nplace,Gym,weights\n"
    venue = read_venue(taught(tmp_path, labels=labels, answers="id,answer\nWIFI,It costs.\n", names=names))
    assert [answer.text for answer in venue.answers if answer.id == "wifi"] == ["It is free."]
    assert Example("Is there wifi?", "wifi") in venue.examples
    assert not {"is there wifi", "old question"} & {example.text for example in venue.examples}
    assert [line.split(": ")[1] for line in report(tmp_path) if line.startswith("warning")] == [
        "studio/answers.csv, row 2",
        "studio/labels.csv, row 2",
        "studio/labels.csv, row 3",
        "studio/names.csv, row 2",
    ]


def test_a_misspelt_verdict_is_named(tmp_path):
    (line,) = report(taught(tmp_path, labels="question,verdict,id\nmy cat,of topic,\n"))
    assert line == "error: studio/labels.csv, row 2: `of topic` is not a verdict; did you mean `off topic`?"


def test_a_label_with_no_wording_follows_only_a_mended_typo():
    ids = ("is_there_wifi", "where_is_the_bar", "ward_b", "open_on_monday-7", "open_on_monday")
    finder = AnswerFinder(Answer(one, f"About {one}.") for one in ids)
    found = [finder.find(one) for one in ("is_ther_wifi", "where_is_the_car", "ward_a")]
    assert found == ["is_there_wifi", None, None]
    assert finder.find("open_on_monday", finder.wording("open_on_monday-7")) == "open_on_monday-7"  # rows were sorted
