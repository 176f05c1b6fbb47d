"""Expressions, for writing a kind: see docs/reference/kind-api.md."""

from exercises.engine.maths import *  # noqa: F403
from exercises.engine.maths import __all__ as __all__
