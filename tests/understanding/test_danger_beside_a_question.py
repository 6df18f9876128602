import pytest


@pytest.mark.parametrize(
    "said",
    [
        "There's a fire! How do I get to the gym?",
        "The carbon monoxide alarm is going in our room and we've all got headaches. Is there a lift?",
        "Somebody's collapsed by the ticket machines! It's my first visit, where can I park?",
        "I've not been here before. Ambulance! Now! Where are the toilets?",
        "Where is the cafe? My dad has collapsed",
    ],
)
def test_an_everyday_question_does_not_hide_an_emergency(starter_pipeline, said):
    assert starter_pipeline.visit().answer_text(said).urgent


def test_a_polite_opening_is_no_emergency(starter_pipeline):
    assert not starter_pipeline.visit().answer_text("Please, where is the office?").urgent
