"""Times the wait for an answer, in Foyer and in a conventional pipeline."""
