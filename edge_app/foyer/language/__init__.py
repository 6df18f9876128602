"""What code asks of a language, and the shared code that reads a language's data."""
