"""Finds sound cards by what they are and where they are plugged in, never by their number, which changes."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from foyer.core.errors import FoyerError
from foyer.core.files import StateFile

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
        self._usual = self._file.found.card if self._file.found else None

    def choose(self) -> tuple[str, str]:
        """ALSA's name for the device, and a person's."""
        cards = find_cards(self.part)
        wanted = self.wanted.strip() or "auto"
        if wanted.lower() != "auto":
            for field in ("port", "name", "id"):
                for card in cards:
                    if getattr(card, field).casefold() == wanted.casefold():
                        return card.alsa_name, str(card)
            return wanted, wanted
        if _default_is_configured() or not (cards or self._usual):
            return "default", "ALSA's default device"
        card = self._as_usual(cards)
        return card.alsa_name, str(card)

    def _as_usual(self, cards: list[Card]) -> Card:
        usual = self._usual
        if usual:
            # A replacement or a better card takes over. A socket with nothing in it must not, or nobody would know.
            cards = [card for card in cards if card.rank <= usual.rank]
            cards.sort(key=lambda card: (card.rank, card.name != usual.name, card.port != usual.port))
            if not cards:
                raise FoyerError(f"{usual} is not connected")
        if cards[0] != usual:
            self._usual = cards[0]
            with suppress(OSError):
                self._file.write(_Remembered(cards[0]))
        return cards[0]


def _default_is_configured() -> bool:
    files = map(os.path.expandvars, ALSA_CONFIGURATIONS)
    return "ALSA_CONFIG_PATH" in os.environ or any(map(os.path.exists, files))
