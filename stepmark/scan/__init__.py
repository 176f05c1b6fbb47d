"""Marking paper: scanned pages are sorted, read, confirmed and handed back."""
