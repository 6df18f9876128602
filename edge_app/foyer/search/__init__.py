"""Finds a passage in the venue's documents."""
