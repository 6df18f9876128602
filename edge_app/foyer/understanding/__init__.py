"""Reads a question once, and decides from that reading and the conversation what to do with it."""
