"""How fast and how loudly a visitor has asked to be spoken to."""

from dataclasses import replace

from foyer.core.reply import Delivery
from foyer.language.cues import VoiceRequest

PACES = (0.68, 0.82, 1.0, 1.15)
GAINS_DB = (-12.0, -6.0, 0.0, 5.0, 9.0)


def adjusted(delivery: Delivery, requests: frozenset[VoiceRequest]) -> Delivery:
    """One step for each request, as far as the steps go."""
    return replace(
        delivery,
        pace=_step(PACES, delivery.pace, ("faster" in requests) - ("slower" in requests)),
        gain_db=_step(GAINS_DB, delivery.gain_db, ("louder" in requests) - ("quieter" in requests)),
    )


def _step(steps: tuple[float, ...], now: float, by: int) -> float:
    return steps[min(max(steps.index(now) + by, 0), len(steps) - 1)]
