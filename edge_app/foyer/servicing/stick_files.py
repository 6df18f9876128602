"""A bundle's files on a stick. They hold visitors' labelled questions and the staff code, so they are encrypted."""

import hashlib
import math
from collections.abc import Callable, Iterator
from pathlib import Path

from nacl.exceptions import CryptoError
from nacl.secret import SecretBox

from foyer.core.errors import FoyerError
from foyer.core.files import open_plain, sync_file

BLOCK_BYTES = 2**20


class DamagedStick(FoyerError):
    def __init__(self) -> None:
        super().__init__("the stick is damaged or has been altered; prepare it again")


class StickFiles:
    """Each is known by its SHA-256, which also vouches for the order of its blocks. 0.1.0's have no secret."""

    def __init__(self, folder: Path, secret: bytes | None) -> None:
        self._folder = folder
        self._secret = secret
        self._box = SecretBox(secret) if secret else None
        self._extra_bytes = SecretBox.NONCE_SIZE + SecretBox.MACBYTES if secret else 0  # for each block

    def path(self, digest: str) -> Path:
        if self._secret:  # a plain checksum would let a finder test guesses at the content
            digest = hashlib.blake2b(digest.encode(), key=self._secret, digest_size=32).hexdigest()
        return self._folder / digest

    def size(self, digest: str) -> int:
        """Of its content."""
        stored = self.path(digest).lstat().st_size
        return stored - self._extra_bytes * math.ceil(stored / (BLOCK_BYTES + self._extra_bytes))

    def blocks(self, digest: str) -> Iterator[bytes]:
        """No more than it held at first. Raises after the last, unless they had this checksum."""
        hasher = hashlib.sha256()
        with open_plain(self.path(digest)) as file:
            for _ in range(0, self.size(digest), BLOCK_BYTES):
                block = file.read(BLOCK_BYTES + self._extra_bytes)
                try:
                    block = self._box.decrypt(block) if self._box else block
                except CryptoError as error:
                    raise DamagedStick from error
                hasher.update(block)
                yield block
        if hasher.hexdigest() != digest:
            raise DamagedStick

    def is_whole(self, digest: str) -> bool:
        try:
            for _ in self.blocks(digest):
                pass
        except (OSError, FoyerError):
            return False
        return True

    def write(self, digest: str, source: Path, progress: Callable[[int], object]) -> None:
        assert self._box, "only 0.1.0 wrote plain files"
        hasher = hashlib.sha256()
        with source.open("rb") as reader, self.path(digest).open("wb") as writer:
            while block := reader.read(BLOCK_BYTES):
                hasher.update(block)
                writer.write(self._box.encrypt(block))
                progress(len(block))
            sync_file(writer)
        if hasher.hexdigest() != digest:
            raise FoyerError(f"{source}: it changed while it was being copied; prepare the stick again")
