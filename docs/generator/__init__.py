"""Writes the parts of docs/reference/ that the code knows. Run it as `python -m docs.generator`."""
