"""Synthetic visitors, noise and rooms."""
