"""The kiosk as a machine: its settings, button, sensor, lamp and browser, and how they are put together."""
