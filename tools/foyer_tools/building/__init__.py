"""The steps that turn a venue into a bundle."""
