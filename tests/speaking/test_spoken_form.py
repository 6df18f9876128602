import re
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foyer.core.venue import Entry
from support.english import ENGLISH

say = ENGLISH.speech.spoken_form()

CASES = """
Henry VIII, 1509. Tickets $12.50. Ask Mrs Lee. | Henry the Eighth, fifteen oh nine. Tickets twelve dollars fifty. Ask Missus Lee.
The Café is on floor 2. | The cafe is on floor two.
A swim costs £4.50, or £2 for under-16s. | A swim costs four pounds fifty, or two pounds for under-sixteens.
Open 9:00-17:00 | Open nine in the morning to five in the afternoon
We close at 14:40. | We close at twenty to three in the afternoon.
09:00 to 14:40 | nine in the morning until twenty to three in the afternoon
10-11am | ten o'clock to eleven in the morning
between 2-4 p.m. Ask us. | between two o'clock and four in the afternoon. Ask us.
open 8.30 to 4.30 | open half past eight to half past four
12 noon - 1:15pm | noon to quarter past one in the afternoon
23:45, 00:30 or 22:07 | quarter to midnight, half past midnight or ten oh seven at night
7pm tonight | seven o'clock tonight
0900-1700 | nine in the morning to five in the afternoon
Studio 2 - 10am | Studio two, ten in the morning
Mon-Fri, Sat. & Sun. | Monday to Friday, Saturday and Sunday.
Ask Jan in the Sun Room | Ask Jan in the Sun Room
Saturday 6 March 2027 | Saturday the sixth of March twenty twenty-seven
Dec. 25 and Jan. 1. | December the twenty-fifth and January the first.
24-26 December | the twenty-fourth to the twenty-sixth of December
Mon 23rd – Fri 27th Oct | Monday the twenty-third to Friday the twenty-seventh of October
2027-03-06 | the sixth of March twenty twenty-seven
25/12/2027 | the twenty-fifth of December twenty twenty-seven
On 5 May 20 people came | On the fifth of May twenty people came
c. 1850, 1914-18, the 1960s | about eighteen fifty, nineteen fourteen to nineteen eighteen, the nineteen sixties
1234 books | one thousand two hundred and thirty-four books
£5-£10, 50p, £3/hour | five pounds to ten pounds, fifty pence, three pounds per hour
a £5 note, £1, £4.05, £0.20 | a five pound note, one pound, four pounds and five pence, twenty pence
€4,50, 20 EUR, $5M | four euros fifty, twenty euros, five million dollars
01632 960123 | zero one six three two, nine six zero, one two three
01632960124 | zero one six three two, nine six zero, one two four
+44 (0)20 7946 0958 | plus four four, two zero, seven nine four six, zero nine five eight
(555) 123-4567 ext. 204 | five five five, one two three, four five six seven extension two zero four
Call 999 or 112 | Call nine nine nine or one one two
Text HELP to 85258 | Text HELP to eight five two five eight
info@example.org | info at example dot org
See https://example.co.uk/whats-on?x=1. | See example dot co dot U K slash whats dash on.
221B Baker St., London NW1 6XE | two twenty-one B Baker Street, London N W one, six X E
Dr. Patel, 12 Elm Dr., Bury St Edmunds | Doctor Patel, twelve Elm Drive, Bury Saint Edmunds
rooms 101-105, Room 2.5, room G12 | rooms one oh one to one oh five, Room two point five, room G twelve
floor -1, the 3rd door, No. 5 | floor minus one, the third door, number five
The 25m pool is 1.8m deep | The twenty-five metre pool is one point eight metres deep
every 10-15 mins until late | every ten to fifteen minutes until late
29°C, 10%, 1 kg, 40 ft | twenty-nine degrees Celsius, ten percent, one kilogram, forty feet
1/2 mile, 2½ hours, 24/7, 18+ | half a mile, two and a half hours, twenty-four seven, eighteen plus
Elizabeth II's reign, World War I | Elizabeth the Second's reign, World War One
Tell Mary I am here. May I help? | Tell Mary I am here. May I help?
ID, e.g. a passport, etc. Thanks. | ID, for example a passport, et cetera. Thanks.
J. R. R. Tolkien and the T. rex | J R R Tolkien and the T rex
It is in Block B. The YMCA is too. | It is in Block B. The Y M C A is too.
**Press** the _red_ `button` | Press the red button
Say [[ hˈɛloʊ ]] hello 😀👍🏽 now | Say hello now
<b>See</b> [our site](http://example.org) &amp; ask | See our site and ask
"""  # noqa: E501


