"""Exports Piper voices."""
