"""The classifiers, each of which scores every answer for a question."""
