"""Ways of opening what 0.1.0 stored. Each runs under the release and under today's code, and the results must agree.

So this module imports only names that both have. The rest come in `code`: `recorder/release.py` or `today.py`.
A reading may change `stored`, which is its own copy, and returns plain data with none of Foyer's own wording.
"""

import hashlib
import io
import json
import os
import shutil
from contextlib import contextmanager, redirect_stdout
from datetime import UTC, datetime, timedelta
from unittest import mock

import msgspec
import soundfile
import time_machine

from foyer_tools.cli import main
from foyer_tools.servicing.keyring import Keyring
from foyer_tools.servicing.store import open_store
from support.servicing import FakeKiosk, Pi
from support.sound_cards import FakeAlsa, FakeCard
from support.studio import Client

NOW = datetime(2027, 3, 5, 12, tzinfo=UTC)  # a few days after the data was made
LAST_BOOT = "last boot"
USB_CARDS = (FakeCard("Mic", "Desk Mic", "1-1.1"), FakeCard("Mic_1", "Desk Mic", "1-1.2"))
BUNDLES = ("encoder-moonshine", "svm-moonshine-base", "overlap-sphinx")


@contextmanager
def laptop_at(home, moment):
    with mock.patch.dict(os.environ, FOYER_HOME=str(home)), time_machine.travel(moment.timestamp(), tick=False):
        yield


def take(reading, code, original, scratch, *arguments):
    """Real bundles are too large to copy, and reading changes none."""
    stored = shutil.copytree(original, scratch / "stored", ignore=shutil.ignore_patterns("built"))
    if (original / "built").exists():
        (stored / "built").symlink_to(original.resolve() / "built")
    with laptop_at(stored / "laptop", NOW):
        return json.loads(msgspec.json.encode(reading(code, stored, *arguments)))


def title(reading, *arguments):
    return "-".join((reading.__name__, *arguments)).replace("/", "-")


def foyer(*words, typed=""):
    with redirect_stdout(io.StringIO()) as printed, mock.patch("sys.stdin", io.StringIO(typed)):
        status = main([str(word) for word in words])
    assert status == 0, f"foyer {words} failed: {printed.getvalue()}"
    return printed.getvalue()


def venue(code, stored, folder):
    foyer("check", stored / folder)
    return _authors_part(code.read_venue(stored / folder))


def bundle(code, stored, folder):
    opened = code.Bundle(stored / folder)
    return {"version": opened.version, "built": opened.manifest.built, "venue": _authors_part(opened.venue)}


def studio(code, stored):
    """Its steps, and how many logged questions are left to label as each is undone."""
    history = []
    with code.open_studio(stored / "venues/csv") as server:
        call = Client(server.url).settle(len(collected_logs(code, stored)["turns"]))
        while (view := call("review"))["steps"]:
            history.append({name: view[name] for name in ("labelled", "unlabelled", "steps")})
            call("undo", step=view["steps"][0]["step"])
    return {"history": history, "unlabelled": view["unlabelled"], "venue": venue(code, stored, "venues/csv")}


def key(code, stored):
    held = Keyring().find(None)
    foyer("key", "public", held.venue, stored / "venue.pub")
    public = json.loads((stored / "venue.pub").read_bytes())
    return {"key": held, "id": held.id, "fingerprint": held.public.fingerprint, "public": public}


def backup(code, stored, name):
    shutil.rmtree(stored / "laptop")
    file = stored / "backups" / name
    foyer("key", "restore", file, typed=file.with_suffix(".code").read_text())
    return key(code, stored)


def collected_logs(code, stored, days_later="0"):
    with (
        laptop_at(stored / "laptop", NOW + timedelta(int(days_later))),
        open_store(Keyring(), Keyring().find(None)) as store,
    ):
        turns = list(store.turns())
        sounds = {one.turn.id: _digest(store.sound(one.turn.id)) for one in turns if one.has_sound}
        return {"turns": turns, "sounds": sounds, "reports": store.reports()}


def returned_stick(code, stored):
    foyer("stick", "read", stored / "sticks/returned")
    return collected_logs(code, stored)


def kiosk(code, stored, card, power):
    """After a restart of Foyer alone, or after a power cut with or without a battery in the clock."""
    pi = _pi(battery=power == "battery", boot_id=LAST_BOOT if power == "same-boot" else "new boot")
    with _running(code, stored, card, pi) as running:
        return _state(code, running)


def crashing_update(code, stored):
    """The bundle in use at each start, when none ends cleanly."""
    versions = []
    for _ in range(4):
        crashed = FakeKiosk(paths(code, stored, "lobby"), _pi(boot_id=LAST_BOOT)).start()
        versions.append(crashed.bundle.version)
        code.state_of(crashed).log.close()
    return versions


def service(code, stored, card, stick):
    """What the kiosk makes of a stick, and all that it sends home on it."""
    stick = stored / "sticks" / stick
    with _running(code, stored, card, _pi()) as running:
        running.answers = lambda notice: [code.Chose(notice.choices[0])]
        running.plug(stick)
        state = _state(code, running) | {"settings": sorted(running.settings.items())}
        state["questions"] = sum(bool(notice.choices) for notice in running.notices)
    (Keyring().folder(Keyring().find(None)) / "visits.sqlite").unlink()
    foyer("stick", "read", stick)
    logs = collected_logs(code, stored)
    identity = ("kiosk_id", "name", "bundle", "key", "newest_serial")
    reports = [{name: getattr(report, name) for name in identity} for report in logs["reports"]]
    return state | logs | {"reports": reports}


