"""What runs on the kiosk. Nothing here imports the laptop's packages or a training framework."""

import os

# onnxruntime reads this as it is imported. Without it, it gathers usage reports and tries to send them.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
