"""A box to read, and its reading. This needs none of the scan extra's libraries."""

from dataclasses import dataclass

from exercises.engine.shapes import Shape
from templates.print.boxes import Holds

WRITTEN = "(written)"


@dataclass(frozen=True)
class BoxToRead:
    """Its place, in millimetres from the page's top left. `words` are those that it may hold."""

    x: float
    y: float
    width: float
    height: float
    holds: Holds
    words: tuple[str, ...] = ()


@dataclass(frozen=True)
class BoxReading:
    """`text` is empty for a blank. With a `doubt`, it is only a guess, and a person must look."""

    text: str = ""
    doubt: str = ""


def words_for(shape: Shape) -> tuple[str, ...]:
    """Every word that a step's boxes may hold, right or wrong."""
    return () if "tick" in shape.form.holds else shape.form.words
