"""Lists what is worth rendering as speech at build time, the most useful first."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from datetime import date, datetime
from itertools import chain, islice, zip_longest

from foyer.answering.answerer import Answerer
from foyer.answering.dialogue import could_ask, did_you_mean
from foyer.answering.lookups.periods import resolve
from foyer.answering.lookups.results import Found
from foyer.answering.lookups.routes import When
from foyer.answering.staff import staff_called, where_help_is
from foyer.core.templates import SLOT_FORMS, TIMED_FORMS, placeholders, without
from foyer.core.venue import Venue
from foyer.language.days import DayExpression
from foyer.language.language import Language
from foyer.language.statements import Statement
from foyer.understanding.question import Question, WayAsked
from foyer.understanding.reader import Reader

# Beyond the fixed answers and the stock sentences. At 0.15 s each, these take about half a minute to render.
MOST_EXTRA_SENTENCES = 220
MOST_ENTRIES_FOR_EACH_ANSWER = 40
MOST_DEPARTURE_SENTENCES = 20
MOST_ROUTE_SENTENCES, MOST_KIOSKS_WITH_ROUTES, MOST_ROUTES_FROM_A_KIOSK = 60, 8, 200
_COMMON_DAYS = (
    *(DayExpression("from-today"), DayExpression("from-today", count=1), DayExpression("from-today", part="night")),
    *(DayExpression("weekend"), DayExpression("week"), DayExpression("week", which="next")),
)


def fixed_texts(venue: Venue, language: Language) -> list[str]:
    """Every fixed answer and stock sentence whole, then a capped number of single sentences. All are in spoken form."""
    answerer, split = Answerer(Reader(venue, language), date.today()), language.speech.sentences
    templates = [text for row in venue.answers for text in (row.text, row.child_text) if text]
    fixed = (_filled(answerer, text, Question("")) for text in templates if _is_fixed(text))
    staff = map(language.wording.say, [where_help_is(venue.settings), *staff_called(venue.settings, True, "")])
    unsaid = ["next", *["routes"] * (not venue.paths), *["departures"] * (not venue.feeds)]
    whole = dict.fromkeys(
        filter(None, map(answerer.spoken_form, chain(fixed, staff, language.wording.stock_sentences(unsaid))))
    )
    known = {sentence for text in whole for sentence in split(text)}
    likely = chain(
        map(language.wording.say, _venue_hours(answerer)),
        _in_turn(_expansions(answerer, _without_route(text, venue)) for text in templates if not _is_fixed(text)),
        map(language.wording.say, chain(_places_open_or_closed(answerer), _asking_back(answerer))),
    )
    extra = list(islice(_new_sentences(map(answerer.spoken_form, likely), split, known), MOST_EXTRA_SENTENCES))
    steps = Counter(sentence for text in _routes(answerer) for sentence in split(answerer.spoken_form(text)))
    commonest = (sentence for sentence, _ in steps.most_common() if sentence not in known)
    leaving = answerer.tables.departures.usual_statements() if answerer.tables.departures else ()
    openings = _new_sentences((answerer.spoken_form(language.wording.say(one)) for one in leaving), split, known)
    return [*whole, *extra, *islice(commonest, MOST_ROUTE_SENTENCES), *islice(openings, MOST_DEPARTURE_SENTENCES)]


def _routes(answerer: Answerer) -> Iterator[str]:
    """From each kiosk, with steps and without. Routes share most of their sentences."""
    if (routes := answerer.tables.routes) is None:
        return
    today, venue = date.today(), answerer.venue
    for routes.kiosk in venue.kiosks[:MOST_KIOSKS_WITH_ROUTES]:
        for entry in islice(filter(routes.leads_to, venue.lexicon), MOST_ROUTES_FROM_A_KIOSK):
            for step_free in (False, True):
                if isinstance(
                    way := routes.look_up(entry, WayAsked(step_free=step_free), When(today, today, today)), Found
                ):
                    yield answerer.wording.say(*way.filling.sentences)


def _new_sentences(texts: Iterable[str], split: Callable[[str], list[str]], known: set[str]) -> Iterator[str]:
    """First sentences go first, since the kiosk renders the later ones while it speaks."""
    later: list[str] = []

    def firsts() -> Iterator[str]:
        for sentences in map(split, texts):
            later.extend(sentences[1:])
            yield from sentences[:1]

    for sentence in chain(firsts(), later):
        if sentence not in known:
            known.add(sentence)
            yield sentence


def _is_fixed(template: str) -> bool:
    wanted = placeholders(template)
    return not any(found.form in SLOT_FORMS | TIMED_FORMS or found.is_chosen_by_visitor for found in wanted)


def _without_route(template: str, venue: Venue) -> str:
    return without(template, (found for found in placeholders(template) if found.is_route and venue.paths))


def _filled(answerer: Answerer, template: str, question: Question) -> str:
    return answerer.filler.text_of(answerer.filler.fill(template, question, None))


def _expansions(answerer: Answerer, template: str) -> Iterator[str]:
    """Its "Which room?", then the answer for each entry or value; never for each pair of them."""
    wanted, directory = placeholders(template), answerer.tables.directory
    kinds = {found.kind for found in wanted if found.form in SLOT_FORMS}
    lists = [(found.kind, found.fact) for found in wanted if found.is_chosen_by_visitor]
    if kinds or lists:
        yield _filled(answerer, template, Question(""))
    if len(kinds) + len(lists) != 1 or any(found.form in TIMED_FORMS for found in wanted):
        return
    if lists:
        questions = (Question("", values={lists[0]: group}) for group in directory.groups(*lists[0]).values())
    else:
        (kind,) = kinds
        questions = (Question("", slots={kind: entry}) for entry in directory.of_kind(kind))
    for question in islice(questions, MOST_ENTRIES_FOR_EACH_ANSWER):
        yield _filled(answerer, template, question)


def _venue_hours(answerer: Answerer) -> Iterator[Statement]:
    now = datetime.now()
    for period in (resolve(day, now.date()) for day in _COMMON_DAYS if answerer.venue.events):
        yield from answerer.tables.programme.openings(period, now) if period else ()
    if opening := answerer.tables.opening_hours(None):
        yield from opening.usual_statements()


def _places_open_or_closed(answerer: Answerer) -> Iterator[Statement]:
    for name in dict.fromkeys(row.place for row in answerer.venue.hours if row.place):
        entry = answerer.tables.directory.named(name)
        if entry and (opening := answerer.tables.opening_hours(entry)):
            yield from islice(opening.usual_statements(), 2)


def _asking_back(answerer: Answerer) -> Iterator[Statement]:
    for answer_id in answerer.own_ids:
        if example := answerer.examples.like(answer_id, {}):
            yield from did_you_mean([example.text])
    for answer_id in answerer.own_ids:
        if question := answerer.examples.plainest(answer_id):
            yield from could_ask([question])


def _in_turn(sources: Iterable[Iterator[str]]) -> Iterator[str]:
    """One from each by turns, so that a kind with many entries does not use up the cap."""
    return filter(None, chain.from_iterable(zip_longest(*sources)))
