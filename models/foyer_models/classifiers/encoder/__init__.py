"""The default classifier: a sentence encoder, tuned on the venue."""
