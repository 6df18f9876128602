"""`make windows-test`: an author's and a technician's work, in order, with Windows's Python under Wine.

The kiosk that is given the laptop's stick is a real one, on Linux. Wine does not keep Windows's rules on files in
use, so `test_held_files.py` checks those.
"""

import json
import os
import re
import shutil
import time
from urllib.request import ProxyHandler, Request, build_opener

import pytest
import soundfile

from foyer.core.samples import RATE_HZ
from foyer_tools.card_image.boot import open_boot
from foyer_tools.cli import main
from foyer_tools.studio.server import SECRET_HEADER
from support.card_images import make_base_image
from support.documents import pdf, write_zim
from support.kiosk_page import ask, carry, open_page
from support.running import running_kiosk
from support.waiting import wait_for
from support.wine import PATIENCE_S, USER, new_laptop

# Windows's western code page has the user's é, but neither Ł nor ź.
VENUE, BUNDLE, STICK = "Muzeum Łódź", "Łódź.bundle", "pamięć"
FAQ = """<meta charset="utf-8">
<h2>Is there wifi?</h2><p>Yes, it is free.</p>
<h2>Where are the toilets?</h2><p>They are beside the café.</p>
<h2>Can I bring my dog?</h2><p>Dogs are welcome in the Łódź garden.</p>
"""
SETTINGS = f'name = "{VENUE}"\ntimezone = "Europe/Warsaw"\n'
TUNE = """
import numpy as np
import foyer_models.classifiers.confidence, foyer_models.sklearn_export
from foyer_models.classifiers.encoder.export import load_encoder
from foyer_models.classifiers.encoder.finetune import Tuner
from foyer_models.pretrained.catalogue import encoder_spec
embeddings, layers = load_encoder("minilm")
tuner = Tuner(encoder_spec("minilm"), embeddings, layers[:1], np.eye(2, 384, dtype=np.float32))
tuner.train([[101, 2000, 102], [101, 3000, 102]], [0, 1], np.ones(2), steps=2, title="Tuning")
print(np.abs(tuner.layers[0]["mix"] - layers[0]["mix"]).max())
"""
CAPTION = f"""
from pathlib import Path
from foyer.audio.files import read_sound
from foyer.hearing.recognisers.sphinx.decoder import LANGUAGE_MODEL, SphinxDecoder
folder = next(Path({BUNDLE!r}).resolve().rglob(LANGUAGE_MODEL)).parent
print(SphinxDecoder(folder, thorough=True).read(read_sound(Path("głos.wav")))[0][0])
"""


@pytest.fixture(scope="module")
def laptop(request, tmp_path_factory, visitor_voice):
    """It has no network, so it is given the models in a folder, as the manual says."""
    folder = tmp_path_factory.mktemp("windows")
    with new_laptop(folder, os.environ["WINDOWS_PYTHON"]) as laptop:
        assert main(["models", "--save", str(laptop.documents / "modèles")]) == 0
        laptop.environment["FOYER_MODELS"] = rf"C:\users\{USER}\Kiosks\modèles"
        soundfile.write(laptop.documents / "głos.wav", visitor_voice("Where are the toilets?"), RATE_HZ)
        yield laptop
    if not request.session.testsfailed:
        shutil.rmtree(folder)  # some gigabytes


def test_foyer_lives_in_a_folder_that_is_not_ascii_and_the_code_page_is_western(laptop):
    printed = laptop.python("-c", "import foyer, locale; print(ascii(foyer.__file__), locale.getencoding())")
    assert r"\\Jos\xe9\\" in printed
    assert "cp1252" in printed


def test_an_author_makes_and_checks_a_venue(laptop):
    (laptop.documents / "pytań.html").write_text(FAQ, encoding="utf-8")
    assert VENUE in laptop.foyer("new", VENUE, "--from", "pytań.html")
    venue = laptop.documents / VENUE
    (venue / "venue.toml").write_text(SETTINGS, encoding="utf-8")
    (venue / "documents/pszczoły.pdf").write_bytes(pdf(["Bees", "Our beehives give thirty jars of honey a year."]))
    write_zim(venue / "documents/żubr.zim", {"Otter": "<p>Otters eat fish, crabs and frogs.</p>"})
    laptop.foyer("check", VENUE)


def test_an_author_builds_it(laptop):
    assert f"Built {BUNDLE}" in laptop.foyer("build", VENUE, "-o", BUNDLE)


def test_it_answers_typed_and_spoken_questions(laptop):
    questions = ["Are dogs allowed?", "głos.wav", "search for honey from beehives", "what do otters eat"]
    printed = laptop.foyer("ask", BUNDLE, *questions, "--say", "odpowiedź.wav")
    assert re.search(r"(?s)Łódź garden.*beside the café.*thirty jars.*crabs", printed), printed
    assert soundfile.info(laptop.documents / "odpowiedź.wav").duration > 3
    assert json.loads(laptop.foyer("ask", BUNDLE, "--json", typed="wifi in Łódź?\n"))["input"] == "wifi in Łódź?"


