"""The kiosk as a computer: its settings, button, sensor, lamp and browser, and how they are put together."""
