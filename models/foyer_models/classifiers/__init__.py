"""Trains the classifiers, and sets their thresholds."""
