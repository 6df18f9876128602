"""From a meaning to a spoken reply: dialogue, templates, hours, search and the voice."""
