"""Turns a venue's examples into training data."""
