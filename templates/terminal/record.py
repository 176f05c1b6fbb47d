"""One student's whole record in the terminal, for an appeal."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from exercises.errors import printable
from templates.marked_script import MarkedScript, as_typed
from templates.terminal.script import script_view, step_title

Answers = Mapping[str, Mapping[str, object]]


def _columns(rows: Iterable[Sequence[str]], count: int) -> Table:
    table = Table.grid(padding=(0, 2))
    for at in range(count):
        table.add_column(overflow="fold", no_wrap=at == 0)
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    return table


def record_view(
    facts: Mapping[str, str],
    script: MarkedScript | None,
    other_submissions: Sequence[tuple[str, Answers]],
    events: Sequence[tuple[str, str, str]],
) -> Iterator[RenderableType]:
    """Each event is its time in ISO form, who acted, and what they did."""
    yield _columns(facts.items(), 2)
    if script:
        yield from script_view(script)
        keys = [
            (step_title(step), "; ".join(step.key))
            for question in script.questions
            for step in question.steps
            if step.key
        ]
        if keys:
            yield Group(Text("The key, where it differs", "bold"), _columns(keys, 2))
    titles = {
        (question.id, step.name): step_title(step)
        for question in (script.questions if script else ())
        for step in question.steps
        if step.label
    }
    for title, answers in other_submissions:
        written = [
            (titles.get((question, step), f"{question}.{step}"), "; ".join(as_typed(answer)))
            for question, steps in answers.items()
            for step, answer in steps.items()
        ]
        yield Group(Text(title, "bold"), _columns(written, 2))
    dated = [
        (f"{datetime.fromisoformat(when).astimezone():%Y-%m-%d %H:%M %Z}", who, what)
        for when, who, what in events
    ]
    yield Group(Text("History", "bold"), _columns(dated, 3) if dated else Text("Nothing yet."))
