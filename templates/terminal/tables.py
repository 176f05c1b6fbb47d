"""Tables and matrices in the terminal. A wide one goes on below, so that no number is split."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest

from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, RenderResult
from rich.measure import Measurement
from rich.segment import Segment
from rich.text import Text as RichText

from exercises.engine.blocks import Matrix, Table
from exercises.engine.plain_text import plain_text
from exercises.engine.rounding import printed

GAP = 2


@dataclass(frozen=True)
class FittedTable:
    """`mark` goes before each stressed cell, so that it stands out with no colour too."""

    table: Table
    mark: str = "*"
    style: str = "bold"

    def __rich_measure__(self, console: Console, options: ConsoleOptions) -> Measurement:
        width = max(_across(piece.values()) for piece in self._pieces(options.max_width))
        return Measurement(width, width)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        """Drawn line by line, since Rich's own tables took a third of the time of feedback."""
        for index, widths in enumerate(self._pieces(options.max_width)):
            yield from [Segment.line()] * bool(index)
            for row in range(len(self._rows)):
                yield from self._drawn(console, row, widths)
                if row == 0:
                    yield from (Segment("─" * _across(widths.values())), Segment.line())

    @cached_property
    def _rows(self) -> list[list[str]]:
        """The header is the first."""
        header = self.table.header
        rows = [[*row, *[""] * len(header)][: len(header)] for row in self.table.rows]
        for row, column in self.table.stressed:
            rows[row][column] = self.mark + rows[row][column]
        return [list(header), *rows]

    def _pieces(self, room: int) -> Iterator[dict[int, int]]:
        """The columns of each, with their widths. Each repeats the labels."""
        widths = [max(1, *map(cell_len, column)) for column in zip(*self._rows, strict=True)]
        labels = {0: widths[0]} if any(row[0] for row in self._rows) else {}
        piece = dict(labels)
        for column, width in enumerate(widths[1:], 1):
            is_full = _across([*piece.values(), width]) > room
            if is_full and piece != labels and not self.table.wordy:
                yield _narrowed(piece, room)
                piece = dict(labels)
            piece[column] = width
        yield _narrowed(piece, room)

    def _drawn(self, console: Console, row: int, widths: dict[int, int]) -> Iterator[Segment]:
        cells = [_wrapped(console, self._rows[row][at], width) for at, width in widths.items()]
        for line in zip_longest(*cells, fillvalue=""):
            for index, ((column, width), text) in enumerate(zip(widths.items(), line, strict=True)):
                is_stressed = (row - 1, column) in self.table.stressed
                style = self.style if is_stressed else "none" if row else "bold"
                spare = " " * (width - cell_len(text))
                padded = text + spare if self.table.wordy or column == 0 else spare + text
                yield Segment(" " * GAP * bool(index) + padded, console.get_style(style))
            yield Segment.line()


def _across(widths: Iterable[int]) -> int:
    return sum(width + GAP for width in widths) - GAP


def _narrowed(widths: dict[int, int], room: int) -> dict[int, int]:
    """The widest columns give way, and their cells wrap."""
    narrowed = dict(widths)
    for _ in range(_across(widths.values()) - room):
        widest = max(narrowed, key=narrowed.__getitem__)
        narrowed[widest] = max(1, narrowed[widest] - 1)
    return narrowed


def _wrapped(console: Console, cell: str, width: int) -> list[str]:
    if cell_len(cell) <= width and "\n" not in cell:
        return [cell]
    return [line.plain.rstrip() for line in RichText(cell).wrap(console, width, overflow="fold")]


@dataclass(frozen=True)
class FittedMatrix:
    """In brackets or, if it is too wide, as a table with numbered rows and columns."""

    matrix: Matrix

    def __rich_measure__(self, console: Console, options: ConsoleOptions) -> Measurement:
        width = max(map(cell_len, self._lines()))
        return Measurement(width, width)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        lines, rows = self._lines(), self.matrix.rows
        if max(map(cell_len, lines)) <= options.max_width:
            yield RichText("\n".join(lines))
            return
        header = [plain_text(self.matrix.name), *map(str, range(1, len(rows[0]) + 1))]
        numbered = [[f"row {at}", *map(printed, row)] for at, row in enumerate(rows, 1)]
        yield FittedTable(Table(header, numbered))

    def _lines(self) -> list[str]:
        cells = [[printed(number) for number in row] for row in self.matrix.rows]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        name, last = f"{plain_text(self.matrix.name)} = ", len(cells) - 1
        lines = []
        for at, row in enumerate(cells):
            left, right = "[]" if not last else "⎡⎤" if not at else "⎣⎦" if at == last else "⎢⎥"
            lead = " " * cell_len(name) if at else name
            lines.append(f"{lead}{left} {'  '.join(map(str.rjust, row, widths))} {right}")
        return lines
