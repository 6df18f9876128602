"""Exports Moonshine, and finds how hard to steer it."""
