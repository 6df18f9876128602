"""The internals that `readings` needs, by the names that they have today. Follow a rename here."""

from foyer.app.selftest import self_test
from foyer.audio import sound_cards
from foyer.core.bundle import Bundle
from foyer.core.events import Chose
from foyer.device.board import Board
from foyer.device.settings import SettingsStore
from foyer.servicing.paths import KioskPaths
from foyer_tools.studio.api import open_studio
from foyer_tools.venue_reader import read_venue

__all__ = [
    "Board",
    "Bundle",
    "Chose",
    "KioskPaths",
    "SettingsStore",
    "open_studio",
    "read_venue",
    "self_test",
    "sound_cards",
    "state_of",
]


def state_of(fake_kiosk):
    return fake_kiosk.state
