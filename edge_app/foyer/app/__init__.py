"""Puts the stages together as the pipeline, the kiosk and its commands."""
