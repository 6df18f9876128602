"""Sets a sound card's own levels. Left alone, a USB speaker starts at -20 dB, and a microphone may start muted."""

import re
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import Any

USUAL_GAIN = 70  # percent of the control's range, until commissioning has found a better one
# An unknown control may be a tone control or a route, so it is touched only if it is the card's one volume.
OUTPUTS = re.compile(r"Master|PCM|Speaker|Headphones?|Headset|Front|Line ?Out|Digital|DAC|Playback", re.IGNORECASE)
INPUTS = re.compile(r"Capture|Mic|Microphone|Headset|PCM|Digital|ADC", re.IGNORECASE)
SIDETONES = re.compile(r"Mic|Microphone|Sidetone", re.IGNORECASE)  # a microphone fed to the speaker, which would howl


def open_up_speaker(card_number: int) -> None:
    """Unmutes it at 0 dB, the loudest that does not distort. The volume setting then scales the sound."""
    import alsaaudio as alsa

    for control in _controls(card_number, "Playback", OUTPUTS):
        with suppress(alsa.ALSAAudioError):  # it has no switch
            control.setmute(0)
        with suppress(alsa.ALSAAudioError):  # it has no volume
            # Some cards put 0 dB at the bottom of their scale.
            if _set_to_0_db(control, alsa.PCM_PLAYBACK, otherwise=100) < 50:
                control.setvolume(100, pcmtype=alsa.PCM_PLAYBACK)
    for control in _every_control(card_number):
        if SIDETONES.fullmatch(control.mixer()) and "Playback Mute" in control.switchcap():
            with suppress(alsa.ALSAAudioError):
                control.setmute(1)


def open_up_microphone(card_number: int, gain: int | None) -> int | None:
    """Unmutes it, at `gain` percent or the usual. Returns the gain, or None if the card has none to set."""
    import alsaaudio as alsa

    gain_set = None
    for control in _controls(card_number, "Capture", INPUTS):
        with suppress(alsa.ALSAAudioError):
            control.setrec(1)
        if _has_volume(control, "Capture"):
            with suppress(alsa.ALSAAudioError):
                percent = gain or max(_set_to_0_db(control, alsa.PCM_CAPTURE, otherwise=USUAL_GAIN), USUAL_GAIN)
                control.setvolume(percent, pcmtype=alsa.PCM_CAPTURE)
                gain_set = gain_set or percent
    return gain_set


def _set_to_0_db(control: Any, direction: int, otherwise: int) -> int:
    """Returns where that is, in percent. pyalsaaudio's dB range is garbage for a control that has no such scale."""
    import alsaaudio as alsa

    control.setvolume(otherwise, pcmtype=direction)
    control.setvolume(0, pcmtype=direction, units=alsa.VOLUME_UNITS_DB)  # with no scale, it does nothing
    return int(max(control.getvolume(direction), default=otherwise))


def _has_volume(control: Any, direction: str) -> bool:
    return f"{direction} Volume" in control.volumecap()


def _controls(card_number: int, direction: str, usual: re.Pattern[str]) -> Iterator[Any]:
    volumes = {control.mixer() for control in _every_control(card_number) if _has_volume(control, direction)}
    if direction == "Playback":
        volumes = {name for name in volumes if not SIDETONES.fullmatch(name)}
    for control in _every_control(card_number):
        is_common = "Volume" in control.volumecap()  # one control for both directions
        if (usual.fullmatch(control.mixer()) or volumes == {control.mixer()}) and (
            is_common or any(direction in ability for ability in control.volumecap() + control.switchcap())
        ):
            yield control


def _every_control(card_number: int) -> Iterator[Any]:
    import alsaaudio as alsa

    with suppress(alsa.ALSAAudioError):  # a card that has just gone is reported when it fails to open
        names = alsa.mixers(cardindex=card_number)
        for place, name in enumerate(names):
            index = names[:place].count(name)
            with suppress(alsa.ALSAAudioError), closing(alsa.Mixer(name, index, card_number)) as control:
                yield control
