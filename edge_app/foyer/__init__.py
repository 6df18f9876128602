"""What runs on the kiosk. Nothing here imports the laptop's packages or a training framework."""
