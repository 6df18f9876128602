"""The one thing that a kiosk says with no bundle, and so with no voice."""

from pathlib import Path

# "This kiosk has no venue loaded. Please tell a member of staff."
# Rendered by Piper's en_US-ljspeech-medium (MIT; trained on LJ Speech, which is in the public domain).
NO_VENUE_SOUND = Path(__file__).with_suffix(".ogg")
