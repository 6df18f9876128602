"""The language of most tests."""

from foyer.language.loading import load

ENGLISH = load("en-GB")
words, plain = ENGLISH.text.words, ENGLISH.text.plain
