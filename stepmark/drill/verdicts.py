"""What a drill says of a wrong answer: where it is off and why, but never the right values."""

from exercises.blocks import Table
from exercises.mistakes import Mistake
from exercises.shapes import Grid
from exercises.steps import show_cell
from grader.judging import Judgement
from stepmark.drill.faults import advice, summary
from stepmark.drill.screen import Screen
from templates.terminal import indented
from templates.terminal_tables import FittedTable


def name_mistake(screen: Screen, mistake: Mistake | None) -> None:
    if mistake:
        screen.remark(mistake.explanation, lead=f"{mistake.name}: ")


def show_faults(screen: Screen, judgement: Judgement, decimals: int) -> None:
    shape = judgement.asked.step.shape
    screen.remark(" ".join(summary(judgement)), "red", lead="✗ Not right. ")
    if isinstance(shape, Grid) and len(shape.keys) > 1:
        screen.show(indented(FittedTable(_as_written(shape, judgement), "✗ ", "bold red")))
    name_mistake(screen, judgement.mistake)
    for sentence in advice(judgement, decimals):
        screen.remark(sentence)


def _as_written(shape: Grid, judgement: Judgement) -> Table:
    written, width = judgement.reading.cells, len(shape.columns)
    rows = [
        [label, *(show_cell(written.get((row, column), "")) for column in range(width))]
        for row, label in enumerate(shape.rows or [""])
    ]
    return Table(["", *shape.columns], rows, [(row, at + 1) for row, at in judgement.wrong])
