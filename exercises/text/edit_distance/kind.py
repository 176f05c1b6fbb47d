"""Minimum edit distance: the table row by row, the distance, and a cheapest alignment."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice, pairwise
from random import Random

from exercises.authoring import (
    Ask,
    Block,
    Difficulty,
    Formula,
    Frame,
    Grid,
    Kind,
    Lines,
    Mistake,
    Names,
    Number,
    Step,
    Table,
    Text,
    Variation,
    printed,
    say,
)
from exercises.text.edit_distance.givens import Givens, Options, draw_strings
from exercises.text.edit_distance.table import (
    DELETE,
    INSERT,
    KEEP,
    OPPOSITE,
    SUBSTITUTE,
    SWAP,
    Cell,
    Costs,
    Editor,
    Move,
)

ZERO_EDGES = Mistake(
    "zero-edges",
    "You put 0s along the edge. To or from the empty string, every item costs something.",
    main=True,
    title="Zeros along the edges",
)
CHARGES_MATCH = Mistake(
    "charges-match", "You paid for a diagonal step between equal items. That is free.", main=True
)
OTHER_COST = Mistake(
    "other-substitution-cost",
    "You used another cost for a substitution. Use the one that the question gives.",
    main=True,
)
SWAPS_COSTS = Mistake(
    "swaps-costs", "You exchanged the costs of inserting and of deleting.", main=True
)
NO_SWAP = Mistake(
    "ignores-transposition", "You missed a swap of two neighbours, which is cheaper.", main=True
)
LEAST_OF_ROW = Mistake(
    "least-of-last-row", "You took the least of the last row. The distance is its last cell."
)
WRONG_WAY = Mistake(
    "edits-the-target",
    "You exchanged insertions and deletions. The edits turn the source into the target.",
    main=True,
)
FROM_THE_END = Mistake("edits-from-the-end", "You listed the edits backwards. Begin at the start.")

EDGE_HINTS = (
    "Row 0 compares the empty string with longer and longer beginnings of the other.",
    "Start at 0, and add the cost of one step across for each cell.",
)
DISTANCE_HINTS = ("Which cell covers both strings in full?", "Read the last cell of the last row.")
ALIGNMENT_HINTS = (
    "Walk back from the last cell, each time to a cell that gave it its value.",
    "A diagonal step keeps or substitutes. Any other inserts or deletes. Then reverse the list.",
)
EMPTY = "empty"
# For outputs that must list the right answers. Marking accepts any number of them.
MOST_LISTED = 50


def _recurrence(editor: Editor) -> str:
    down, across = f"D(i-1, j) + {editor.delete}", f"D(i, j-1) + {editor.insert}"
    return rf"D(i, j) = \min({down}, {across}, D(i-1, j-1) + c)"


def statement(given: Givens) -> list[Block]:
    editor, item = given.editor, given.unit[:-1]
    swap = f" Swapping two neighbouring {given.unit} costs 1, and neither is edited again."
    down, across = (given.source, given.target)[:: 1 if given.rows == "source" else -1]
    return [
        say(
            f"Turn “%s” into “%s” at the least cost, {item} by {item}.", given.source, given.target
        ),
        say(
            f"Inserting a {item} costs %s, deleting one costs %s, and substituting one costs %s. "
            f"Keeping one is free.{swap * bool(editor.swap)}",
            given.insertion_cost,
            given.deletion_cost,
            given.substitution_cost,
        ),
        say(
            f"Row $i$ of the table is for the first $i$ {given.unit} of “%s”, and column $j$ "
            "for the first $j$ of “%s”. Each cell $D(i, j)$ holds the least cost for those two.",
            down,
            across,
        ),
    ]


def work(given: Givens, ask: Ask) -> None:
    editor = given.editor
    columns = tuple(f"{j}. {item}" for j, item in enumerate([EMPTY, *editor.across]))
    table: list[list[float]] = []
    for i in range(len(editor.down) + 1):
        row = editor.next_row(table)
        written = ask(
            _row_step(editor, i, Grid(columns, whole=True)),
            row,
            partial(wrong_rows, editor, table),
            working=partial(_worked, editor, [*table, row]),
            pictures=partial(_row_frames, editor, [*table, row]),
        )
        table = [*table, [*map(float, written)]]
    ask(
        Step("distance", "The edit distance.", Number(True), role="final", hints=DISTANCE_HINTS),
        table[-1][-1],
        {LEAST_OF_ROW: min(table[-1])},
    )
    _ask_for_alignment(given, table, ask)


def _row_step(editor: Editor, i: int, shape: Grid) -> Step:
    if not i:
        return Step("row0", "Row 0, for the empty string.", shape, weight=0.5, hints=EDGE_HINTS)
    swap = " After a swap, also try $D(i-2, j-2) + 1$." * bool(editor.swap)
    hints = (
        "Take the cheapest way into each cell: from above, from the left or along the diagonal.",
        f"${_recurrence(editor)}$, where $c$ is 0 for a match and else {editor.substitute}.{swap}",
    )
    return Step(f"row{i}", say("Row %s, for “%s”.", i, editor.down[i - 1]), shape, hints=hints)


def wrong_rows(editor: Editor, above: Costs) -> dict[Mistake, list[float]]:
    """The mistakes that change the next row, with the row that each gives."""
    misled = {
        CHARGES_MATCH: replace(editor, keep=editor.substitute),
        OTHER_COST: replace(editor, substitute=2 if editor.substitute == 1 else 1),
        SWAPS_COSTS: replace(editor, insert=editor.delete, delete=editor.insert),
        NO_SWAP: replace(editor, swap=None),
    }
    wrong = {mistake: each.next_row(above) for mistake, each in misled.items() if each != editor}
    wrong[ZERO_EDGES] = editor.next_row(above, 0) if above else [0] * (len(editor.across) + 1)
    right = editor.next_row(above)
    return {mistake: row for mistake, row in wrong.items() if row != right}


def _as_edits(given: Givens, names: Sequence[str]) -> list[str]:
    """Turns the table's moves into edits of the source, or back.

    With the target down the side, insertions and deletions change places.
    """
    return list(names) if given.rows == "source" else _opposite(names)


def _opposite(names: Sequence[str]) -> list[str]:
    return [OPPOSITE.get(name, name) for name in names]


def _ask_for_alignment(given: Givens, table: Costs, ask: Ask) -> None:
    editor = given.editor

    def edits_like(written: Sequence[str]) -> list[str]:
        path = editor.way_back(table, _as_edits(given, written))
        return _as_edits(given, [move.name for move in path])

    names = (KEEP, SUBSTITUTE, INSERT, DELETE, *[SWAP] * given.transposition)
    prompt = say(
        "Any cheapest alignment, as the edits of “%s” from left to right. Each is one of: %s.",
        given.source,
        ", ".join(names),
    )
    edits, path = edits_like(()), editor.way_back(table)
    cells = [*(move.origin for move in path), editor.corner]
    tied = islice(editor.cheapest_paths(table, editor.corner), 1, MOST_LISTED)
    shape = Names(names, ordered=True)
    ask(
        Step("alignment", prompt, shape, weight=1.5, role="final", hints=ALIGNMENT_HINTS),
        edits,
        {WRONG_WAY: _opposite(edits), FROM_THE_END: edits[::-1]},
        also=[_as_edits(given, names) for names in tied],
        nearest=lambda written: edits_like(shape.value(written)),
        working=lambda: [_picture(editor, table, cells), _aligned(given, path, cells)],
        pictures=lambda: [
            Frame(say("Back along “%s”.", edits[at]), [_picture(editor, table, cells[at:])])
            for at in reversed(range(len(path)))
        ],
    )


def _sum_at(editor: Editor, table: Costs, i: int, j: int) -> Text:
    terms = [
        f"{printed(table[row][column])} + {printed(cost)}"
        for _, (row, column), cost in editor.moves_into(i, j)
    ]
    least = rf"\min({', '.join(terms)})" if len(terms) > 1 else "".join(terms)
    return Text((Formula(" = ".join(filter(None, [f"D({i}, {j})", least, printed(table[i][j])]))),))


def _worked(editor: Editor, table: Costs) -> list[Block]:
    i = len(table) - 1
    return [Lines([_sum_at(editor, table, i, j) for j in range(len(table[i]))])] if i else []


def _picture(editor: Editor, table: Costs, lit: Collection[Cell]) -> Table:
    """The table as it is printed. Cells that are not yet worked out are left empty."""
    header, rows = [EMPTY, *editor.across], []
    for i, item in enumerate([EMPTY, *editor.down]):
        filled = [*map(printed, table[i])] if i < len(table) else []
        rows.append([item, *filled, *[""] * (len(header) - len(filled))])
    return Table(["", *header], rows, [(i, j + 1) for i, j in lit])


def _row_frames(editor: Editor, table: Costs) -> list[Frame]:
    *above, row = table
    i, frames = len(above), []
    for j, cost in enumerate(row):
        origins = [move.origin for move in editor.moves_into(i, j) if move.total(table) == cost]
        picture = _picture(editor, [*above, row[: j + 1]], [(i, j), *origins])
        frames.append(Frame(_sum_at(editor, table, i, j), [picture]))
    return frames


def _aligned(given: Givens, path: Sequence[Move], cells: Sequence[Cell]) -> Table:
    editor, ends = given.editor, list(pairwise(cells))
    down = [" ".join(editor.down[a[0] : b[0]]) or "–" for a, b in ends]
    across = [" ".join(editor.across[a[1] : b[1]]) or "–" for a, b in ends]
    source, target = (down, across) if given.rows == "source" else (across, down)
    edits = _as_edits(given, [move.name for move in path])
    return Table(["", *edits], [["source", *source], ["target", *target]])


def draw(random: Random, difficulty: Difficulty, options: Options) -> Givens | None:
    """In the row where a mistake first shows, no other mistake may give the same numbers."""
    if (given := draw_strings(random, difficulty, options)) is None:
        return None
    table, shown = given.editor.table(), set[Mistake]()
    for i in range(len(table)):
        wrong = wrong_rows(given.editor, table[:i])
        rows = list(wrong.values())
        if any(rows.count(row) > 1 for mistake, row in wrong.items() if mistake not in shown):
            return None
        shown.update(wrong)
    return given if {CHARGES_MATCH, OTHER_COST} <= shown else None


KIND = Kind(
    name="edit-distance",
    title="Minimum edit distance",
    summary="The table of least costs, the distance, and an alignment",
    givens=Givens,
    options=Options,
    draw=draw,
    statement=statement,
    work=work,
    variations=[
        Variation("Every edit costs 1", substitution_cost=1),
        Variation("A substitution costs 2", substitution_cost=2),
        Variation("With swaps of neighbours", transposition=True),
        Variation("Word by word", unit="words"),
    ],
    keywords=("Levenshtein", "Damerau", "dynamic programming", "backtrace", "spelling"),
)
