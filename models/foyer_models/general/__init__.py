"""What is the same at every venue: a library of visitors' needs, an encoder adapted to it, and the signs of danger."""
