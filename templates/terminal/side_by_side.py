"""A student's competing scripts in the terminal, a column for each."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.table import Table
from rich.text import Text

from exercises.errors import printable
from templates.marked_script import MarkedQuestion, MarkedScript, MarkedStep
from templates.terminal.script import step_title


def side_by_side(headings: Sequence[str], scripts: Sequence[MarkedScript | None]) -> Table:
    """Each question's mark, and what was written in each step where the scripts differ."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for heading in ("", *headings):
        table.add_column(_text(heading), overflow="fold", vertical="top")

    def add(label: str, cells: Iterable[str], style: str = "") -> None:
        table.add_row(*map(_text, (label, *cells)), style=style)

    add("total", map(_mark, scripts), "bold")
    by_id = [{each.id: each for each in script.questions} if script else {} for script in scripts]
    for name in dict.fromkeys(name for own in by_id for name in own):
        questions = [own.get(name) for own in by_id]
        number = next(each.number for each in questions if each)
        add(f"Question {number or name}", map(_mark, questions), "bold")
        steps = [each.steps if each else () for each in questions]
        titles = {step.name: step_title(step) for own in steps for step in own}
        written = [{step.name: _written(step) for step in own} for own in steps]
        for step, title in titles.items():
            if len(set(cells := [own.get(step, "") for own in written])) > 1:
                add(f"  {title}", cells)
    return table


def _text(words: str) -> Text:
    return Text("\n".join(map(printable, words.split("\n"))))


def _mark(marked: MarkedScript | MarkedQuestion | None) -> str:
    return f"{marked.score} of {marked.out_of}" if marked else "no mark"


def _written(step: MarkedStep) -> str:
    """As it was read, so that a scan and a file with the same values look alike."""
    if step.unread or not any(cell.written for cell in step.cells):
        return " ".join(step.written)
    return " ".join(cell.written or "_" for cell in step.cells)
