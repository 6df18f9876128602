"""Times `Dialogue.respond` on made-up venues, from the starter's size up to the stated limits.

Understanding is left out: each question arrives as a ready meaning. Figures are CPU time.
"""

import tempfile
from collections.abc import Callable
from datetime import UTC, datetime, time, timedelta
from functools import partial
from pathlib import Path
from statistics import median
from time import process_time
from types import SimpleNamespace

from foyer.answering.answerer import Answerer
from foyer.answering.dialogue import Dialogue
from foyer.core.bundle import VENUE, Bundle
from foyer.core.reply import Candidate
from foyer.core.venue import Answer, Entry, Event, Example, Hours, Settings, Venue
from foyer.language.loading import load
from foyer.search.finder import PassageFinder
from foyer.understanding.meaning import Meaning
from foyer.understanding.reader import Reader
from foyer.understanding.reading import Reading
from foyer_tools.building.sentences_to_render import fixed_texts
from foyer_tools.building.writer import write_bundle

NOW = datetime(2027, 3, 6, 10, tzinfo=UTC)
SIZES = (50, 500, 5000)  # answers; each has 20 examples, 2 lexicon entries and 1 event
REPEATS = 50
LOOKED_UP = {
    "where": "The {room} is on floor {room.floor}.",
    "open": "{hours}",
    "events": "{events}",
    "floor": "There you'll find {list room by floor}.",
}


def name(number: int) -> str:
    return "".join("bdfgklmnpr"[int(digit)] + "a" for digit in f"{number:04}").title()


def made_up_venue(size: int) -> Venue:
    texts = LOOKED_UP | {f"a{n}": f"This is answer {n}. It costs £{n}.50." for n in range(size - len(LOOKED_UP))}
    rooms = [Entry("room", f"{name(n)} Room", facts={"floor": str(n % 9)}) for n in range(2 * size)]
    start = NOW.replace(tzinfo=None)
    return Venue(
        Settings(timezone="Europe/London"),
        tuple(Answer(answer_id, text, topic=f"t{len(text) % 15}") for answer_id, text in texts.items()),
        tuple(Example(f"Tell me of the {rooms[n].name} and {key}", key) for key in texts for n in range(20)),
        tuple(rooms),
        tuple(Hours(place, (0, 1, 2, 3, 4, 5), time(9), time(17)) for place in [None, *(r.name for r in rooms)]),
        tuple(Event(f"{name(n % 99)} class", start + timedelta(hours=2 * n), place=rooms[n].name) for n in range(size)),
    )


def questions(room: Entry) -> dict[str, tuple[str, Callable[[Reading], Meaning]]]:
    near = tuple(Candidate(answer_id, 0.3) for answer_id in ("where", "a1", "a2"))
    sure = partial(partial, Meaning, verdict="sure", reason="understood", candidates=near)
    return {
        "fixed": ("how much is it", sure(id="a1")),
        "fact": (f"where is the {room.name}", sure(id="where", slots={"room": room})),
        "hours": (f"is the {room.name} open on Sunday", sure(id="open", slots={"room": room})),
        "events": ("what's on tomorrow", sure(id="events")),
        "next event": (f"when is the next {name(45)} class", sure(id="events")),
        "list": ("what is on the second floor", sure(id="floor")),
        "ask back": (
            f"the {room.name} where",
            partial(Meaning, verdict="unsure", reason="low-score", id="where", slots={"room": room}),
        ),
        "decline": ("my cat likes cheese", partial(Meaning, verdict="unknown", reason="off-topic", candidates=near)),
    }


def milliseconds(work: Callable[[], object]) -> float:
    start = process_time()
    work()
    return (process_time() - start) * 1000


def measure(size: int, folder: Path) -> dict[str, float]:
    with write_bundle(folder) as writer:
        writer.write_json(VENUE, made_up_venue(size))
    bundle = Bundle(folder)
    venue, start = bundle.venue, process_time()
    reader = Reader(venue, language := load("en-GB"))
    answerer, finder = Answerer(reader, NOW.date()), PassageFinder(bundle, language)
    surroundings = SimpleNamespace(ring=lambda: False, keeps_words=lambda: True)
    reader.warm()
    answerer.warm()
    figures = {"start and warm": (process_time() - start) * 1000}

    def reply(text: str, meaning: Callable[[Reading], Meaning]) -> None:
        Dialogue(reader, meaning, answerer, finder, surroundings).respond(meaning(reader.read(text)), NOW)

    for label, question in questions(venue.lexicon[-1]).items():
        runs = (milliseconds(partial(reply, *question)) for _ in range(REPEATS))
        first, *rest = runs
        figures |= {f"{label}, first": first, label: median(rest)}
    figures["suggestions, first"] = milliseconds(partial(answerer.suggestions, NOW))
    figures["suggestions"] = milliseconds(partial(answerer.suggestions, NOW))
    figures["fixed_texts"] = milliseconds(partial(fixed_texts, venue, language))
    return figures


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        columns = [measure(size, Path(scratch, str(size))) for size in SIZES]
    print(f"{'ms, by number of answers':26}" + "".join(f"{size:>10}" for size in SIZES))
    for label in columns[0]:
        print(f"{label:26}" + "".join(f"{column[label]:10.2f}" for column in columns))


if __name__ == "__main__":
    main()
