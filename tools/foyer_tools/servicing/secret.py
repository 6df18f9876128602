"""The secret half of a venue's key, with every key that it has replaced."""

import hashlib
import secrets
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Annotated, Self

import msgspec
from nacl import exceptions, public

from foyer.core.errors import FoyerError
from foyer.core.keys import CardKey, KeyBytes, PublicKey, Purpose, Signed, sign, signer_of
from foyer.servicing.orders import MAX_REPLACEMENTS
from foyer.visit_log.records import Count


def _derive(seed: bytes, use: bytes) -> bytes:
    return hashlib.blake2b(key=seed, person=use, digest_size=32).digest()


class _Pair:
    """One seed gives both the signing key and the sealing key."""

    def __init__(self, seed: bytes) -> None:
        self._signing = _derive(seed, b"foyer signing")
        sealing = public.PrivateKey(_derive(seed, b"foyer sealing"))
        self.box = public.SealedBox(sealing)
        self.public = PublicKey(signer_of(self._signing), bytes(sealing.public_key))

    def sign(self, purpose: Purpose, value: object) -> Signed:
        return sign(self._signing, purpose, msgspec.json.encode(value))


@dataclass(frozen=True)
class VenueKey:
    venue: str  # its name in venue.toml
    seeds: Annotated[tuple[KeyBytes, ...], msgspec.Meta(min_length=1)] = field(repr=False)  # oldest first
    last_serial: Count = 0
    format: int = 1

    @classmethod
    def make(cls, venue: str) -> Self:
        return cls(venue, (secrets.token_bytes(32),))

    @cached_property
    def _pairs(self) -> list[_Pair]:
        return [_Pair(seed) for seed in self.seeds]

    @property
    def id(self) -> str:
        """Names the venue's folders on the laptop and on sticks. It outlasts a new name and a new key."""
        return self._pairs[0].public.fingerprint

    @property
    def public(self) -> PublicKey:
        return self._pairs[-1].public

    @property
    def for_card(self) -> CardKey:
        """The stick secret outlasts a new key, which could only reach the kiosks under the old secret."""
        return CardKey(self.public.signing, self.public.sealing, _derive(self.seeds[0], b"foyer sticks"))

    def replaced(self) -> Self:
        """Old keys stay, to read what was sealed to them and to lead kiosks to the new one."""
        if len(self.seeds) > MAX_REPLACEMENTS:
            raise FoyerError(f"{self.venue}: a key can be replaced only {MAX_REPLACEMENTS} times")
        return replace(self, seeds=(*self.seeds, secrets.token_bytes(32)), last_serial=0)

    def replacements(self) -> tuple[Signed, ...]:
        return tuple(
            old.sign("replacement", new.public) for old, new in zip(self._pairs, self._pairs[1:], strict=False)
        )

    def sign(self, purpose: Purpose, value: object) -> Signed:
        return self._pairs[-1].sign(purpose, value)

    def unseal(self, sealed: bytes) -> bytes | None:
        """None when it is damaged, or was sealed to some other key."""
        for pair in reversed(self._pairs):
            try:
                return pair.box.decrypt(sealed)
            except exceptions.CryptoError:
                continue
        return None
