"""Scores a bundle on a file of test questions."""
