"""Any stick, bundle or log gives a result or a clear error. FOYER_FUZZ=3000 makes the run a long one."""

import hashlib
import json
import os
import random
import shutil
from contextlib import closing, suppress
from dataclasses import replace
from types import SimpleNamespace

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foyer.core.bundle import MANIFEST, VENUE, Bundle
from foyer.core.errors import FoyerError
from foyer.core.files import read_record
from foyer.servicing.log_export import LENGTH, UNSIGNED_MAGIC
from foyer.servicing.orders import Envelope, find_delivery
from foyer.servicing.stick_files import StickFiles
from foyer.servicing.unpacking import Packed
from foyer_tools.servicing.collecting import _open_log_export
from support.servicing import foyer, open_site

fuzz = settings(max_examples=int(os.environ.get("FOYER_FUZZ", 150)))

AWKWARD = [
    *("", ".", "..", "../x", "/etc", "C:x", "a\\b", "a\0", "\ud800", "x" * 5000, "models", "models/", MANIFEST),
    *("0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59", "2027-01-01T00:00:00", "0" * 64),
    *(0, -1, 2, 2**53 - 1, 2**63, 2**34 - 1, 10**400, 1e308, -1e308),
]
values = st.recursive(
    st.sampled_from(AWKWARD) | st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=8), inner, max_size=3),
    max_leaves=4,
)


def slots_in(value):
    for key, child in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(child, dict | list):
            yield from slots_in(child)


@st.composite
def spliced(draw, content):
    start = draw(st.integers(0, len(content)))
    end = min(len(content), start + draw(st.sampled_from([0, 1, 4, 50, len(content)])))
    return content[:start] + draw(st.binary(max_size=8) | st.just(b"[" * 50_000)) + content[end:]


@st.composite
def reshaped(draw, content):
    """Still JSON, with one value changed, removed, or moved to another name."""
    document = [json.loads(content)]
    slots = list(slots_in(document))
    holder, key = slots[draw(st.integers(0, len(slots) - 1))]
    change = draw(st.sampled_from(["value", "value", "name", "removal"])) if isinstance(holder, dict) else "value"
    if change == "value":
        holder[key] = draw(st.sampled_from(AWKWARD) | values)
    elif change == "name":
        holder[str(draw(st.sampled_from(AWKWARD)))] = holder.pop(key)
    else:
        del holder[key]
    return json.dumps(document[0]).encode()


def spoilt(content):
    return reshaped(content) | spliced(content)


def digest(content):
    return hashlib.sha256(content).hexdigest()


@pytest.fixture(scope="module")
def good(tmp_path_factory):
    """A kiosk, and a stick that has been to it, with all that a stick can hold."""
    with pytest.MonkeyPatch.context() as patch, open_site(tmp_path_factory.mktemp("fuzz"), patch) as site:
        patch.setattr(os, "fsync", lambda descriptor: None)
        kiosk, bundle, old_key = site.kiosk(), site.bundle("one"), site.key.public
        kiosk.visit("where is the zebra")
        foyer("key", "replace", bundle)
        (site.folder / "device.toml").write_text("volume = 50")
        stick = site.stick("--bundle", bundle, "--clock", "--settings", site.folder / "device.toml")
        kiosk.plug(stick)
        (log_export,) = stick.rglob("*.sealed")
        report, frames = _open_log_export(log_export, site.key)
        stranger = msgspec.json.encode(replace(report, kiosk_id="stranger"))
        yield SimpleNamespace(
            site=site,
            kiosk=kiosk,
            bundle=bundle,
            stick=stick,
            old_key=old_key,
            delivery=find_delivery(stick, old_key),
            envelope=read_record(site.on(stick) / "order.json", Envelope),
            log_export=log_export,
            log_export_bytes=log_export.read_bytes(),
            frames=[stranger, next(frames), next(frames)],
        )


@fuzz
@given(data=st.data())
def test_a_spoilt_envelope_gives_the_signed_order_or_none(good, data):
    (good.delivery.folder / "order.json").write_bytes(data.draw(spoilt(msgspec.json.encode(good.envelope))))
    with suppress(FoyerError):
        assert find_delivery(good.stick, good.old_key) == good.delivery


