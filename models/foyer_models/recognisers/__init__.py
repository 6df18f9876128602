"""Makes each recogniser ready for a venue."""
