"""Which moves of a parser's trace a person must check. A trace is judged by running it."""

from collections.abc import Iterator, Sequence

from exercises.engine.shapes import Machine, Trace
from grader.marking.traces import judge_trace

# A move that loses marks is confirmed if this many sound moves follow it, since the student then
# went on from it.
WITNESSES = 2


def suspect_moves(
    shape: Trace, machine: Machine, moves: Sequence[str], confirmed: set[int], is_named: bool
) -> list[int]:
    """The positions of the moves to check. Changing one of them may be all that the trace needs.

    `is_named` says that the trace is exactly what a known misconception gives.
    """
    share = judge_trace(machine, moves).share
    if share == 1:
        return []
    open_moves = [at for at in range(len(moves)) if at not in confirmed]
    best = {at: max(_shares_with_another(shape, machine, moves, at)) for at in open_moves}
    if mending := [at for at in open_moves if best[at] == 1]:
        return mending
    if is_named:
        return []
    faults = [at for at in _faults(machine, moves) if at not in confirmed]
    return sorted({*faults, *(at for at in open_moves if best[at] > share)})


def _shares_with_another(
    shape: Trace, machine: Machine, moves: Sequence[str], at: int
) -> Iterator[float]:
    """What the trace would earn with this move replaced by each other one, or crossed out."""
    for other in [[], *([code] for code, _ in shape.moves if code != moves[at])]:
        yield judge_trace(machine, [*moves[:at], *other, *moves[at + 1 :]]).share


def _faults(machine: Machine, moves: Sequence[str]) -> Iterator[int]:
    """The first illegal move and the costly ones before it, or else unconfirmed costly moves."""
    costs: list[int] = []
    for at, move in enumerate(moves):
        if (cost := machine.costs(moves[:at]).get(move)) is None:
            yield from (each for each, lost in enumerate(costs) if lost)
            yield at
            return
        costs.append(cost)
    for at, cost in enumerate(costs):
        after = costs[at + 1 :]
        if cost and (len(after) < WITNESSES or any(after[:WITNESSES])):
            yield at
