"""Decodes sound with any model of tokens, steered by the words of the venue."""
