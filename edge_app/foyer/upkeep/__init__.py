"""Staying up and being serviced: health, the visit log, sticks and updates."""
