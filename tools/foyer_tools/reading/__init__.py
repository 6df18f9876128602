"""Reads a venue's folder as its author saved it."""

import csv
import tomllib
from datetime import datetime, time, timedelta
from pathlib import Path

import msgspec

from foyer.english.builtin import builtin_answers
from foyer.errors import FoyerError
from foyer.venue import Answer, Entry, Event, Example, Hours, Kiosk, Settings, Venue

DAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]


def read_venue(folder: Path) -> Venue:
    def rows(name: str) -> list[dict[str, str]]:
        if not (folder / f"{name}.csv").is_file():
            return []
        with (folder / f"{name}.csv").open(encoding="utf-8-sig", newline="") as file:
            return [{key: value for key, value in row.items() if value} for row in csv.DictReader(file)]

    def moment(text: str | None) -> datetime | None:
        return datetime.fromisoformat(text) if text else None

    if not rows("answers"):
        raise FoyerError(f"{folder}: no answers.csv here; start a venue with `foyer new`")
    toml = folder / "venue.toml"
    values = tomllib.loads(toml.read_text(encoding="utf-8")) if toml.is_file() else {}
    settings = msgspec.convert(values, Settings)
    answers, examples, hours = [], [], []
    for row in rows("answers"):
        until, show = moment(row.get("until")), row.get("show")
        answers.append(
            Answer(
                row["id"],
                row.get("answer", ""),
                row.get("child_answer", ""),
                row.get("topic", ""),
                show and next(f"{home}/{show}" for home in ("media", "documents") if (folder / home / show).exists()),
                row.get("mood", "neutral"),  # type: ignore[arg-type]
                moment(row.get("from")),
                until and until + timedelta(days=1),
                row.get("kiosk"),
            )
        )
        examples += [Example(text, row["id"]) for text in row.get("questions", "").splitlines()]
    examples += [Example(row["question"], row.get("id")) for row in rows("questions")]
    own = {example.text.lower().strip("?!.") for example in examples}
    for answer, inherited in builtin_answers(settings.agent_name).items():
        answers.append(answer)
        examples += [example for example in inherited if example.text.lower().strip("?!.") not in own]
    lexicon = [
        Entry(
            row.pop("kind"),
            row.pop("name"),
            tuple(name.strip() for name in row.pop("also_called", "").split(";") if name.strip()),
            row.pop("say_as", ""),
            row,
        )
        for row in rows("lexicon")
    ]
    for row in rows("hours"):
        span = [DAYS.index(day[:3].lower()) for day in row.get("days", "mon-sun").split("-")]
        opens, closes = (time.fromisoformat(row[key]) if "closes" in row else None for key in ("opens", "closes"))
        first, last = moment(row.get("from")), moment(row.get("until"))
        days = tuple(range(span[0], span[-1] + 1))
        hours.append(Hours(row.get("place"), days, opens, closes, first and first.date(), last and last.date()))
    events = [
        Event(
            row["title"],
            datetime.fromisoformat(row["starts"]),
            moment(row.get("ends")),
            row.get("place", ""),
            row.get("description", ""),
            ":" not in row["starts"],
        )
        for row in rows("events")
    ]
    kiosks = [Kiosk(row.pop("name"), row) for row in rows("kiosks")]
    return Venue(settings, tuple(answers), tuple(examples), tuple(lexicon), tuple(hours), tuple(events), tuple(kiosks))
