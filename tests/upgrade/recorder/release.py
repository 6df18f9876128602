"""The internals that `readings` needs, by the names that they had in 0.1.0. They never change."""

from foyer.bundle import Bundle
from foyer.events import Chose
from foyer.upkeep.board import Board
from foyer.upkeep.selftest import self_test
from foyer.upkeep.upkeep import Places as KioskPaths
from foyer_tools.reading import read_venue

from foyer.audio import cards as sound_cards
from foyer.device.settings import SettingsStore
from foyer_tools.studio.api import open_studio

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
    return fake_kiosk.upkeep
