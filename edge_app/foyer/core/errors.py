"""The error that a user can cause and mend."""


class FoyerError(Exception):
    """Its message is one line that names the place, the cause and, where there is one, the next step."""
