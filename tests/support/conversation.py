"""A small venue, and a visitor whose questions arrive already understood."""

from dataclasses import replace
from datetime import date, datetime, time
from zoneinfo import ZoneInfo

from foyer.answering.answerer import Answerer
from foyer.answering.dialogue import Dialogue
from foyer.core.bundle import VENUE, Bundle
from foyer.core.reply import Candidate
from foyer.core.venue import Answer, Entry, Event, Example, Hours, Kiosk, Settings, Venue
from foyer.language.loading import language_of
from foyer.search.finder import PassageFinder
from foyer.understanding.meaning import Meaning
from foyer.understanding.reader import Reader
from foyer_tools.building.writer import write_bundle
from support.english import ENGLISH

WEEKDAYS, EVERY_DAY = tuple(range(5)), tuple(range(7))
SATURDAY_MORNING = "2027-03-06T10:00"
BUILT = datetime.fromisoformat("2027-01-04T12:00Z")


def hours(place, days, times, first=None, last=None):
    opens, closes = (None, None) if times == "closed" else map(time.fromisoformat, times.split("-"))
    return Hours(place, days, opens, closes, first and date.fromisoformat(first), last and date.fromisoformat(last))


def event(title, starts, ends=None, **more):
    return Event(title, datetime.fromisoformat(starts), ends and datetime.fromisoformat(ends), **more)


def notice(answer_id, text, starts, expires, **more):
    return Answer(
        answer_id, text, starts=datetime.fromisoformat(starts), expires=datetime.fromisoformat(expires), **more
    )


_EXAMPLES = {
    "where": ["Where is the café?", "How do I get to the sauna?"],
    "phone": ["What is the {place}’s phone number?"],
    "open": ["Are you open?", "When does the café close?"],
    "events": ["What’s on today?"],
    "price": ["How much is a swim?"],
    "lift": ["Where is the lift?"],
    "slide": ["Is the slide working?"],
    "time": ["What time is it?"],
    "floor": ["What is on the first floor?"],
    "nearby": ["Is there a restaurant nearby?"],
    "mascot": ["Who is the mascot?"],
    "order": ["Can I have a latte?"],
}

BATHS = Venue(
    Settings(name="Riverside Baths", timezone="Europe/London"),
    answers=(
        Answer("where", "The {place} is in room {place.room}.", topic="building"),
        Answer("phone", "Ring the {Place} on {PLACE.Phone}.", topic="building"),
        Answer("open", "{hours}", topic="times"),
        Answer("events", "{events}", topic="times"),
        Answer("price", "A swim costs £4.50.", "It's two pounds for you!", "prices", "media/prices.png", "pleased"),
        Answer("lift", "The lift is by the stairs.", topic="building"),
        Answer("lift", "The lift is behind you.", topic="building", kiosk="North"),
        notice("lift", "The lift is broken.", "2027-03-10", "2027-03-13", topic="building"),
        notice("slide", "The slide is shut for repairs.", "2027-03-01", "2027-03-15", topic="pool"),
        Answer("time", "It's {time} on {date}. Enjoy your swim.", topic="times"),
        Answer("floor", "On floor {asked floor} you'll find {list place by floor}.", topic="building"),
        Answer("nearby", "Try {list shop by type}.", topic="town"),
        Answer("distance", "{shop} is near.", topic="town"),
        Answer("mascot", "", "That's Ollie the otter!"),
        Answer("order", "One {coffeeDrink}, coming up.", topic="café"),
        *ENGLISH.builtin_answers(Settings()),
    ),
    examples=(
        *(Example(text, answer_id) for answer_id, texts in _EXAMPLES.items() for text in texts),
        *(example for examples in ENGLISH.builtin_answers(Settings()).values() for example in examples),
    ),
    lexicon=(
        Entry("place", "Café", ("canteen",), facts={"room": "101", "floor": "1", "phone": "01632 960123"}),
        Entry("place", "Sauna", facts={"room": "12", "floor": "2", "phone": "01632960124"}),
        Entry("place", "Gym", facts={"room": "7", "floor": "2", "phone": "01632 960125"}),
        Entry("place", "Crèche", facts={"room": "3", "floor": "ground"}),
        Entry("place", "Bar", facts={"room": "1", "floor": "21"}),
        Entry("shop", "Luigi's", facts={"type": "restaurant; takeaway", "hours": "noon until late"}),
        Entry("shop", "Spice Garden", facts={"type": "Restaurant"}),
        Entry("shop", "Boots", facts={"type": "pharmacy"}),
        Entry("coffeeDrink", "latte"),
        Entry("coffeeDrink", "mocha"),
        Entry("size", "large"),
    ),
    hours=(
        hours(None, WEEKDAYS, "09:00-21:00"),
        hours(None, (5,), "09:00-14:40"),
        hours(None, EVERY_DAY, "10:00-18:00", "2027-08-01", "2027-08-31"),
        hours(None, EVERY_DAY, "closed", "2027-08-30", "2027-08-30"),
        hours("Café", WEEKDAYS, "09:00-12:30"),
        hours("Café", WEEKDAYS, "13:30-17:00"),
        hours("Bar", (4, 5), "20:00-02:00"),
    ),
    events=(
        event("Aqua fit", "2027-03-06T10:00", "2027-03-06T11:00", place="Gym"),
        event("Quiz night", "2027-03-06T20:00", "2027-03-06T22:00", place="Bar"),
        event("Gentle yoga", "2027-03-09T18:00", "2027-03-09T19:00", place="Gym", description="Bring a mat"),
        event("Gentle yoga", "2027-03-16T18:00", "2027-03-16T19:00", place="Gym"),
        event("Lifesaving", "2027-03-20T10:00", "2027-03-20T12:00", place="Gym"),
        event("Photo show", "2027-04-01", "2027-04-11", all_day=True),
        event("Christmas Fair", "2027-12-04T11:00"),
    ),
    kiosks=(Kiosk("North", {"floor": "ground"}), Kiosk("South", {"floor": "first"})),
)