@pytest.mark.parametrize(("written", "spoken"), [line.split(" | ") for line in CASES.strip().splitlines()])
def test_reads_as_a_person_would(written, spoken):
    assert say(written) == spoken


@pytest.mark.parametrize("written", ["", " \n", "?!...", "--- *** ===", "🎉", "[[x]]", "<br>", "&", "£", "()", ":)"])
def test_nothing_to_say_is_empty(written):
    assert say(written) == ""


def test_lines_and_bullets_end_sentences_but_wrapped_lines_do_not():
    spoken = say("# Prices\r\n- Adults: £5\r\n- children go free\r\nTake the lift\r\nto floor 3")
    assert ENGLISH.speech.sentences(spoken) == [
        "Prices.",
        "Adults: five pounds.",
        "children go free.",
        "Take the lift to floor three",
    ]


@pytest.mark.parametrize(
    ("order", "spoken"),
    [("day-first", "the third of April"), ("month-first", "the fourth of March"), (None, "three, four,")],
)
def test_an_ambiguous_date_is_never_guessed(order, spoken):
    assert ENGLISH.speech.spoken_form((), order)("03/04/2027") == f"{spoken} twenty twenty-seven"


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("CHOLMONDELEY’s desk", "Chumley's desk"),
        ("the Cholmondeley  Hall", "the Great Hall"),
        ("Room 2, Room 2.5, Room 21", "the snug, Room two point five, Room twenty-one"),
        ("reading in Reading", "reading in Redding"),
        ("IT fixed it", "eye tea fixed it"),
        ("the creche", "the kresh"),
        ("info@cholmondeley.org", "info at cholmondeley dot org"),
    ],
)
def test_say_as_replaces_whole_names(written, spoken):
    names = {"Cholmondeley": "Chumley", "Cholmondeley Hall": "Great Hall", "Room 2": "the snug", "Reading": "Redding"}
    names |= {"IT": "eye tea", "Crèche": "[[x]] kresh"}
    assert (
        ENGLISH.speech.spoken_form(Entry("place", name, say_as=said) for name, said in names.items())(written) == spoken
    )


def test_every_minute_of_the_day_is_said_differently():
    spoken = {say(f"{hour % 12 or 12}:{minute:02}{'ap'[hour // 12]}m") for hour in range(24) for minute in range(60)}
    assert len(spoken) == 24 * 60


PIECES = "£ $ € 0 1 2 9 12 00 30 101 1509 2027 : . , - – / ( ) % ° + am pm m p st s x May Mar Sat St Dr room call II I"
fragments = st.lists(st.sampled_from([*PIECES.split(), " ", " ", " ", "\n", "[[", "]]", "@", "*", "½", "²", "'"]))


@settings(max_examples=600)
@given(st.one_of(st.text(), fragments.map("".join)))
def test_any_text_becomes_plain_words(written):
    spoken = say(written)
    assert re.fullmatch(r"(?:[^\W\d_]|[.,;:?!' -])*", spoken)
    assert spoken == "" or spoken[0].isalpha()


@given(st.from_regex(r"0[1-9][0-9]{2,3} ?[0-9]{6,7}", fullmatch=True))
def test_no_digit_of_a_phone_number_is_lost(number):
    names = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
    assert re.findall(r"\w+", say(number)) == [names[int(digit)] for digit in number if digit != " "]


@given(st.integers(2, 999_999), st.integers(10, 99))
def test_a_price_is_its_pounds_and_its_pence(pounds, pence):
    assert say(f"£{pounds:,}.{pence}") == f"{say(f'{pounds:,}')} pounds {say(str(pence))}"


def test_importing_it_loads_no_number_library_and_no_piper():
    check = "import sys, foyer.languages.en.speech.rules; assert not {'num2words', 'piper', 'numpy'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)
