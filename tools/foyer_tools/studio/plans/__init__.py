"""The Plans tab: places, kiosks and paths, drawn on pictures and written into the author's tables."""
