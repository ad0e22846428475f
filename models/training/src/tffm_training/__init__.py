"""Training and export of the TFFM retinal artery and vein networks. For research use."""

import os

# Otherwise ONNX Runtime reports each session to Microsoft, with an ID for the computer.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
