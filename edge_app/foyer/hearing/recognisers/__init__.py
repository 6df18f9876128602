"""One folder for each engine that turns sound into words."""