def service_after_lost_data(code, stored, stick):
    """Only the trust backup, beside the key file, is left."""
    shutil.rmtree(paths(code, stored, "lobby").data)
    return service(code, stored, "lobby", stick)


def device_settings(code, stored, file):
    """`file` may be missing, and then the last good values stand."""
    settings = code.SettingsStore(stored / "cards/lobby/boot" / file, paths(code, stored, "lobby").data)
    return {"current": settings.current, "faults": len(settings.faults)}


def sound_card(code, stored, part):
    with plugged_in(code, stored / "sys", USB_CARDS):
        return code.sound_cards.CardChooser(part, "auto", paths(code, stored, "lobby").data).choose()[0]


def restarts(code, stored):
    board = code.Board(paths(code, stored, "lobby").data, LAST_BOOT)
    wait_s = board.note_start()
    dipped = any(fault.part == "power" for fault in board.check())
    return {"wait_s": wait_s, "crashes": board.readings()["crashes_since_boot"], "voltage_dipped": dipped}


def answers(code, stored, name, form):
    """`form` is typed or spoken. A question's facts are pieces of the venue's own data that its answer must hold."""
    folder = stored / "built" / name
    questions = [one for one in json.loads((folder / "questions.json").read_bytes()) if form in one]
    inputs = [one["typed"] if form == "typed" else folder / one["spoken"] for one in questions]
    printed = foyer("ask", folder / "bundle", "--json", "--at", "2027-03-06T09:00", *inputs)
    found = {}
    for question, reply in zip(questions, map(json.loads, printed.splitlines()), strict=True):
        facts = {fact: fact.casefold() in reply["text"].casefold() for fact in question["facts"]}
        source = reply["passage"] and reply["passage"]["source"]
        kept = {field: reply[field] for field in ("outcome", "id", "slots", "show")}
        found[question["typed"]] = kept | {"facts": facts, "source": source}
    return found


def speech(code, stored, name):
    """The first question's answer is the author's own, so the build rendered it. The last is a passage, for Piper."""
    folder, wav = stored / "built" / name, stored / "answer.wav"
    questions = json.loads((folder / "questions.json").read_bytes())
    sounds = []
    for question in (questions[0], questions[-1]):
        foyer("ask", folder / "bundle", "--at", "2027-03-06T09:00", "--say", wav, question["typed"])
        sounds.append(soundfile.read(wav, dtype="int16"))
    (rendered, rate_hz), (synthesised, _) = sounds
    audible = len(synthesised) > rate_hz and int(synthesised.max()) > 1000
    return {"rendered": _digest(rendered.tobytes()), "rate_hz": rate_hz, "synthesises": audible}


def self_test(code, stored, name):
    code.self_test(stored / "built" / name / "bundle")
    return {"questions": len(json.loads((stored / "built" / name / "bundle/selftest.json").read_bytes()))}


def paths(code, stored, card):
    folder = stored / "cards" / card
    return code.KioskPaths(stored / "bundles/flashed", folder / "data", folder / "boot/venue.pub")


@contextmanager
def plugged_in(code, folder, cards):
    alsa = FakeAlsa(folder.resolve())
    for number, card in enumerate(cards):
        alsa.plug(number, card)
    with mock.patch.multiple(code.sound_cards, SYSFS=alsa.sysfs, _default_is_configured=lambda: False):
        yield


def _pi(battery=True, boot_id="new boot"):
    pi = Pi(battery)
    pi.set_time(NOW.timestamp())
    pi.boot_id = boot_id
    return pi


@contextmanager
def _running(code, stored, card, pi):
    running = FakeKiosk(paths(code, stored, card), pi).start()
    try:
        assert code.state_of(running).log.flush()  # its thread looks at the clock, and must not race with the reading
        yield running
    finally:
        running.stop()


def _state(code, running):
    latest = code.state_of(running).clock.latest
    return {"latest": latest, "bundle": running.bundle.version, "faults": sorted(running.faults)}


def _authors_part(read):
    """Built-in answers are Foyer's wording, which a release may change."""
    whole = msgspec.to_builtins(read)
    return whole | {
        table: [row for row in whole[table] if not (row["id"] or "").startswith("foyer.")]
        for table in ("answers", "examples")
    }


def _digest(content):
    return hashlib.sha256(content).hexdigest()


CARDS, STICKS = ("lobby", "cafe"), ("update", "rollback", "for-another", "stale", "revoked")
QUICK = (
    *((venue, f"venues/{form}") for form in ("csv", "xlsx")),
    (studio,),
    (bundle, "bundles/flashed"),
    (bundle, "bundles/fourth"),
    (key,),
    *((backup, f"{age}.backup") for age in ("first", "latest")),
    *((collected_logs, days) for days in ("0", "85", "90")),
    (returned_stick,),
    *((kiosk, card, power) for card in CARDS for power in ("same-boot", "battery", "no-battery")),
    (crashing_update,),
    *((service, "lobby", stick) for stick in STICKS),
    (service, "cafe", "update"),
    *((service_after_lost_data, stick) for stick in ("stale", "revoked")),
    *((device_settings, file) for file in ("device.toml", "missing.toml")),
    *((sound_card, part) for part in ("microphone", "speaker")),
    (restarts,),
)
WITH_MODELS = (
    *((venue, f"venues/{form}") for form in ("starter", "starter-xlsx")),
    *((bundle, f"built/{name}/bundle") for name in BUNDLES),
    *((answers, name, form) for name in BUNDLES for form in ("typed", "spoken")),
    *((reading, name) for reading in (speech, self_test) for name in BUNDLES),
)
