"""Marking a list of moves, so that one miswritten move is charged once.

A machine runs the moves as they stand. One slip of the pen can then wreck every later move,
though the student had the right configuration in mind all along.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from exercises.engine.shapes import Machine, Run


class Mend(NamedTuple):
    """The move `written` at this place should be `meant`. Either may be no move at all."""

    place: int
    written: tuple[str, ...]
    meant: tuple[str, ...]

    def applied(self, moves: Sequence[str]) -> list[str]:
        return [*moves[: self.place], *self.meant, *moves[self.place + len(self.written) :]]

    def __str__(self) -> str:
        number = self.place + 1
        if not self.meant:
            return f"Move {number}, {self.written[0]}, is one too many."
        if not self.written:
            return f"Move {number}, {self.meant[0]}, is missing."
        return f"Move {number} should be {self.meant[0]}, not {self.written[0]}."


def judge_trace(machine: Machine, moves: Sequence[str]) -> Run:
    """One wrong, missing or extra move is a slip, even if a misconception would give it too."""
    run = machine.run(moves)
    if run.share == 1 or not (mend := single_mend(machine, moves)):
        return run
    share = (machine.parts - 1) / machine.parts
    told = f"{mend} The other moves are right, so this is charged once."
    # The machine's own account would mislead if it blames the move for more than it now costs.
    return Run(max(run.share, share), (told, *(run.faults[:1] if run.share >= share else ())))


def single_mend(machine: Machine, moves: Sequence[str]) -> Mend | None:
    """The one change that would make these wrong moves right, if there is one.

    A replaced move is preferred to an added or dropped one, and a later place to an earlier.
    """
    mends = sorted(_mends(machine, moves), key=lambda m: (len(m.written) != len(m.meant), -m.place))
    return next((mend for mend in mends if machine.is_right(mend.applied(moves))), None)


def _mends(machine: Machine, moves: Sequence[str]) -> Iterator[Mend]:
    """The changes worth trying: moves that lose no arc, up to the first written move that does."""
    for place in range(len(moves) + 1):
        costs, written = machine.costs(moves[:place]), tuple(moves[place : place + 1])
        sound = [(move,) for move, cost in costs.items() if not cost]
        yield from (Mend(place, (), meant) for meant in sound)
        if written:
            yield from (Mend(place, written, meant) for meant in [*sound, ()] if meant != written)
        is_harmless = not costs and machine.is_right(moves[: place + 1])
        if written not in sound and not is_harmless:
            return
