"""Marking paper: scanned pages are sorted, read, confirmed and handed back.

A "scan" is one side of paper on record. A "stray" is a scan that could not be matched to a page of
a sheet. "Filing" a sheet turns its scans into a submission, or updates that submission.
"""

import os

# onnxruntime would report its use to its makers, from a thread that it starts when imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