@fuzz
@given(data=st.data())
def test_any_order_that_is_signed_leaves_a_working_kiosk(good, data):
    signed = good.site.key.sign("order", msgspec.Raw(data.draw(spoilt(good.envelope.order.content))))
    (good.delivery.folder / "order.json").write_bytes(msgspec.json.encode(replace(good.envelope, order=signed)))
    kiosk = good.kiosk
    kiosk.stop()
    shutil.rmtree(kiosk.paths.data)
    kiosk.paths.key.with_name("venue.pub.kept").unlink()
    assert "You can pull" in kiosk.start().plug(good.stick)
    assert kiosk.answer in ("flashed", "one")
    for log_export in set(good.stick.rglob("*.sealed")) - {good.log_export}:
        log_export.unlink()


@fuzz
@given(data=st.data())
def test_any_manifest_that_is_signed_unpacks_inside_its_slot_or_not_at_all(good, data):
    original = (good.bundle / MANIFEST).read_bytes()
    manifest, content = data.draw(spoilt(original)), good.delivery.order.content
    content = replace(content, manifest=digest(manifest), size=content.size + len(manifest) - len(original))
    files = StickFiles(good.delivery.folder / "files", good.site.key.for_card.stick_secret)
    (source := good.site.folder / "manifest").write_bytes(manifest)
    files.write(content.manifest, source, lambda size: None)
    (slot := good.site.folder / "card" / "data" / "slot").mkdir(parents=True, exist_ok=True)
    with suppress(FoyerError, OSError):
        Packed(files, content).unpack(slot, lambda percent: None)
    assert {path for path in slot.parents[1].rglob("*") if not path.is_relative_to(slot)} == {slot.parent}


def read_back(good, log_export):
    good.log_export.write_bytes(log_export)
    assert foyer("stick", "read", good.stick) in (0, 1)
    with good.site.store() as store:
        turns = list(store.turns())
        assert len({turn.turn.id for turn in turns}) == len(turns)
        assert all(report.title is not None for report in store.kiosks())


@fuzz
@given(data=st.data())
def test_a_spoilt_log_export_leaves_the_laptops_store_readable(good, data):
    read_back(good, data.draw(spliced(good.log_export_bytes)))


@fuzz
@given(data=st.data())
def test_so_does_one_forged_with_the_public_key(good, data):
    frames, which = list(good.frames), data.draw(st.integers(0, 2))
    frames[which] = data.draw(spoilt(frames[which]))
    sealed = map(good.site.key.public.seal, frames)
    read_back(good, UNSIGNED_MAGIC + b"".join(LENGTH.pack(len(frame)) + frame for frame in sealed))


@pytest.fixture(scope="module")
def whole_log(good):
    kiosk = good.site.kiosk()
    kiosk.visit(*["a question"] * 20)
    path = kiosk.state.log.path
    kiosk.stop()
    return kiosk, path, shutil.copy(path, good.site.folder / "whole.sqlite")


@settings(max_examples=fuzz.max_examples // 5)
@given(seed=st.integers(0, 2**32), count=st.sampled_from([1, 5, 40]))
def test_a_log_with_spoilt_bytes_goes_on_logging(whole_log, seed, count):
    kiosk, path, whole = whole_log
    chance, content = random.Random(seed), bytearray(whole.read_bytes())
    for _ in range(count):  # mostly a page's head or tail, where its structure is
        page = chance.randrange(0, len(content), 4096)
        content[page + chance.randrange(-600, 120)] = chance.randrange(256)
    kiosk.stop()
    path.write_bytes(content)
    kiosk.start().visit("afterwards")
    with closing(kiosk.state.log.open_to_read()) as database:
        before = {turn.turn.id for turn in database.turns()}
        assert kiosk.visit("and again")
        assert len({turn.turn.id for turn in database.turns()} - before) == 1


@fuzz
@given(data=st.data())
def test_a_spoilt_bundle_opens_or_gives_a_one_line_error(good, data):
    folder = shutil.copytree(good.bundle, good.site.folder / "spoilt", dirs_exist_ok=True)
    manifest, venue = (folder / MANIFEST).read_bytes(), (folder / VENUE).read_bytes()
    if data.draw(st.booleans()):
        (folder / MANIFEST).write_bytes(data.draw(spoilt(manifest)))
    else:
        (folder / VENUE).write_bytes(changed := data.draw(spoilt(venue)))
        (folder / MANIFEST).write_bytes(manifest.replace(digest(venue).encode(), digest(changed).encode()))
    try:
        bundle = Bundle(folder)
        assert bundle.version and bundle.venue.settings and bundle.manifest.built.timestamp() is not None
        assert all(bundle.path(name).resolve().is_relative_to(folder) for name in bundle.manifest.files)
    except FoyerError as error:
        assert "\n" not in str(error)
