"""What a kiosk holds of a venue's key: it checks signatures, and seals what only the laptop may read."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Annotated, Literal

from msgspec import Meta
from nacl import exceptions, public, signing

from foyer.core.files import decode_record

KeyBytes = Annotated[bytes, Meta(min_length=32, max_length=32)]
Purpose = Literal["order", "replacement", "log"]


@dataclass(frozen=True)
class Signed:
    content: bytes
    signature: Annotated[bytes, Meta(min_length=64, max_length=64)]


def _message_for(purpose: Purpose, content: bytes) -> bytes:
    """What is signed. The purpose keeps a signature for one thing from passing as another."""
    return f"foyer {purpose}\0".encode() + content


def sign(seed: bytes, purpose: Purpose, content: bytes) -> Signed:
    return Signed(content, signing.SigningKey(seed).sign(_message_for(purpose, content)).signature)


def signer_of(seed: bytes) -> bytes:
    """The public half, which checks what this seed signs."""
    return bytes(signing.SigningKey(seed).verify_key)


def is_signed_by(signer: bytes, purpose: Purpose, signed: Signed) -> bool:
    try:
        signing.VerifyKey(signer).verify(_message_for(purpose, signed.content), signed.signature)
    except exceptions.BadSignatureError:
        return False
    return True


@dataclass(frozen=True)
class PublicKey:
    signing: KeyBytes  # Ed25519
    sealing: KeyBytes  # X25519
    format: int = 1

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(self.signing + self.sealing).digest()[:8].hex("-", 2)

    def has_signed(self, purpose: Purpose, signed: Signed) -> bool:
        return is_signed_by(self.signing, purpose, signed)

    def seal(self, content: bytes) -> bytes:
        return public.SealedBox(public.PublicKey(self.sealing)).encrypt(content)

    def follow(self, replacements: Iterable[Signed]) -> tuple["PublicKey", tuple[Signed, ...]]:
        """The key that has taken this one's place, each having signed the next, and the replacements that led there."""
        key, followed = self, []
        for replacement in replacements:
            if key.has_signed("replacement", replacement):
                key = decode_record(replacement.content, PublicKey, "the new key")
                followed.append(replacement)
        return key, tuple(followed)


@dataclass(frozen=True)
class CardKey:
    """The file `venue.pub`. Unlike the public key in it, its stick secret never goes on a stick."""

    signing: KeyBytes
    sealing: KeyBytes
    stick_secret: KeyBytes | None = field(default=None, repr=False)  # opens bundles on sticks; 0.1.0 wrote none
    format: int = 1

    @property
    def public(self) -> PublicKey:
        return PublicKey(self.signing, self.sealing)
