"""Turns a word processor's file into a web page with the same look, so that one reader decides what can be seen."""

import io
import zipfile

from foyer_tools.visible.unreadable import UnreadableError

OFFICE_TEXTS = {".docx", ".odt"}
MAX_UNPACKED_XML_BYTES = 32 * 2**20
MAX_UNPACKED_BYTES = 256 * 2**20


def from_office(content: bytes, suffix: str) -> str:
    """Comments, notes, page headers and tracked deletions are left out. Hidden and struck text is styled as such."""
    from foyer_tools.visible.odt import odt_html  # slow to import
    from foyer_tools.visible.word import word_html

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = archive.infolist()
            xml_bytes = sum(member.file_size for member in members if member.filename.endswith(".xml"))
            if xml_bytes > MAX_UNPACKED_XML_BYTES or sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
                limits = f"{MAX_UNPACKED_XML_BYTES // 2**20} MB of text, or {MAX_UNPACKED_BYTES // 2**20} MB in all"
                raise UnreadableError(f"passes the limit of {limits}, when unpacked; split it")
            return odt_html(archive) if suffix == ".odt" else word_html(io.BytesIO(content))
    except (UnreadableError, ImportError):
        raise
    except Exception as error:  # the libraries pass on whatever the zip and XML layers raise
        cause = f"cannot be opened: it is damaged, has a password or is not really {suffix}; save it again"
        raise UnreadableError(cause) from error
