"""`foyer image` on a small image, read back with mtools and checked with fsck."""

import gzip
import lzma
import os
import shutil
import tomllib
from pathlib import Path

import pytest

from foyer.core.bundle import Bundle, checksum
from foyer.core.files import read_record
from foyer.core.keys import PublicKey
from foyer_tools.building.writer import write_bundle
from foyer_tools.cli import main
from foyer_tools.servicing.keyring import Keyring
from foyer_tools.venue_reader import read_venue
from support.card_images import DEFAULTS, START, inside, make_base_image, tool

pytestmark = pytest.mark.skipif(not shutil.which("mcopy"), reason="needs mtools and dosfstools")

REPOSITORY = Path(__file__).parents[2]
AWKWARD = ["media/Café plan (1).png", "media/地図.svg", "media/åäö.png", "media/MAP.png", "media/a.b.c", "media/[x]+y"]
AWKWARD += [
    "media/Visitor’s guide – 2027.pdf",
    "media/Été.png",
    "media/café.png",
    "media/map2.Png",
    "media/ß.png",
    "media/.hidden",
]


@pytest.fixture
def base(tmp_path):
    return make_base_image(tmp_path)


@pytest.fixture
def bundle_of(tmp_path, monkeypatch):
    monkeypatch.setenv("FOYER_HOME", str(tmp_path / "home"))
    assert main(["key", "make", "Riverside Baths"]) == 0

    def build(files):
        with write_bundle(tmp_path / "bundle") as writer:
            writer.write_json("venue.json", read_venue(REPOSITORY / "tests/venue_reader/inputs/clean"))
            for name, content in files.items():
                writer.path(name).write_bytes(content)
        return tmp_path / "bundle"

    return build


def image(base, bundle, *options):
    return main(["image", str(base), str(bundle), "-o", str(base.with_name("venue.img")), *map(str, options)])


def unpacked(folder):
    (folder / "boot.vfat").write_bytes((folder / "venue.img").read_bytes()[START * 512 :])
    tool("fsck.vfat", "-n", folder / "boot.vfat")
    tool("mcopy", "-s", "-i", folder / "boot.vfat", "::foyer", folder)
    return folder / "foyer"


def test_the_card_holds_the_bundle_the_public_key_and_commented_settings(base, bundle_of, tmp_path):
    files = {name: name.encode() for name in AWKWARD} | {"empty": b"", "big.onnx": bytes(range(251)) * 20_000}
    files |= {f"voice/rendered sentence {number}.flac": b"%d" % number * number for number in range(300)}
    bundle, before = bundle_of(files), checksum(base)
    (tmp_path / "mine.toml").write_text('\ufeffvolume = 40\r\nname = "Café \\\\1"\r\ntouch = false', encoding="utf-8")
    assert image(base, bundle, "--settings", tmp_path / "mine.toml") == 0

    card = unpacked(tmp_path)
    assert Bundle(card / "venue.bundle").manifest == Bundle(bundle).manifest
    assert read_record(card / "venue.pub", PublicKey) == Keyring().find(None).public
    settings = (card / "device.toml").read_text(encoding="utf-8")
    changed = {"volume": 40, "name": "Café \\1", "touch": False}
    assert tomllib.loads(settings) == tomllib.loads(DEFAULTS.read_text()) | changed
    assert "# From 0 to 100." in settings
    assert sorted(path.name for path in card.iterdir()) == ["device.toml", "venue.bundle", "venue.pub"]
    assert checksum(base) == before


@pytest.mark.parametrize("suffix", [".gz", ".xz"])
def test_a_compressed_base_serves_unless_it_is_cut_short(base, bundle_of, tmp_path, capsys, suffix):
    packed, bundle = tmp_path / f"base.img{suffix}", bundle_of({})
    content = gzip.compress(base.read_bytes(), 1) if suffix == ".gz" else lzma.compress(base.read_bytes(), preset=0)
    packed.write_bytes(content)
    assert image(packed, bundle, "--no-key") == 0
    assert not (unpacked(tmp_path) / "venue.pub").exists()
    assert (tmp_path / "venue.img").stat().st_size == base.stat().st_size
    packed.write_bytes(content[:-100])
    assert image(packed, bundle) == 1
    assert "cut short" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("files", "complaint"),
    [
        ({"documents/all.zim": bytes(38 * 2**20)}, "install the whole one by stick"),
        ({"media/what?.png": b""}, "not a name that a card can hold"),
        ({"media/Map.png": b"1", "media/map.png": b"2"}, "cannot tell"),
    ],
    ids=["large", "name", "twins"],
)
def test_a_bundle_that_a_card_cannot_hold_leaves_the_last_image(base, bundle_of, tmp_path, capsys, files, complaint):
    (tmp_path / "venue.img").write_bytes(b"last time's")
    assert image(base, bundle_of(files)) == 1
    assert complaint in capsys.readouterr().err
    assert (tmp_path / "venue.img").read_bytes() == b"last time's"
    assert not list(tmp_path.glob(".venue.img*"))


def test_mistakes_are_named(base, bundle_of, tmp_path, capsys):
    bundle = bundle_of({})

    def complaint(status):
        assert status == 1
        return capsys.readouterr().err

    (tmp_path / "bad.toml").write_text("volum = 3")
    assert "did you mean volume" in complaint(image(base, bundle, "--settings", tmp_path / "bad.toml"))
    assert "not a card image" in complaint(image(tmp_path / "bad.toml", bundle))
    assert "that is the base image" in complaint(main(["image", str(base), str(bundle), "-o", str(base)]))
    assert "ends in .img" in complaint(main(["image", str(base), str(bundle), "-o", str(tmp_path)]))
    assert image(base, bundle) == 0
    assert "already holds a venue" in complaint(image((tmp_path / "venue.img").rename(tmp_path / "used.img"), bundle))
    tool("mdeltree", "-i", inside(base), "::foyer")
    assert "not Foyer's image" in complaint(image(base, bundle))
    os.truncate(base, 2**22)
    assert "cut short" in complaint(image(base, bundle))
    assert main(["key", "forget", "Riverside Baths", "--yes"]) == 0
    assert "foyer key make" in complaint(image(base, bundle))
