"""Holds each conversation of `conversations/`, at a venue in that language alone. `en.toml` explains the format."""

import tomllib
from datetime import date, datetime
from pathlib import Path

import pytest

from foyer.core.venue import (
    Answer,
    Entry,
    Event,
    Example,
    Feed,
    Kiosk,
    Line,
    Point,
    RunningDays,
    Settings,
    Times,
    Venue,
    WalkingPath,
)
from foyer.language.loading import language_of, shipped
from support.conversation import EVERY_DAY, SATURDAY_MORNING, Stages, Visitor, bundle_of, hours

FILES = sorted((Path(__file__).parent / "conversations").glob("*.toml"))
WRITTEN = {path.stem: tomllib.loads(path.read_text(encoding="utf-8")) for path in FILES}


def each(table, name):
    rows = ((code, row) for code, data in WRITTEN.items() for row in data.get(table, ()))
    return [pytest.param(code, row, id=f"{code}-{name(row)}") for code, row in rows]


def feed_of(rows):
    def seconds(clock):
        return int(clock[:2]) * 3600 + int(clock[3:]) * 60

    lines = (Line(row["route"], row["to"], (*row.get("calls", ()), row["to"]), vehicle="bus") for row in rows)
    times = (Times(number, 0, tuple(map(seconds, row["departs"].split()))) for number, row in enumerate(rows))
    return Feed(tuple(lines), (RunningDays(EVERY_DAY),), tuple(times))


def venue_of(code, data):
    def with_types(row, **types):
        return row | {name: made(row[name]) for name, made in types.items() if name in row}

    settings = Settings(name=data["name"], timezone="Europe/London", languages=(code,))
    inherited, moment, day = language_of(settings).builtin_answers(settings), datetime.fromisoformat, date.fromisoformat
    own = (Example(text, row["id"]) for row in data["answers"] for text in row["questions"])
    return Venue(
        settings,
        answers=(*(Answer(row["id"], row["text"]) for row in data["answers"]), *inherited),
        examples=(*own, *(example for examples in inherited.values() for example in examples)),
        lexicon=tuple(Entry(**with_types(row, also_called=tuple)) for row in data["lexicon"]),
        hours=tuple(
            hours(row.get("place"), tuple(row["days"]), row["times"], row.get("first"), row.get("last"))
            for row in data["hours"]
        ),
        events=tuple(Event(**with_types(row, starts=moment, ends=moment)) for row in data["events"]),
        kiosks=(Kiosk(data["kiosk"]),),
        points=tuple(Point(**with_types(row, spot=tuple)) for row in data["points"]),
        paths=tuple(WalkingPath(**with_types(row, closed_from=day, closed_until=day)) for row in data["paths"]),
        map_shapes={row["map"]: 1 for row in data["points"] if "map" in row},
        feeds=(feed_of(data["departures"]),),
    )


@pytest.fixture(scope="module")
def stages_of(tmp_path_factory):
    made = {}

    def stages(code):
        if code not in made:
            bundle = bundle_of(venue_of(code, WRITTEN[code]), tmp_path_factory.mktemp(code) / "bundle")
            made[code] = Stages(bundle, WRITTEN[code]["kiosk"])
        return made[code]

    return stages


def faults_of(turn, reply):
    found = {
        "id": reply.id or "",
        "outcome": reply.outcome,
        "reason": reply.reason,
        "slots": reply.slots,
        "route": list(reply.route.points) if reply.route else [],
        "step_free": reply.step_free,
    }
    assert turn.keys() <= {"say", "means", "offers", "has", "lacks", "spoken", "voice", *found}
    yield from (f"{name} is {value!r}" for name, value in found.items() if turn.get(name, value) != value)
    text = " ".join(reply.text.split())  # a no-break space counts as a plain one
    yield from (f"no {part!r}" for part in turn.get("has", ()) if " ".join(part.split()) not in text)
    yield from (f"has {part!r}" for part in turn.get("lacks", ()) if " ".join(part.split()) in text)
    yield from (f"no {part!r} in {reply.spoken!r}" for part in turn.get("spoken", ()) if part not in reply.spoken)


@pytest.mark.parametrize(("code", "visit"), each("visits", lambda visit: visit["name"]))
def test_a_visit(stages_of, code, visit):
    stages, wrong = stages_of(code), []
    visitor = Visitor(None, visit.get("at", SATURDAY_MORNING), stages=stages)
    for turn in visit["turns"]:
        offers = tuple(turn.get("offers", ()))
        means, verdict = (offers[0], "unsure") if offers else (turn.get("means"), None)
        reply = visitor.asks(turn["say"], means, verdict, choices=offers)
        faults, reading = list(faults_of(turn, reply)), stages.reader.read(turn["say"])
        if sorted(reading.signals.voice) != sorted(turn.get("voice", reading.signals.voice)):
            faults.append(f"voice is {sorted(reading.signals.voice)}")
        if faults:
            wrong.append(f"[{' '.join(reading.words)}] -> {reply.text} ({reply.reason}): {'; '.join(faults)}")
    assert not wrong, "\n".join(wrong)


@pytest.mark.parametrize(("code", "row"), each("spoken", lambda row: row["written"]))
def test_a_spoken_form(stages_of, code, row):
    assert stages_of(code).answerer.spoken_form(row["written"]) == row["said"]


def test_every_language_has_a_conversation():
    assert set(WRITTEN) == set(shipped())
