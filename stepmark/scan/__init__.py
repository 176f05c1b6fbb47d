"""Marking paper: scanned pages are sorted, read, confirmed and handed back."""

import os

# onnxruntime would report its use to its makers, from a thread that it starts when imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
