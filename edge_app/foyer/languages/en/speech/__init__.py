"""Turns written English into the words that a person would say, and those into sounds."""
