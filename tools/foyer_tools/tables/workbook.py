"""Opens an xlsx or ods workbook as its author sees it."""

import io
import warnings
import zipfile
from collections.abc import Callable
from pathlib import Path

from foyer_tools.tables.problems import Place, Problems
from foyer_tools.tables.sheet import InDoubtError, Sheet, TooLargeError
from foyer_tools.tables.text import read_bytes

MAX_UNPACKED_BYTES = 256 * 2**20


def read_workbook(path: Path, wanted: Callable[[str], bool], problems: Problems) -> dict[str, Sheet]:
    """Every sheet that is not hidden, by name. Those that are not wanted are left unread, and so empty."""
    from foyer_tools.tables.ods import ods_sheets  # slow to import
    from foyer_tools.tables.xlsx import xlsx_sheets

    if (content := read_bytes(path, problems)) is None:
        return {}
    find_sheets = ods_sheets if path.suffix.lower() == ".ods" else xlsx_sheets
    sheets = {}
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise TooLargeError(f"{MAX_UNPACKED_BYTES // 2**20} MB when unpacked")
        with warnings.catch_warnings(action="ignore"):  # about drawings and the like, which are not read
            for name, is_hidden, read in find_sheets(io.BytesIO(content)):
                if not is_hidden:
                    sheets[name] = _read_sheet(read, sheet_source(path, name), problems) if wanted(name) else Sheet()
                elif wanted(name):
                    problems.warn(Place(sheet_source(path, name)), "is hidden, so it is left out")
        return sheets
    except TooLargeError as limit:
        problems.error(Place(str(path)), f"passes the limit of {limit}")
    except Exception:  # the readers pass on whatever the zip and XML layers raise
        cause = f"cannot be opened: it is damaged, has a password or is not really {path.suffix}; save it again"
        problems.error(Place(str(path)), cause)
    return {}


def sheet_source(path: Path, name: str) -> str:
    return f"{path}, sheet {name.strip()}"


def _read_sheet(read: Callable[[], Sheet], source: str, problems: Problems) -> Sheet:
    try:
        return read()
    except InDoubtError as doubt:
        problems.error(Place(source), str(doubt))
        return Sheet()
