"""Moonshine, steered by the venue's words."""
