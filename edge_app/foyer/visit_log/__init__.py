"""What the kiosk keeps about each turn."""
