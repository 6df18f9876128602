"""The kiosk on a laptop."""
