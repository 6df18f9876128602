"""Makes Whisper ready for a venue and its languages."""
