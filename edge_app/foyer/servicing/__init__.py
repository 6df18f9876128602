"""Sticks, signed orders, trusted keys and bundle updates."""
