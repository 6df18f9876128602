"""The laptop's commands."""
