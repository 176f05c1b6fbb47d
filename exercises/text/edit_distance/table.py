"""The table of least costs, and the ways back through it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

KEEP, SUBSTITUTE, INSERT, DELETE, SWAP = "keep", "sub", "ins", "del", "swap"
OPPOSITE = {INSERT: DELETE, DELETE: INSERT}

Cell = tuple[int, int]
Costs = Sequence[Sequence[float]]


class Move(NamedTuple):
    name: str
    origin: Cell
    cost: float

    def total(self, table: Costs) -> float:
        return table[self.origin[0]][self.origin[1]] + self.cost


@dataclass(frozen=True)
class Editor:
    """Turns the items `down` the table into those `across` it. With no `swap`, none is allowed."""

    down: Sequence[str]
    across: Sequence[str]
    insert: float
    delete: float
    substitute: float
    swap: float | None = None
    keep: float = 0

    @property
    def corner(self) -> Cell:
        return len(self.down), len(self.across)

    def moves_into(self, i: int, j: int) -> list[Move]:
        moves = []
        if i and j:
            is_match = self.down[i - 1] == self.across[j - 1]
            name, cost = (KEEP, self.keep) if is_match else (SUBSTITUTE, self.substitute)
            moves.append(Move(name, (i - 1, j - 1), cost))
        if i:
            moves.append(Move(DELETE, (i - 1, j), self.delete))
        if j:
            moves.append(Move(INSERT, (i, j - 1), self.insert))
        if self.swap and min(i, j) > 1 and self.down[i - 2 : i] == self.across[j - 2 : j][::-1]:
            moves.append(Move(SWAP, (i - 2, j - 2), self.swap))
        return moves

    def next_row(self, above: Costs, edge: float | None = None) -> list[float]:
        """The row that follows the rows `above`. Any `edge` is used as its first cell."""
        row = [] if edge is None else [edge]
        table = [*above, row]
        for j in range(len(row), len(self.across) + 1):
            row.append(min((m.total(table) for m in self.moves_into(len(above), j)), default=0))
        return row

    def table(self) -> list[list[float]]:
        rows: list[list[float]] = []
        for _ in range(len(self.down) + 1):
            rows.append(self.next_row(rows))
        return rows

    def cheapest_paths(self, table: Costs, cell: Cell) -> Iterator[list[str]]:
        """The moves of each cheapest path that ends at `cell`."""
        moves = self.moves_into(*cell)
        if not moves:
            yield []
        for move in moves:
            if not any(other.total(table) < move.total(table) for other in moves):
                yield from ([*path, move.name] for path in self.cheapest_paths(table, move.origin))

    def way_back(self, table: Costs, wanted: Sequence[str] = ()) -> list[Move]:
        """A cheapest path, in reading order. At a tie, it follows the moves that are `wanted`."""
        (i, j), path, waiting = self.corner, list[Move](), list(wanted)
        while moves := self.moves_into(i, j):
            cheapest = min(moves, key=lambda move: move.total(table))
            # In a table with a slip, a move may explain a cell without being the cheapest.
            sound = [m for m in moves if m.total(table) in (cheapest.total(table), table[i][j])]
            name = waiting.pop() if waiting else None
            path.append(next((move for move in sound if move.name == name), cheapest))
            i, j = path[-1].origin
        return path[::-1]
