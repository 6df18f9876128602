import os
import shutil
from pathlib import Path

import pytest
from card import copy, fat, run
from kiosk import QUESTION, Kiosk, answer_of
from light_bundle import build_light

from foyer_models.simulation.visitor import SyntheticVisitor
from foyer_tools.cli import main

VENUES = Path(__file__).parent / "venues"
CARD_BYTES = 7_700_000_000  # a mean "8 GB"
LOOPBACK = 'microphone = "plughw:Loopback,1,0"\nspeaker = "plughw:Loopback,0,1"\n'


class Installer:
    """Someone with a laptop, a key, and two builds of one venue: `old` is flashed, and `new` is the update."""

    def __init__(self, folder, light):
        self.folder = folder
        self.image = Path(os.environ["FOYER_IMAGE"]).resolve()
        self.old, self.new = (
            build_light(VENUES / name, folder / f"{name}.bundle")
            if light
            else Path(os.environ["FOYER_WORK"], f"{name}.bundle").resolve()
            for name in ("old", "new")
        )
        self.old_answer, self.new_answer = answer_of(self.old), answer_of(self.new)
        self.settings, self.question = folder / "device.toml", folder / "question.raw"
        self.question.write_bytes(
            (SyntheticVisitor("en_US-john-medium").say(QUESTION) * 32767).astype("int16").tobytes()
        )
        self.foyer("key", "make", self.old)

    def foyer(self, *words):
        assert main(list(map(str, words))) == 0

    def flash(self, bundle, settings=""):
        self.settings.write_text(LOOPBACK + settings)
        card = self.folder / "card.img"
        if bundle:
            self.foyer("image", self.image, bundle, "-o", card, "--settings", self.settings)
        else:
            copy(self.image, card)
            run("mcopy", "-o", "-i", fat(card), self.settings, "::foyer/")
        os.truncate(card, CARD_BYTES)
        return card

    def switch_on(self, card, **options):
        return Kiosk(card, [self.question], **options)

    def prepare_stick(self, name, *options, spoil=lambda folder: None):
        folder, stick = self.folder / name, self.folder / f"{name}.img"
        folder.mkdir()
        self.foyer("stick", "prepare", folder, *options)
        spoil(folder)
        run("mkfs.vfat", "-F", "32", "-C", stick, 1_500_000)
        run("mcopy", "-s", "-i", stick, *folder.iterdir(), "::")
        shutil.rmtree(folder)
        return stick

    def read_stick(self, stick):
        folder = stick.with_suffix("")
        folder.mkdir()
        run("mcopy", "-s", "-i", stick, "::*", folder)
        self.foyer("stick", "read", folder)


@pytest.fixture(scope="module")
def installer(request, tmp_path_factory):
    """A module that boots many times sets LIGHT, for a venue that is quick to start."""
    folder = tmp_path_factory.mktemp("laptop")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FOYER_HOME", str(folder / "home"))
        yield Installer(folder, getattr(request.module, "LIGHT", False))
    for image in folder.rglob("*.img"):
        image.unlink()
