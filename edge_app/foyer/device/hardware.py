"""Everything that is plugged in, opened as the device settings say."""

from collections.abc import Callable
from pathlib import Path
from typing import Self

from foyer.audio.capture import AlsaMicrophone
from foyer.audio.devices import STALL_S
from foyer.audio.playback import AlsaSpeaker
from foyer.audio.sound_cards import CardChooser
from foyer.core import events
from foyer.core.events import Fault
from foyer.device.controls import Controls
from foyer.device.settings import SettingsStore


class Hardware:
    """A context manager. A part that is missing is a fault, never an error."""

    def __init__(
        self, settings: SettingsStore, data: Path, send: Callable[[events.Input], None], held: Callable[[], None]
    ) -> None:
        self.settings = settings
        self.microphone = AlsaMicrophone(CardChooser("microphone", settings.current.microphone, data))
        self.speaker = AlsaSpeaker(CardChooser("speaker", settings.current.speaker, data))
        self.controls = Controls(send, held)

    def __enter__(self) -> Self:
        self.microphone.open()
        self.speaker.open()
        self.follow_settings()
        return self

    def __exit__(self, *_: object) -> None:
        self.controls.close()
        self.microphone.close()
        self.speaker.close()

    @property
    def faults(self) -> list[Fault]:
        sound = filter(None, (self.microphone.fault, self.speaker.fault))
        return [*sound, *self.controls.faults, *self.settings.faults]

    @property
    def needs_restart(self) -> bool:
        return self.microphone.needs_restart or self.speaker.needs_restart

    def wait_until_tried(self) -> None:
        for device in (self.microphone, self.speaker):
            device.tried.wait(3 * STALL_S)

    def follow_settings(self) -> None:
        settings = self.settings.current
        self.microphone.use(settings.microphone)
        self.speaker.use(settings.speaker)
        self.controls.connect(settings)
