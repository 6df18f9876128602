"""The commands that the plain install can run."""
