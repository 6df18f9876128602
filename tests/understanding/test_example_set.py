import pytest

from foyer.core.venue import Answer, Entry, Example, Feed, Line, Settings, Venue
from foyer_models.examples.example_set import ExampleSet
from foyer_models.recognisers.language_model import STOP, sphinx_sentences, venue_phrases
from support.english import ENGLISH

PLACES = tuple(Entry("place", name) for name in ("Café", "Gym", "Sauna"))


def example_set(*rows, lexicon=PLACES):
    answers = tuple(Answer(answer_id, text) for answer_id, text, _ in rows)
    examples = tuple(Example(question, answer_id) for answer_id, _, questions in rows for question in questions)
    return ExampleSet(Venue(Settings(), answers, examples, lexicon), ENGLISH)


def only(taught):
    return {profile.id: set(profile.only.get("place", ())) for profile in taught.profiles}


def test_a_name_in_an_example_teaches_every_entry_of_its_kind():
    taught = example_set(("buggies", "Buggies can go everywhere.", ["Can I take a buggy into the café?"]))
    assert only(taught) == {"buggies": set()}
    assert taught.exact()["can i take a buggy into the {place}"] == 0


@pytest.mark.parametrize("other", ["Where is the gym?", "Gym, please"])
def test_unless_other_entries_lead_to_other_answers(other):
    taught = example_set(("a", "Upstairs.", ["Where is the café?"]), ("b", "Downstairs.", [other]))
    assert only(taught) == {"a": {"Café"}, "b": {"Gym"}}
    assert "where is the {place}" not in taught.exact()


def test_or_the_answer_is_plainly_about_that_one():
    taught = example_set(("closes", "The café closes at five.", ["When does the café close?", "Café hours"]))
    assert only(taught) == {"closes": {"Café"}}


@pytest.mark.parametrize("question", ["Is the {place} warm?", "Is the {Place} warm?"])
def test_a_kind_in_braces_says_so_outright(question):
    taught = example_set(("warm", "The café is, and so is everywhere else.", [question, "Is the café cold?"]))
    assert only(taught) == {"warm": set()}


def test_the_product_of_two_kinds_is_never_listed():
    lexicon = [Entry("exhibit", f"exhibit x{chr(97 + n % 26)}{chr(97 + n // 26)}") for n in range(400)]
    lexicon += [Entry("number", str(n)) for n in range(1500)]
    taught = example_set(("case", "Yes.", ["Is {exhibit} in case {number}?"]), lexicon=tuple(lexicon))
    assert len(venue_phrases(taught).runs) < 500
    assert len(sphinx_sentences(taught)) < 3 * len(lexicon) + 1000


def test_the_recognisers_expect_the_stops_of_a_timetable_with_and_without_the_word_station():
    line = Line("7", "Ynysybwl", ("Abercynon Station", "Ynysybwl"), vehicle="train")
    answers, examples = (Answer("next", "{departures}"),), (Example("What leaves next?", "next"),)
    taught = ExampleSet(Venue(Settings(), answers, examples, feeds=(Feed((line,), (), ()),)), ENGLISH)
    phrases = venue_phrases(taught)
    assert phrases.names[STOP] == ["abercynon ", "abercynon station ", "ynysybwl "]
    assert f"next train to {STOP} " in phrases.runs
    assert any("ynysybwl" in sentence for sentence in sphinx_sentences(taught))
