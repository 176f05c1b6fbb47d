"""The pages on which staff sort scanned pages and confirm how their boxes were read."""
