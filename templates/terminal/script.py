"""A marked script in the terminal."""

from collections.abc import Iterator

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from grader.marking.feedback import BUILDS_ON, FOLLOWS
from templates.marked_script import MarkedQuestion, MarkedScript, MarkedStep

COLOURS = {"correct": "green", "follow-through": "cyan", "partial": "yellow", "wrong": "red"}


def script_view(script: MarkedScript) -> Iterator[RenderableType]:
    yield Text(f"{script.name} ({script.student}): {script.score} of {script.out_of}", "bold")
    if script.late:
        yield Text(script.late, "yellow")
    yield from map(_question_view, script.questions)


def _question_view(question: MarkedQuestion) -> RenderableType:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.expand = True
    for title, width in (("step", 13), ("marks", 9), ("verdict", 14)):
        table.add_column(title, width=width)
    table.add_column("written, and feedback", overflow="fold", ratio=1)
    for step in question.steps:
        verdict = Text(_verdict(step), COLOURS.get(step.verdict, "magenta"))
        score = "?" if step.verdict == "pending" else step.score
        table.add_row(step_title(step), f"{score}/{step.out_of}", verdict, _remarks(step))
    heading = f"{question.heading} ({question.id}): {question.score} of {question.out_of}"
    return Group(Text(heading, "bold"), table)


def step_title(step: MarkedStep) -> str:
    """Such as "2(b) total". The name is the one that `stepmark override` takes."""
    return f"{step.label} {step.name}".strip()


def _verdict(step: MarkedStep) -> str:
    """A step that follows rightly from a wrong method loses marks through no fault of its own."""
    return "method cost" if step.feedback.startswith(f"{FOLLOWS} {BUILDS_ON}") else step.verdict


def _remarks(step: MarkedStep) -> Text:
    remarks = Text("; ".join(step.lines), "dim" if step.verdict == "correct" else "")
    if step.feedback:
        colour = COLOURS.get(step.verdict, "magenta")
        remarks.append("\n" if step.written else "")
        remarks.append(f"{step.heading}. " if step.mistake else "", f"bold {colour}")
        remarks.append(step.feedback, colour)
    return remarks
