"""Secrets are planted, and looked for in all that leaves the laptop or the kiosk. docs/privacy.md has this table."""

import base64
import logging
import re
import shutil
from contextlib import suppress
from dataclasses import replace
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import msgspec
import pytest
import segno
from websockets.sync.client import connect

from foyer.core import events
from foyer.core.bundle import VENUE, Bundle
from foyer.screen.codes import takeaway
from foyer.screen.files import address
from foyer_tools.building.writer import write_bundle
from foyer_tools.starter import write_starter
from foyer_tools.venue_reader import read_venue
from support.card_images import make_base_image
from support.screen_rig import Rig
from support.servicing import NAME, all_bytes, foyer, open_site

LABELLED = "my friend wombatina wants the wifi"
STAFF_CODE = "73914682"
ASKED_ONCE = ("Can I keep my quokka here?", "Where are the toilets for my quokka?", "Where is the quokka room?")
ASKED_TWICE = "Who looks after the axolotl?"
URGENT = "Help, my friend narwhal has collapsed and is not breathing"


def venue_with_secrets(folder):
    write_starter(folder)
    settings = re.sub(r"(?m)^name = .*", f'name = "{NAME}"', (folder / "venue.toml").read_text(encoding="utf-8"))
    (folder / "venue.toml").write_text(f'staff_code = "{STAFF_CODE}"\n{settings}', encoding="utf-8")
    (folder / "studio").mkdir()
    label = f"{LABELLED},answer,{read_venue(folder).answers[0].id},q0123456789abcdef,1"
    (folder / "studio/labels.csv").write_text(f"question,verdict,id,seen,step\n{label}\n")
    return folder


def screen_after(bundle, replies):
    """All that the page is sent or can fetch once a visitor has gone."""
    with Rig(bundle) as rig:
        for reply in replies:
            rig.show(reply)
        rig.reset()
        with connect(f"ws://127.0.0.1:{rig.screen.port}/scene", proxy=None) as page:
            page.send('{"type": "touched"}')
            seen = page.recv(60, decode=False)
        assert NAME.encode() in seen
        for name in bundle.manifest.files:
            with suppress(HTTPError):
                seen += build_opener(ProxyHandler({})).open(rig.url.rstrip("/") + address(name)).read()
    return seen


@pytest.mark.skipif(not shutil.which("mcopy"), reason="needs mtools and dosfstools")
def test_each_secret_is_found_only_where_the_manual_says(starter_pipeline, tmp_path, monkeypatch, caplog):
    caplog.set_level(logging.DEBUG, "foyer")
    venue = venue_with_secrets(tmp_path / "venue")
    with write_bundle(tmp_path / "bundle") as writer:
        writer.write_json(VENUE, read_venue(venue))
        writer.write_json("hearing/words.json", LABELLED.split())  # as the models' word lists do
    bundle = Bundle(tmp_path / "bundle")
    questions = (*ASKED_ONCE, ASKED_TWICE, ASKED_TWICE, URGENT, URGENT)
    replies = [starter_pipeline.visit().answer_text(question) for question in questions]
    replies = [replace(reply, urgent=True) if "narwhal" in reply.heard else reply for reply in replies]

    with open_site(tmp_path, monkeypatch) as site:
        kiosk = site.kiosk()
        foyer("key", "replace", NAME)
        stick = site.stick("--bundle", bundle.folder, "--rollback")
        assert "is installed" in kiosk.plug(stick)
        for reply in replies:
            for event in (events.TurnFinished(reply, None), events.VisitorLeft()):
                kiosk.broker.publish(event)
        kiosk.plug(stick)
        assert foyer("stick", "read", stick) == foyer("report", venue, "-o", tmp_path / "report.html") == 0
        assert foyer("image", make_base_image(tmp_path), bundle.folder, "-o", tmp_path / "card.img") == 0
        assert foyer("key", "backup", NAME, tmp_path / "backup") == 0
        key = site.key

    codes, make_qr = [], segno.make_qr
    monkeypatch.setattr(segno, "make_qr", lambda content, **how: codes.append(content) or make_qr(content, **how))
    for reply in (*replies, starter_pipeline.visit().answer_text("Where are the toilets?")):
        takeaway(reply)
    assert codes
    places = {
        "QR code": msgspec.json.encode(codes),
        "bundle": all_bytes(bundle.folder),
        "stick": all_bytes(stick),
        "card image": (tmp_path / "card.img").read_bytes(),
        "card": all_bytes(kiosk.paths.data.parent),
        "report": (tmp_path / "report.html").read_bytes(),
        "screen": screen_after(bundle, replies),
        "journal": caplog.text.encode(),
        "backup": (tmp_path / "backup").read_bytes(),
        "venue": all_bytes(venue),
        "laptop": all_bytes(tmp_path / "laptop"),
    }

    def found_in(*forms):
        return {place for place, content in places.items() if any(form in content for form in forms)}

    assert found_in(b"quokka") == found_in(b"narwhal") == {"laptop"}
    assert found_in(b"axolotl") == {"laptop", "report"}
    assert found_in(b"wombatina") == found_in(STAFF_CODE.encode()) == {"venue", "bundle", "card image", "card"}
    for seed in key.seeds:
        assert found_in(seed, base64.b64encode(seed)) == {"laptop"}
    secret = key.for_card.stick_secret
    assert found_in(secret, base64.b64encode(secret)) == {"card image", "card"}
    assert not any(digest in str(path) for digest in bundle.manifest.files.values() for path in stick.rglob("*"))
