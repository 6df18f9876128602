"""Messages for the system journal, at a rate that cannot fill a card."""

import logging
import time
from collections.abc import Callable

MESSAGES_AN_HOUR = 120
REPEAT_S = 600.0


class RateLimit(logging.Filter):
    def __init__(self, monotonic: Callable[[], float] = time.monotonic) -> None:
        super().__init__()
        self._now = monotonic
        self._recent: list[tuple[float, str]] = []

    def filter(self, record: logging.LogRecord) -> bool:
        now, message = self._now(), record.getMessage()
        self._recent = [(at, text) for at, text in self._recent if at > now - 3600]
        repeated = any(text == message and at > now - REPEAT_S for at, text in self._recent)
        if repeated or len(self._recent) >= MESSAGES_AN_HOUR:
            return False
        self._recent.append((now, message))
        return True


def log_to_journal() -> None:
    """Standard error is the journal under systemd."""
    handler = logging.StreamHandler()
    handler.addFilter(RateLimit())
    logging.basicConfig(format="%(message)s", handlers=[handler])
    logging.getLogger("foyer").setLevel(logging.INFO)
    # Piper's warnings quote what it is saying, and an answer can repeat a visitor's words.
    logging.getLogger("piper").setLevel(logging.CRITICAL)
