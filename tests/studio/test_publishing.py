from dataclasses import replace

from foyer.app.pipeline import Pipeline
from foyer.core.bundle import Bundle
from foyer_tools.servicing.keyring import Keyring
from foyer_tools.servicing.store import open_store
from foyer_tools.studio.changes import replay, reworded_ids, worth_replaying
from foyer_tools.studio.failing import failing_in
from foyer_tools.studio.history import read_history
from foyer_tools.studio.label_store import Label
from support.english import ENGLISH
from support.studio import collect
from support.waiting import wait_for


def test_each_kind_of_change_is_found(venue, starter_bundle):
    def answered(heard, answer, **slots):
        return {"heard": heard, "outcome": "answered", "answer": answer, "slots": slots}

    pipeline = Pipeline(Bundle(starter_bundle))
    new, wifi = pipeline.bundle.venue, pipeline.visit().answer_text("What's the Wi-Fi password?").id
    old = replace(new, answers=[replace(row, text="Ask.") if row.id == wifi else row for row in new.answers])
    collect(
        [
            answered("Where is the library?", "where", place="Library"),
            answered("Where is the café?", "where", place="Library"),
            answered("Can I bring my dog?", "where"),
            answered("Who won the 1966 cup final?", "where"),
            answered("What's the Wi-Fi password?", wifi),
            "Where can I park?",
            {"heard": "Where can I smoke?", "reason": "misheard"},
        ]
    )
    with open_store(Keyring(), Keyring().find(None)) as store:
        questions = worth_replaying(read_history(store, ENGLISH).asked.values(), labelled=())
    changes = {
        asked.text: replay(asked, asked.text, pipeline, reworded_ids(old.answers, new.answers)) for asked in questions
    }
    assert {text: change and change.kind for text, change in changes.items()} == {
        "Where is the library?": None,
        "Where is the café?": "different",
        "Can I bring my dog?": "different",
        "Who won the 1966 cup final?": "lost",
        "What's the Wi-Fi password?": "reworded",
        "Where can I park?": "gained",
    }


def test_a_label_that_a_build_does_not_follow_is_found(starter_pipeline):
    labels = [
        Label("right", "where is the library", "answer", "where"),
        Label("small talk", "thank you", "answer", "where"),
        Label("answered", "where is the library", "off topic", ""),
    ]
    assert failing_in(starter_pipeline, labels, lambda: True).keys() == {"small talk", "answered"}


def test_a_failed_build_says_why(start, venue):
    studio = start()
    (venue / "answers.csv").write_text("id,answer,questions\nwifi,On {floor}.,wifi?\n")
    studio("build")
    wait_for(lambda: studio("progress")["state"] == "failed")
    assert "answers.csv, row 2" in studio("progress")["lines"][0]
    assert studio("standing")["bundle"] is None
