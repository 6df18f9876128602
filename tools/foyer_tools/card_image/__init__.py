"""Puts a venue into a copy of the card image, with no root and no mounting."""
