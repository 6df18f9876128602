"""The error that a document's reader raises."""


class UnreadableError(Exception):
    """Its message is the cause and the next step, and follows the file's name."""
