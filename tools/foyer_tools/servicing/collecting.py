"""Reads the log exports on a stick that has come back. Anyone may have had it, so all on it is checked."""

import errno
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from foyer.core.errors import FoyerError
from foyer.core.files import decode, decode_record, open_plain
from foyer.core.keys import Signed, is_signed_by
from foyer.servicing.log_export import LENGTH, MAGIC, SIGNATURE_BYTES, UNSIGNED_MAGIC
from foyer.servicing.orders import LOG_EXPORT_ENDING, LOGS
from foyer.visit_log.records import Report, SealedTurn
from foyer_tools.servicing.secret import VenueKey
from foyer_tools.servicing.store import VisitStore

MAX_FRAME_BYTES = 32 * 2**20
MAX_HEALTH_DEPTH = 8  # one nested to Python's limit could be stored and then never read
CUT_SHORT = "it is cut short or damaged; the kiosk still has its log, so plug the stick in again"


@dataclass(frozen=True)
class Receipt:
    """What came of one log export."""

    path: Path
    report: Report | None = None
    new_turns: int = 0
    locked_turns: int = 0  # their words were sealed to a key that this laptop lacks
    problem: str | None = None
    new_kiosk: bool = False  # this laptop has never heard from it
    whole: Report | None = None  # the same report, if nothing after it was missing


def collect(folder: Path, key: VenueKey, store: VisitStore, trusted: Collection[str] = ()) -> list[Receipt]:
    """Takes all that can be read from a venue's folder on a stick, and changes nothing there.

    A kiosk must go on signing as it first did, unless its id is among the `trusted`.
    """
    paths = (path for path in (folder / LOGS).glob("*") if not path.name.startswith("."))  # macOS leaves ._ files
    exports = [path for path in paths if path.suffix in (LOG_EXPORT_ENDING, ".part")]
    known = {kiosk.kiosk_id for kiosk in store.kiosks()}
    # A kiosk that was upgraded since the last reading has left both kinds, and the unsigned ones came first.
    exports.sort(key=lambda path: (not _is_unsigned(path), path))
    receipts = _forgive_superseded([_read_log_export(path, key, store, trusted) for path in exports])
    return [replace(one, new_kiosk=bool(one.report and one.report.kiosk_id not in known)) for one in receipts]


def by_kiosk(receipts: list[Receipt]) -> list[Receipt]:
    """One for each kiosk, with its newest report and its newest whole one, and one for each problem."""
    merged: dict[str, Receipt] = {}
    for one in sorted(receipts, key=lambda one: one.report.collected if one.report else 0):
        if one.report:
            last = merged.get(one.report.kiosk_id, Receipt(one.path))
            new, locked = last.new_turns + one.new_turns, max(last.locked_turns, one.locked_turns)
            whole = one.whole or last.whole
            merged[one.report.kiosk_id] = replace(one, new_turns=new, locked_turns=locked, problem=None, whole=whole)
    return [*merged.values(), *(Receipt(one.path, problem=one.problem) for one in receipts if one.problem)]


def _forgive_superseded(receipts: list[Receipt]) -> list[Receipt]:
    """A log export that was cut short is no problem once its kiosk has written a whole one."""
    superseded = {
        name for one in receipts if one.whole for name in one.whole.supersedes if name.startswith(one.whole.kiosk_id)
    }
    return [replace(one, problem=None) if one.path.name in superseded else one for one in receipts]


def _read_log_export(path: Path, key: VenueKey, store: VisitStore, trusted: Collection[str]) -> Receipt:
    receipt = Receipt(path)
    try:
        report, frames = _open_log_export(path, key)
        if not _is_shallow(report.health, MAX_HEALTH_DEPTH):
            raise FoyerError(f"{path}: its health report is not one that a kiosk writes")
        if store.signer(report.kiosk_id) not in (None, report.signer) and report.kiosk_id not in trusted:
            raise FoyerError(
                f"{path}: it claims to be from kiosk {report.title}, which did not sign it, so it was not read. If "
                f"it has had an older Foyer, use `foyer stick read --trust {report.kiosk_id}`; otherwise delete it"
            )
        store.add_report(report)
        receipt = replace(receipt, report=report)
        while turns := decode(next(frames), list[SealedTurn], path):
            added = store.add_turns(report, turns)
            receipt = Receipt(path, report, receipt.new_turns + added.turns, receipt.locked_turns + added.locked)
    except FoyerError as error:
        return replace(receipt, problem=str(error))
    except OSError as error:
        return replace(receipt, problem=f"{path}: {CUT_SHORT if error.errno == errno.EIO else error.strerror}")
    return replace(receipt, whole=report)


def _open_log_export(path: Path, key: VenueKey) -> tuple[Report, Iterator[bytes]]:
    """Its report, and the frames after it."""
    frames = _frames(path, key)
    magic, first = next(frames), next(frames)
    if magic == UNSIGNED_MAGIC:
        return replace(decode_record(first, Report, path), signer=None, clock_trusted=False), frames
    report = decode_record(first[SIGNATURE_BYTES:], Report, path)
    checked = _checked(chain([first], frames), report.signer, path)
    next(checked)
    return report, checked


def _checked(frames: Iterator[bytes], signer: bytes | None, path: Path) -> Iterator[bytes]:
    previous = b""
    for frame in frames:
        signature, content = frame[:SIGNATURE_BYTES], frame[SIGNATURE_BYTES:]
        if not (signer and content and is_signed_by(signer, "log", Signed(previous + content, signature))):
            raise FoyerError(f"{path}: it has been altered since its kiosk signed it")
        previous = signature
        yield content


def _is_unsigned(path: Path) -> bool:
    with suppress(OSError, FoyerError), open_plain(path) as file:
        return file.read(len(UNSIGNED_MAGIC)) == UNSIGNED_MAGIC
    return False


def _is_shallow(value: object, depth: int) -> bool:
    children = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return all(depth > 0 and _is_shallow(child, depth - 1) for child in children)


def _frames(path: Path, key: VenueKey) -> Iterator[bytes]:
    """The magic, then each box's content. Raises at the file's end, which a whole export's reader never reaches."""
    cut_short = FoyerError(f"{path}: {CUT_SHORT}")
    with open_plain(path) as file:
        if (magic := file.read(len(MAGIC))) not in (MAGIC, UNSIGNED_MAGIC):
            raise cut_short if MAGIC.startswith(magic) else FoyerError(f"{path}: damaged, or made by a newer Foyer")
        yield magic
        while len(header := file.read(LENGTH.size)) == LENGTH.size:
            (length,) = LENGTH.unpack(header)
            if length > MAX_FRAME_BYTES or len(sealed := file.read(length)) < length:
                break
            if (content := key.unseal(sealed)) is None:
                raise FoyerError(f"{path}: it is damaged, or sealed to a newer key than this laptop has")
            yield content
    raise cut_short
