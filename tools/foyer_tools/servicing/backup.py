"""A key in a file, locked by a code that is made with it. Nobody picks the code, so nobody picks a weak one."""

import base64
import hashlib
import re
import secrets
from dataclasses import dataclass
from pathlib import Path

import msgspec
from nacl import exceptions, secret

from foyer.core.errors import FoyerError
from foyer.core.files import decode_record, read_record, write_record
from foyer_tools.servicing.secret import VenueKey

CODE_BYTES = 15  # 120 bits: too many to guess, so no slow hash is needed
_LOOK_ALIKES = str.maketrans("018", "OIB")  # base 32 has none of these digits


@dataclass(frozen=True)
class _Backup:
    venue: str
    locked_key: bytes
    format: int = 1


def _box(code: str) -> secret.SecretBox:
    letters = re.sub(r"[^A-Z0-9]", "", code.upper()).translate(_LOOK_ALIKES)
    return secret.SecretBox(hashlib.blake2b(letters.encode(), person=b"foyer backup", digest_size=32).digest())


def write_backup(key: VenueKey, path: Path) -> str:
    """Returns the code that opens it."""
    if path.exists():
        raise FoyerError(f"{path}: it exists already; choose another name")
    code = "-".join(re.findall("....", base64.b32encode(secrets.token_bytes(CODE_BYTES)).decode()))
    write_record(path, _Backup(key.venue, bytes(_box(code).encrypt(msgspec.json.encode(key)))))
    return code


def read_backup(path: Path, code: str) -> VenueKey:
    try:
        content = _box(code).decrypt(read_record(path.resolve(), _Backup).locked_key)
    except exceptions.CryptoError as error:
        raise FoyerError(f"{path}: that is not this backup's code, or the file is damaged") from error
    return decode_record(content, VenueKey, path)
