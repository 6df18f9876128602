import pytest

from foyer.core.heard import Heard, Hypothesis


@pytest.mark.parametrize(
    ("first", "behind_nats", "outcome"),
    [
        ("labory", 0.5, "answered"),
        ("labory", 1.4, "clarify"),
        ("Labory", 0.5, "clarify"),  # written as a name, which the venue may lack
        ("laboratory", 0.5, "clarify"),
    ],
)
def test_only_a_non_word_gives_way_to_a_close_name_without_asking(starter_pipeline, first, behind_nats, outcome):
    asking = "When does the {} close on Monday?".format
    hypotheses = Hypothesis(asking(first), -0.5), Hypothesis(asking("library"), -0.5 - behind_nats)
    assert starter_pipeline.visit().answer_heard(Heard("speech", hypotheses, 0.9)).outcome == outcome
