"""Looks facts up in the venue's tables, and has the language word them as a reply."""
