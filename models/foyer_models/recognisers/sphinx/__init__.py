"""Makes pocketsphinx's language model."""
