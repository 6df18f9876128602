"""The questions about departures that one visitor's words stand for, going by what they last asked."""

from dataclasses import replace

from foyer.core.venue import Entry, Vehicle, is_builtin
from foyer.understanding.meaning import Meaning
from foyer.understanding.question import Question
from foyer.understanding.reader import Reader
from foyer.understanding.trip_reader import TripAsked, TripMention


class TripTalk:
    """It does nothing in a venue with no timetable."""

    def __init__(self, reader: Reader) -> None:
        self._requirements = reader.requirements
        self._language = reader.language
        self._trips = reader.trips
        self.told: range | None = None

    def asked(self, meaning: Meaning, last: Question | None, last_named: tuple[Entry, ...]) -> Question | None:
        """No example teaches a timetable's names, so words that ask nothing else are taken at face value."""
        ids = self._requirements.departure_ids
        if self._trips is None or not ids or meaning.reason == "misheard":
            return None
        said, is_own = self._trips.read(meaning.reading), meaning.verdict == "sure" and not is_builtin(meaning.id or "")
        if said.other_words or said.asked.other_matters:
            return None
        likeliest = [meaning.id, *(candidate.id for candidate in meaning.candidates), *ids]
        question = replace(Question.of(meaning), id=next(one for one in likeliest if one in ids))
        is_another = is_own and meaning.id not in ids
        if last and last.id in ids and self._carries_on(meaning, said, is_another):
            return self._amended(last, said)
        about_them = last is not None and self._is_about_transport(last.id) and said.points_back and said.timing
        if (said.to_there or about_them) and not said.asked.to and last_named:
            to = self._trips.destination(last_named[0])
            if to is None and said.to_there:
                return None
            said = replace(said, asked=replace(said.asked, to=to))
        if not self._is_served(said.asked, question.id) and (is_another or not said.timing):
            return None
        goes_there = bool(said.asked.to and said.asked.to.lines)
        if is_another:
            lacks_its_name = not self._requirements.of(meaning.id or "").kinds <= question.slots.keys()
            is_timed = said.timing and (said.names_transport or about_them) and meaning.confidence < 1
            wanted = is_timed or (goes_there and lacks_its_name)
        else:
            names_it = said.asked.vehicle or said.timing or said.asked.to
            is_bare = not meaning.reading.rest  # a name alone may be any question about that place
            is_a_route = bool(said.asked.route and said.asked.which)  # "the next 99", though there is none
            wanted = bool(said.names_transport and names_it) or is_a_route or about_them or (goes_there and not is_bare)
        return self._with(question, said) if wanted else None

    def completed(self, question: Question, meaning: Meaning) -> Question:
        """With all that the words say of departures, if its answer gives them."""
        if self._trips is None or question.id not in self._requirements.departure_ids:
            return question
        if not question.trip.is_read:
            said = self._trips.read(meaning.reading)
            question = self._amended(question, said) if question.trip != TripAsked() else self._with(question, said)
        trip = question.trip
        if trip.vehicle and trip.vehicle not in self._vehicles and self._is_served(trip, question.id):
            trip = replace(trip, vehicle=None)
        return replace(question, trip=replace(trip, is_read=False))

    def _carries_on(self, meaning: Meaning, said: TripMention, is_another: bool) -> bool:
        asked, reading = said.asked, meaning.reading
        if not (asked.route or asked.to or asked.stop or asked.which or asked.time or said.day or asked.how_long):
            return bool(asked.vehicle and reading.signals.carries_on and self._is_served(asked, ""))
        if asked.which in ("later", "earlier"):
            return True
        if is_another:
            is_fragment = not any(clause.asks for clause in reading.clauses) or not reading.unclaimed
            return (bool(asked.which or asked.time) and not said.names_transport) or (
                (reading.signals.carries_on or not reading.rest) and (is_fragment or bool(asked.route))
            )
        is_whole = said.names_transport and any(clause.asks for clause in reading.clauses)
        return reading.signals.carries_on or not is_whole

    def _amended(self, last: Question, said: TripMention) -> Question:
        old, new = last.trip, said.asked
        goes_anew = new.route or new.to or (new.vehicle and new.vehicle != old.vehicle)
        is_timed_anew = new.which or new.time
        only_next = new.which == "next" and not (goes_anew or new.time or said.day or new.stop)
        which = "later" if only_next and not last.day and old.which in (None, "next", "later") else new.which
        which = which if is_timed_anew else None if old.which in ("later", "earlier") else old.which
        trip = TripAsked(
            vehicle=new.vehicle or (None if new.route else old.vehicle),
            route=new.route if goes_anew else old.route,
            to=new.to if goes_anew else old.to,
            stop=new.stop or (old.stop if old.stop and old.stop.lines else None),
            which=which,
            count=new.count,
            time=new.time if is_timed_anew or (said.day and said.day.part) else old.time,
            how_long=new.how_long,
            other_matters=new.other_matters,
            told=self.told,
            is_read=True,
        )
        return replace(last, trip=trip, day=said.day or (None if which == "next" else last.day))

    def _with(self, question: Question, said: TripMention) -> Question:
        return replace(question, day=said.day, trip=replace(said.asked, is_read=True))

    def _is_served(self, asked: TripAsked, answer_id: str) -> bool:
        """An author whose examples say "train" of a timetable's trams is taken at their word."""
        return not self._vehicles.isdisjoint({asked.vehicle, None}) or asked.vehicle in {
            None,
            *self._vehicles_of(answer_id),
        }

    def _is_about_transport(self, answer_id: str) -> bool:
        return not self._vehicles.isdisjoint(self._vehicles_of(answer_id))

    def _vehicles_of(self, answer_id: str) -> set[Vehicle]:
        known, stem = self._requirements.vocabulary(answer_id), self._language.text.stem
        return {vehicle for word, vehicle in self._language.departures.vehicles.items() if stem(word) in known}

    @property
    def _vehicles(self) -> set[Vehicle | None]:
        return self._trips.vehicles if self._trips else set()
