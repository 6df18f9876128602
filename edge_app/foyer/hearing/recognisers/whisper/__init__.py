"""Whisper, for every language but English."""
