"""The voice: sentences that the build rendered, and Piper for the rest."""
