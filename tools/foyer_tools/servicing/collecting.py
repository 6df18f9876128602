"""Reads the log exports on a stick that has come back. Anyone may have had it, so all on it is checked."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from foyer.core.errors import FoyerError
from foyer.core.files import decode, decode_record, open_plain
from foyer.servicing.log_export import LENGTH, MAGIC
from foyer.servicing.orders import LOG_EXPORT_ENDING, LOGS
from foyer.visit_log.records import Report, SealedTurn
from foyer_tools.servicing.secret import VenueKey
from foyer_tools.servicing.store import VisitStore

MAX_FRAME_BYTES = 32 * 2**20
MAX_HEALTH_DEPTH = 8  # one nested to Python's limit could be stored and then never read


@dataclass(frozen=True)
class Receipt:
    """What came of one log export."""

    path: Path
    report: Report | None = None
    new_turns: int = 0
    locked_turns: int = 0  # their words were sealed to a key that this laptop lacks
    problem: str | None = None


def collect(folder: Path, key: VenueKey, store: VisitStore) -> list[Receipt]:
    """Takes all that can be read from a venue's folder on a stick, and changes nothing there."""
    paths = (path for path in (folder / LOGS).glob("*") if not path.name.startswith("."))  # macOS leaves ._ files
    return [_read_log_export(path, key, store) for path in sorted(paths) if path.suffix in (LOG_EXPORT_ENDING, ".part")]


def _read_log_export(path: Path, key: VenueKey, store: VisitStore) -> Receipt:
    receipt = Receipt(path)
    try:
        frames = _frames(path, key)
        report = decode_record(next(frames), Report, path)
        if not _is_shallow(report.health, MAX_HEALTH_DEPTH):
            raise FoyerError(f"{path}: its health report is not one that a kiosk writes")
        store.add_report(report)
        receipt = replace(receipt, report=report)
        while turns := decode(next(frames), list[SealedTurn], path):
            added = store.add_turns(report, turns)
            receipt = Receipt(path, report, receipt.new_turns + added.turns, receipt.locked_turns + added.locked)
    except FoyerError as error:
        return replace(receipt, problem=str(error))
    except OSError as error:
        return replace(receipt, problem=f"{path}: {error.strerror}")
    return receipt


def _is_shallow(value: object, depth: int) -> bool:
    children = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return all(depth > 0 and _is_shallow(child, depth - 1) for child in children)


def _frames(path: Path, key: VenueKey) -> Iterator[bytes]:
    """Raises at the end of the file, which a whole log export's reader never reaches."""
    cut_short = FoyerError(
        f"{path}: it is cut short or damaged; the kiosk still has its log, so plug the stick in again"
    )
    with open_plain(path) as file:
        if (magic := file.read(len(MAGIC))) != MAGIC:
            raise cut_short if MAGIC.startswith(magic) else FoyerError(f"{path}: damaged, or made by a newer Foyer")
        while len(header := file.read(LENGTH.size)) == LENGTH.size:
            (length,) = LENGTH.unpack(header)
            if length > MAX_FRAME_BYTES or len(sealed := file.read(length)) < length:
                break
            if (content := key.unseal(sealed)) is None:
                raise FoyerError(f"{path}: it is damaged, or sealed to a newer key than this laptop has")
            yield content
    raise cut_short
