"""What runs on the kiosk. Nothing here imports the laptop's packages or a training framework."""

import locale
import os
import sys

# onnxruntime reads this as it is imported. Without it, it gathers usage reports and tries to send them.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

# NumPy reads this as it is imported. Its threads spin after each small product, on the cores that the models need.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# espeak and pocketsphinx give the C library their paths in UTF-8. Windows would read them in its code page, and so
# find nothing in the folders of a user called José.
if sys.platform == "win32":
    locale.setlocale(locale.LC_CTYPE, ".UTF-8")