def test_pocketsphinx_opens_its_files(laptop):
    assert "toilets" in laptop.python("-c", CAPTION)


def test_an_encoder_can_be_tuned(laptop):
    """A venue that is large enough to be tuned would take many minutes."""
    assert 0 < float(laptop.python("-c", TUNE).split()[-1]) < 0.01


def test_an_author_scores_it_and_tries_the_demo(laptop):
    toilets = json.loads(laptop.foyer("ask", BUNDLE, "--json", "Where are the toilets?"))["id"]
    (laptop.documents / "próba.csv").write_text(f"input,id\ngłos.wav,{toilets}\n", encoding="utf-8")
    assert "100" in laptop.foyer("eval", BUNDLE, "próba.csv", "--html", "próba.html")
    assert "100" in (laptop.documents / "próba.html").read_text(encoding="utf-8")
    with laptop.running("demo", BUNDLE, "--mode", "browser") as demo, open_page(address_in(demo.stdout)) as page:
        assert "it is free" in ask(page, "Is there wifi?")["text"].casefold()


def test_a_technician_makes_a_key_and_a_card(laptop, monkeypatch):
    monkeypatch.setattr("support.card_images.SECTORS", 200 * 2048)  # room for a real bundle
    laptop.foyer("key", "make", VENUE)
    code = laptop.foyer("key", "backup", VENUE, "klucz ż").split(":\n\n")[-1]
    assert VENUE in laptop.foyer("key", "restore", "klucz ż", typed=code)
    laptop.foyer("key", "public", VENUE, "venue.pub")
    laptop.foyer("image", make_base_image(laptop.documents).name, BUNDLE, "-o", "Łódź.img")
    with open_boot(laptop.documents / "Łódź.img") as boot:
        assert (
            boot.read("foyer/venue.bundle/manifest.json") == (laptop.documents / BUNDLE / "manifest.json").read_bytes()
        )


def test_a_stick_takes_a_rebuild_to_a_kiosk_and_brings_its_log_home(laptop, tmp_path):
    flashed = shutil.copytree(laptop.documents / BUNDLE, tmp_path / "flashed")
    (laptop.documents / VENUE / "documents/nowość.txt").write_text("The loom hall opens in May.")
    laptop.foyer("build", VENUE, "-o", BUNDLE)
    assert "documents/nowość.txt".encode() in (laptop.documents / BUNDLE / "search/passages.sqlite").read_bytes()
    (stick := laptop.documents / STICK).mkdir()
    laptop.foyer("stick", "prepare", STICK, "--bundle", BUNDLE)
    (ports := tmp_path / "usb").mkdir()
    with (
        running_kiosk(flashed, "--key", laptop.documents / "venue.pub", "--sticks", ports, "--port", 0) as kiosk,
        open_page(kiosk.output()) as page,
    ):
        assert "café" in ask(page, "Where are the toilets?")["text"]
        assert "The update is installed." in carry(stick, ports, page)
    assert "1 new" in laptop.foyer("stick", "read", STICK)
    laptop.foyer("report", VENUE, "-o", "raport ż.html")
    assert VENUE in (laptop.documents / "raport ż.html").read_text(encoding="utf-8")


def test_staff_teach_an_answer_and_publish_it_in_the_studio(laptop):
    with laptop.running("studio", VENUE, "--no-browser") as process:
        studio = Studio(address_in(process.stdout))
        assert wait_for(lambda: studio("state")["turns"]) == 1
        assert "café" in studio("ask", text="Where is the loo?")["reply"]["text"]
        studio("write-answer", written={"answer": "Lockers cost one złoty.", "question": "Do you have lockers?"})
        studio("build")
        wait_for(lambda: time.sleep(2) or studio("progress")["state"] != "running", PATIENCE_S)  # asking slows it
        assert (progress := studio("progress"))["state"] == "done", progress
        assert studio("ask", text="Are there lockers?")["reply"]["text"] == "Lockers cost one złoty."
        assert studio("speech").startswith(b"RIFF")
        assert f"The stick is ready for {VENUE}" in " ".join(studio("write-stick", stick=STICK)["lines"])


class Studio:
    def __init__(self, address):
        self._address, self._secret = address.split("#")

    def __call__(self, action, **arguments):
        request = Request(f"{self._address}api/{action}", json.dumps(arguments).encode(), {SECRET_HEADER: self._secret})
        with build_opener(ProxyHandler({})).open(request, timeout=PATIENCE_S) as reply:
            return json.load(reply) if reply.headers["Content-Type"] == "application/json" else reply.read()


def address_in(lines):
    printed = ""
    for line in lines:
        if found := re.search(r"http://127\.\S+", line):
            return found[0]
        printed += line
    pytest.fail(printed)
