"""What reading an answer gives."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from exercises.engine.shapes import Cells
from exercises.errors import quoted


class UnreadableError(Exception):
    """The message says why, in words for the student."""


@dataclass
class Reading:
    """The cells that could be read, and the reason for each thing that could not."""

    cells: Cells = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)

    @contextmanager
    def noting_problems(self) -> Iterator[None]:
        """Notes an UnreadableError and goes on, so that one bad cell does not cost the others."""
        try:
            yield
        except UnreadableError as error:
            self.problems.append(str(error))

    def fill(self, entries: list[tuple[Any, Any]]) -> None:
        """Sets the cells. A label that has two different answers gets neither."""
        first: Cells = {}
        for label, cell in entries:
            if first.setdefault(label, cell) != cell:
                self.problems.append(f"there are two different answers for {label}")
                first[label] = None
        self.cells = {label: cell for label, cell in first.items() if cell is not None}

    def without_prose(self, text: str, belongs: Callable[[str], object]) -> str:
        """A stray remark on a line of its own is noted, and the lines around it are read."""
        lines = [line for line in text.split("\n") if line]
        kept = list(filter(belongs, lines))
        if not kept:
            return text
        self.problems += [f"{quoted(line)} was left out" for line in lines if not belongs(line)]
        return "\n".join(kept)
