"""File names that work on every system."""

import re

_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", re.IGNORECASE)


def not_a_device(name: str) -> str:
    """Windows takes aux.toml for its device AUX, so that becomes _aux.toml."""
    return f"_{name}" if _DEVICE.match(name) else name
