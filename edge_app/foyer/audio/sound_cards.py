"""Finds sound cards by what they are and where they are plugged in, never by their number, which changes."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from foyer.audio import mixer
from foyer.core.errors import FoyerError
from foyer.core.files import StateFile
from foyer.core.sysfs import read_or_nothing

Part = Literal["microphone", "speaker"]

SYSFS = Path("/sys/class/sound")
# With any of these, someone has chosen what `default` means, or a sound server holds the cards.
ALSA_CONFIGURATIONS = ("/etc/asound.conf", "$HOME/.asoundrc", "$XDG_RUNTIME_DIR/pulse", "$XDG_RUNTIME_DIR/pipewire-0")


@dataclass(frozen=True)
class Card:
    id: str  # ALSA's; two cards of one model swap theirs
    name: str
    port: str = ""  # such as "usb-1-1.3"
    device: int = 0

    @property
    def alsa_name(self) -> str:
        # The Pi's HDMI takes only IEC958 frames, which `plughw` does not make.
        return f"sysdefault:CARD={self.id}" if self.is_hdmi else f"plughw:CARD={self.id},DEV={self.device}"

    @property
    def is_hdmi(self) -> bool:
        return "hdmi" in self.id.lower()

    @property
    def rank(self) -> int:
        """Lower is likelier to be meant: what someone plugged in comes before what the board always has."""
        return 3 if self.is_hdmi else 2 if self.id == "Headphones" else 0 if self.port else 1

    def __str__(self) -> str:
        return f"{self.name} ({self.port})" if self.port else self.name


@dataclass(frozen=True)
class _Remembered:
    card: Card
    proven: bool = False  # commissioning has had sound through it; otherwise it is a guess
    gain: Annotated[int, msgspec.Meta(ge=1, le=100)] | None = None
    passed_over: tuple[Card, ...] = ()  # by commissioning
    format: int = 1


def find_cards(part: Part) -> list[Card]:
    cards = []
    for folder in SYSFS.glob("card*"):
        streams = sorted(folder.glob("pcmC*D*" + ("c" if part == "microphone" else "p")))
        with suppress(OSError, IndexError):  # it is just arriving or leaving, or cannot play this part
            card_id = (folder / "id").read_text().strip()
            device = int(streams[0].name.partition("D")[2][:-1])
            plug = (folder / "device").resolve().parent
            port = f"usb-{plug.name}" if (plug / "idVendor").exists() else ""
            name = (plug / "product").read_text(errors="replace").strip() if (plug / "product").exists() else card_id
            cards.append(Card(card_id, name, port, device))
    return sorted(cards, key=lambda card: (card.rank, card.port, card.id))


class CardChooser:
    """Turns a setting into an ALSA device. What "auto" found is remembered, so that its loss is noticed."""

    def __init__(self, part: Part, wanted: str, data: Path) -> None:
        self.part = part
        self.wanted = wanted
        self._file = StateFile(data / f"{part}.json", _Remembered)
        self._usual = self._file.found
        self._card: Card | None = None  # the last chosen
        self._guessed = False

    @property
    def is_guessing(self) -> bool:
        """Whether "auto" has had to take a card that no sound is known to pass through."""
        usual, card = self._usual, self._card
        return self._guessed and not (usual and usual.proven and card and card.name == usual.card.name)

    @property
    def is_missing(self) -> bool:
        """Whether the card that "auto" remembers has gone, with nothing to take its place."""
        usual = self._usual
        return bool(usual and self._is_auto and not any(_may_stand_in(card, usual) for card in find_cards(self.part)))

    def choose(self) -> tuple[str, str]:
        """ALSA's name for the device, and a person's. It is about to be opened, so its card's levels are set too."""
        cards, wanted = find_cards(self.part), self.wanted.strip()
        self._card, self._guessed = None, False
        if not self._is_auto:
            self._card = _named(wanted, cards)
        elif _default_is_configured() or not (cards or self._usual):
            return "default", "ALSA's default device"
        else:
            self._card, self._guessed = self._as_usual(cards), True
        if card := self._card:
            self.set_levels()
            return card.alsa_name, str(card)
        if in_alsa_name := re.match(r"\w+:(?:CARD=)?(\w+)", wanted):
            _set_levels(self.part, in_alsa_name[1], None)
        return wanted, wanted

    def candidates(self, *, afresh: bool = True) -> list[Card | None]:
        """What commissioning may choose among: a proven card alone, unless `afresh`. None is an ALSA device."""
        cards = find_cards(self.part)
        if not self._is_auto:
            return [_named(self.wanted.strip(), cards)]
        if _default_is_configured():
            return [None]
        return [*cards] if afresh or self.is_guessing or self._card not in cards else [self._card]

    def set_levels(self) -> None:
        usual, card = self._usual, self._card
        self.try_gain(usual.gain if usual and card and card.name == usual.card.name else None)

    def try_gain(self, gain: int | None) -> int | None:
        """Sets the chosen card's levels until it is next opened. Returns the gain, if it has one to set."""
        card = self._card
        return _set_levels(self.part, card.id, gain) if card else None

    def settle(self, card: Card | None, gain: int | None) -> bool:
        """Remembers what commissioning found, and says whether that could be saved."""
        others = tuple(other for other in find_cards(self.part) if other != card)
        return card is None or self._remember(_Remembered(card, True, gain, others))

    @property
    def _is_auto(self) -> bool:
        return self.wanted.strip().lower() in ("", "auto")

    def _as_usual(self, cards: list[Card]) -> Card:
        if usual := self._usual:
            # A replacement takes over. A socket with nothing in it must not, or nobody would know.
            cards = [card for card in cards if _may_stand_in(card, usual)]
            cards.sort(
                key=lambda card: (
                    not (usual.proven and card.name == usual.card.name),
                    card.rank,
                    card.name != usual.card.name,
                    card.port != usual.card.port,
                )
            )
            if not cards:
                raise FoyerError(f"{usual.card} is not connected")
        if not usual or (not usual.proven and cards[0] != usual.card):
            self._remember(_Remembered(cards[0]))
        return cards[0]

    def _remember(self, usual: _Remembered) -> bool:
        self._usual = usual
        try:
            self._file.write(usual)
        except OSError:
            return False
        return True


def _named(wanted: str, cards: list[Card]) -> Card | None:
    for field in ("port", "name", "id"):
        for card in cards:
            if getattr(card, field).casefold() == wanted.casefold():
                return card
    return None


def _may_stand_in(card: Card, usual: _Remembered) -> bool:
    # Only its port tells a card from its twin. Any other is known by name, wherever it is plugged in.
    was_passed_over = any(
        card.name == other.name and (card.port == other.port or card.name != usual.card.name)
        for other in usual.passed_over
    )
    return card.rank <= usual.card.rank and not was_passed_over


def _set_levels(part: Part, card_id: str, gain: int | None) -> int | None:
    for control in SYSFS.glob("card*/controlC*"):
        if read_or_nothing(control.with_name("id")) == card_id:
            number = int(control.name.removeprefix("controlC"))
            if part == "microphone":
                return mixer.open_up_microphone(number, gain)
            mixer.open_up_speaker(number)
    return None


def _default_is_configured() -> bool:
    files = map(os.path.expandvars, ALSA_CONFIGURATIONS)
    return "ALSA_CONFIG_PATH" in os.environ or any(map(os.path.exists, files))
