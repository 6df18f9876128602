"""Lists what is worth rendering as speech at build time, the most useful first."""

from collections.abc import Callable, Iterable, Iterator
from datetime import date
from itertools import chain, islice, zip_longest

from foyer.answering.knowledge import Knowledge
from foyer.answering.question import Question
from foyer.core.templates import SLOT_FORMS, TIMED_FORMS, placeholders
from foyer.core.venue import Answer, Venue
from foyer.english import event_wording, hours_wording, phrases
from foyer.english.spoken import SpokenForm, sentences
from foyer.understanding.words import words

# Beyond the fixed answers and the stock sentences. At 0.15 s each, these take about half a minute to render.
MOST_EXTRA_SENTENCES = 220
MOST_ENTRIES_FOR_EACH_ANSWER = 40

_STOCK = (*phrases.STOCK, *hours_wording.STOCK, *event_wording.STOCK)


def fixed_texts(venue: Venue) -> list[str]:
    """Every fixed answer and stock sentence whole, then a capped number of single sentences. All are in spoken form."""
    spoken = SpokenForm(venue.lexicon, venue.settings.date_order)
    knowledge = Knowledge(venue, date.today())
    templates = [text for row in venue.answers for text in _texts(row)]
    fixed = (_filled(knowledge, text, Question("")) for text in templates if _is_fixed(text))
    whole = dict.fromkeys(filter(None, map(spoken, chain(fixed, _STOCK))))

    known = {sentence for text in whole for sentence in sentences(text)}
    likely = chain(
        _venue_hours(knowledge),
        _in_turn(_expansions(knowledge, text) for text in templates if not _is_fixed(text)),
        _places_open_or_closed(knowledge),
        _asking_back(knowledge),
    )
    return [*whole, *islice(_new_sentences(likely, spoken, known), MOST_EXTRA_SENTENCES)]


def _new_sentences(texts: Iterable[str], spoken: Callable[[str], str], known: set[str]) -> Iterator[str]:
    """First sentences go first, since the kiosk renders the later ones while it speaks."""
    later: list[str] = []

    def firsts() -> Iterator[str]:
        for text in texts:
            split = sentences(spoken(text))
            later.extend(split[1:])
            yield from split[:1]

    for sentence in chain(firsts(), later):
        if sentence not in known:
            known.add(sentence)
            yield sentence


def _texts(row: Answer) -> list[str]:
    return [text for text in (row.text, row.child_text) if text]


def _is_fixed(template: str) -> bool:
    wanted = placeholders(template)
    return not any(found.form in SLOT_FORMS | TIMED_FORMS or found.is_chosen_by_visitor for found in wanted)


def _filled(knowledge: Knowledge, template: str, question: Question) -> str:
    return knowledge.filler.fill(template, question, None).text


def _expansions(knowledge: Knowledge, template: str) -> Iterator[str]:
    """Its "Which room?", then the answer for each entry or value; never for each pair of them."""
    wanted, directory = placeholders(template), knowledge.filler.directory
    kinds = {found.kind for found in wanted if found.form in SLOT_FORMS}
    lists = [found for found in wanted if found.is_chosen_by_visitor]
    if kinds or lists:
        yield _filled(knowledge, template, Question(""))
    if len(kinds) + len(lists) != 1 or any(found.form in TIMED_FORMS for found in wanted):
        return
    if lists:
        groups = directory.groups(lists[0].kind, lists[0].fact).values()
        questions = (Question("", tuple(words(group.value))) for group in groups)
    else:
        (kind,) = kinds
        questions = (Question("", slots={kind: entry}) for entry in directory.of_kind(kind))
    for question in islice(questions, MOST_ENTRIES_FOR_EACH_ANSWER):
        yield _filled(knowledge, template, question)


def _venue_hours(knowledge: Knowledge) -> Iterator[str]:
    if knowledge.venue.events:
        for when in event_wording.COMMON_PERIODS:
            yield from (event_wording.whats_on(when), event_wording.nothing_on(when))
    if opening := knowledge.filler.opening_hours(None):
        yield from opening.usual_sentences()


def _places_open_or_closed(knowledge: Knowledge) -> Iterator[str]:
    for name in dict.fromkeys(row.place for row in knowledge.venue.hours if row.place):
        entry = knowledge.filler.directory.named(name)
        if entry and (opening := knowledge.filler.opening_hours(entry)):
            yield from islice(opening.usual_sentences(), 2)


def _asking_back(knowledge: Knowledge) -> Iterator[str]:
    for answer_id in knowledge.own_ids:
        if sample := knowledge.samples.like(answer_id, {}):
            yield phrases.did_you_mean(sample.text)
    for answer_id in knowledge.own_ids:
        if question := knowledge.samples.suggestion(answer_id):
            yield phrases.you_could_ask([question])


def _in_turn(sources: Iterable[Iterator[str]]) -> Iterator[str]:
    """One from each by turns, so that a kind with many entries does not use up the cap."""
    return filter(None, chain.from_iterable(zip_longest(*sources)))