def bundle_of(venue, folder):
    with write_bundle(folder) as writer:
        writer.write_json(VENUE, venue)
    bundle = Bundle(folder)
    bundle.manifest = replace(bundle.manifest, built=BUILT)
    return bundle


def moment(at):
    return at and datetime.fromisoformat(at).replace(tzinfo=ZoneInfo("Europe/London"))


class Stages:
    """All of a pipeline but its models."""

    def __init__(self, bundle, kiosk=None, language=None):
        language = language or language_of(bundle.venue.settings)
        self.reader = Reader(bundle.venue, language)
        self.answerer = Answerer(self.reader, bundle.manifest.built.date(), kiosk)
        self.finder = PassageFinder(bundle, language)
        self.ring, self.keeps_words = lambda: False, lambda: True

    def dialogue(self):
        """With no models, it understands nothing that it reads again."""
        return Dialogue(
            self.reader, lambda reading: Meaning(reading, "unknown", "low-score"), self.answerer, self.finder, self
        )


def answerer_of(bundle):
    return Stages(bundle).answerer


class Visitor:
    def __init__(self, bundle, at=SATURDAY_MORNING, kiosk=None, stages=None):
        stages = stages or Stages(bundle, kiosk)
        self._reader = stages.reader
        self._dialogue = stages.dialogue()
        self._now = moment(at)

    def asks(self, text, answer_id=None, verdict=None, *, reason=None, near=(), speaker=None, choices=()):
        """Sure when an id is given, and otherwise unknown."""
        verdict = verdict or ("sure" if answer_id else "unknown")
        reading = self._reader.read(text)
        slots = {found.entries[0].kind: found.entries[0] for found in reading.names}
        own = [answer_id] if answer_id and not answer_id.startswith("foyer.") else []
        candidates = tuple(Candidate(candidate, 0.5) for candidate in [*own, *near])
        reason = reason or ("understood" if verdict == "sure" else "low-score")
        meaning = Meaning(
            reading,
            verdict,
            reason,
            answer_id,
            0.5,
            candidates,
            slots=slots,
            speaker=speaker,
            related=(*own, *near),
            choices=choices,
        )
        return self._dialogue.respond(meaning, self._now)
