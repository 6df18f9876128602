"""A small museum with a key and collected logs, and its studio. Set FOYER_HOME first."""

import csv
import json
import secrets
import time
import urllib.request
from pathlib import Path
from urllib.error import HTTPError

import msgspec

from foyer.core.bundle import VENUE, Bundle
from foyer.core.errors import FoyerError
from foyer.visit_log.records import Report, SealedTurn, Turn, Words
from foyer_tools.building.sources import digest_sources, note_build
from foyer_tools.building.writer import write_bundle
from foyer_tools.servicing.keyring import Keyring
from foyer_tools.servicing.store import open_store
from foyer_tools.studio.history import fingerprint
from foyer_tools.venue_reader import read_venue
from support.english import plain
from support.servicing import foyer
from support.venues import write_venue
from support.waiting import wait_for

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
SETTINGS = 'name = "Harbour Museum"\ntimezone = "Europe/London"\n'
QUICK_MODELS = 'classifier = "overlap"\nrecogniser = "sphinx"\n'
ANSWERS = """id,answer,questions
wifi,The wifi is free.,Is there wifi? | What is the wifi password? | How do I get online? | Can I use the internet?
tickets,Entry is five pounds.,How much is a ticket? | What does entry cost? | Do I have to pay? | What are your prices?
where,The {place} is on floor {place.floor}.,Where is the {place}? | How do I get to the {place}? | Find the {place}
"""
LEXICON = "kind,name,floor\nplace,Café,1\nplace,Shop,2\nplace,Toilets,1\n"


def museum(folder):
    write_venue(folder, venue=SETTINGS + QUICK_MODELS, answers=ANSWERS, lexicon=LEXICON)
    assert foyer("key", "make", folder) == 0
    return folder


def as_if_built(folder, destination):
    """A bundle with no models, noted as a build notes it."""
    with write_bundle(destination) as writer:
        writer.write_json(VENUE, venue := read_venue(folder))
    note_build(folder, Bundle(destination), digest_sources(folder, venue))
    return destination


def sealed(key, heard, outcome="unknown", *, days_ago=1, sound=None, slots=(), **fields):
    """A turn as a kiosk sends it home."""
    usual = {"visit": secrets.token_hex(8), "at": time.time() - days_ago * 86400, "reason": "low-score"}
    turn = Turn(secrets.token_hex(12), bundle="old", outcome=outcome, **(usual | fields))
    seal = key.public.seal
    words = seal(msgspec.json.encode(Words(heard, slots=dict(slots)))) if heard else None
    return SealedTurn(0, days_ago * 86400, turn, words, sound and seal(sound))


def collect(turns, kiosk="Lobby", **fields):
    """Each turn is its words, or a dictionary of `sealed`'s arguments."""
    key = Keyring().find(None)
    report = Report(
        f"id-{kiosk}", kiosk, f"log-{kiosk}", time.time(), "0.1.0", 1, "2027-01-01-0a1b2c3d", "", 0, **fields
    )
    with open_store(Keyring(), key) as store:
        store.add_report(report)
        store.add_turns(report, (sealed(key, **one) if isinstance(one, dict) else sealed(key, one) for one in turns))


def assert_accessible(page):
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text(encoding="utf-8"))
    violations = page.evaluate("axe.run({ preload: false, resultTypes: ['violations'] })")["violations"]
    assert [(rule["id"], node["html"]) for rule in violations for node in rule["nodes"]] == []


def table(venue, name):
    with (venue / "studio" / f"{name}.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


class Client:
    """Calls the server as its page does."""

    def __init__(self, url):
        self.url = url
        self.origin, _, self.secret = url.partition("/#")
        self._open = urllib.request.build_opener(urllib.request.ProxyHandler({})).open

    def request(self, path, content=None, **headers):
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        try:
            with self._open(urllib.request.Request(self.origin + path, content, named)) as response:
                return response.status, response.read()
        except HTTPError as error:
            with error:
                return error.code, error.read()

    def __call__(self, action, /, **values):
        status, content = self.request(f"/api/{action}", json.dumps(values).encode(), Foyer_Secret=self.secret)
        if status != 200:
            raise FoyerError(f"{status}: {content.decode()}")
        return json.loads(content)

    def settle(self, turns):
        def is_settled():
            state = self("state", look=True)
            assert not state["trouble"]
            return state["turns"] == turns and not state["busy"]

        wait_for(is_settled, 300)
        return self

    def seen(self, text):
        return fingerprint(plain(text))

    def label(self, text, verdict="answer", **more):
        return self("label", seen=[self.seen(text)], verdict=verdict, **more)
