"""Methods from the papers that no kiosk runs."""
