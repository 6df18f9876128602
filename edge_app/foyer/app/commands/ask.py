"""`foyer ask`: answers typed questions and sound files."""

import argparse
import json
import sys
from collections.abc import Iterator
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import get_args
from zoneinfo import ZoneInfo

from foyer.app.pipeline import MAX_QUESTION_CHARACTERS, Pipeline, TrustedClock, Visit, laptop_clock
from foyer.core.bundle import Bundle
from foyer.core.errors import FoyerError
from foyer.core.heard import Effort
from foyer.core.reply import Reply

SOUND_EXTENSIONS = (".wav", ".flac", ".ogg", ".oga", ".opus", ".mp3", ".aif", ".aiff", ".au", ".m4a", ".aac", ".webm")
QUOTED_CHARACTERS = 40


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("bundle", type=Path, metavar="BUNDLE")
    parser.add_argument("inputs", nargs="*", metavar="INPUT", help="a question or a sound file; default: one a line")
    parser.add_argument("--json", action="store_true", help="print one JSON object for each input")
    parser.add_argument("--conversation", action="store_true", help="the inputs are one visitor's turns")
    parser.add_argument("--say", type=Path, metavar="OUT.wav", help="save the spoken answers, one after another")
    parser.add_argument("--at", metavar="TIME", help="the venue's local time, such as 2027-03-01T10:00")
    parser.add_argument("--kiosk", metavar="NAME", help="answer as this row of the kiosks table")
    add_effort(parser)
    add_language(parser)


def add_language(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--language", metavar="TAG", help="the visitor chose this one; default: find each input's")


def add_effort(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--effort", choices=get_args(Effort), default="full", help="reduced: hear as a Raspberry Pi 4 does"
    )


def run(arguments: argparse.Namespace) -> int:
    bundle = Bundle(arguments.bundle)
    kiosks = [kiosk.name for kiosk in bundle.venue.kiosks]
    if arguments.kiosk and arguments.kiosk.casefold() not in map(str.casefold, kiosks):
        raise FoyerError(f"--kiosk: the venue has no kiosk {arguments.kiosk!r}; it has {', '.join(kiosks) or 'none'}")
    pipeline = Pipeline(bundle, clock_at(bundle, arguments.at), arguments.kiosk, effort=arguments.effort)
    pipeline.answerer.start_routes_at_first_kiosk()
    spoken, failed, visit = [], False, pipeline.visit(arguments.language)
    for number, given in enumerate(arguments.inputs or _typed_lines(), start=1):
        text = given.encode("utf-8", "replace").decode()  # a shell can pass bytes that are no text
        try:
            visit = visit if arguments.conversation else pipeline.visit(arguments.language)
            reply = answer_input(visit, given if is_sound_file(given) else text, Path())
        except FoyerError as error:
            failed = True
            print(f"foyer: input {number}: {error}", file=sys.stderr)
            if arguments.json:
                print(json.dumps({"input": text[:MAX_QUESTION_CHARACTERS], "error": str(error)}), flush=True)
            continue
        spoken += [reply] if arguments.say else []
        print(_as_json(text, reply) if arguments.json else _as_text(text, reply), flush=True)
    if spoken:
        pipeline.voice.write_wav(spoken, arguments.say)
    return int(failed)


def is_sound_file(given: str) -> bool:
    return len(given) <= MAX_QUESTION_CHARACTERS and given.rstrip().lower().endswith(SOUND_EXTENSIONS)


def answer_input(visit: Visit, given: str, folder: Path) -> Reply:
    """Answers a question, or the sound file of that name in the folder."""
    if not is_sound_file(given):
        return visit.answer_text(given)
    from foyer.audio.files import read_sound

    return visit.answer_heard(visit.hear_recording(read_sound(folder / given.strip())))


def clock_at(bundle: Bundle, written: str | None) -> TrustedClock:
    """A clock stopped at a local time of the venue's; with none, this computer's."""
    if written is None:
        return laptop_clock
    try:
        moment = datetime.fromisoformat(written.strip())
    except ValueError:
        raise FoyerError(f"--at: {written[:QUOTED_CHARACTERS]!r} is not a time like 2027-03-01T10:00") from None
    if not 1970 < moment.year < 9000:
        raise FoyerError(f"--at: the year {moment.year} is out of range")
    zone = bundle.venue.settings.timezone
    if moment.tzinfo is None:
        moment = moment.replace(tzinfo=ZoneInfo(zone)) if zone else moment.astimezone()
    return lambda: moment


def _typed_lines() -> Iterator[str]:
    with open(sys.stdin.fileno(), encoding="utf-8-sig", errors="replace", closefd=False) as lines:
        yield from (line.rstrip("\n") for line in lines)


def _as_json(given: str, reply: Reply) -> str:
    names = "heard outcome reason id topic slots confidence speaker text spoken candidates show suggestions passage"
    names += " urgent also choices delivery language"
    fields = asdict(reply) | {"confidence": round(reply.confidence, 4)}
    route = {"route": reply.route.points if reply.route else ()}
    return json.dumps({"input": given} | {name: fields[name] for name in names.split()} | route)


def _as_text(given: str, reply: Reply) -> str:
    heard = f"Heard: {reply.heard}\n" if is_sound_file(given) and reply.heard else ""
    return heard + reply.text
