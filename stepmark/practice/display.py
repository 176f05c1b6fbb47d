"""Showing a problem, a step, and a step worked."""

from collections.abc import Iterable, Sequence

from rich.text import Text

from exercises.engine.answer_blocks import answer_block
from exercises.engine.ask import Asked
from exercises.engine.blocks import Beside, Block, Graph, Parse
from exercises.engine.problem import Problem, rounding_rule, statement
from exercises.engine.step import Step
from stepmark.practice.screen import Screen
from templates.terminal.blocks import answer_view, drawn, step_view, working_view


def show_heading(screen: Screen, title: str) -> None:
    rule = "─" * max(2, min(screen.console.width, 80) - len(title) - 4)
    screen.show(Text(), Text.assemble(("── ", "dim"), (title, "bold"), (f" {rule}", "dim")))


def show_statement(screen: Screen, problem: Problem) -> None:
    for block in statement(problem):
        screen.say()
        screen.draw([block])
    if rule := rounding_rule(problem):
        screen.say(f"\n{rule}")


def show_step(
    screen: Screen, problem: Problem, step: Step, scene: Iterable[Block] = (), number: int = 0
) -> None:
    """It is labelled as on a sheet: "(b)", or "2(b)" if the problem is question `number` 2."""
    from templates.print.views import step_labels  # Late, so that the statement shows sooner.

    label = step_labels(problem, number).get(step.name, "").removeprefix("0")
    screen.say()
    if blocks := list(scene):
        screen.draw(blocks)
        screen.say()
    screen.show(step_view(step, label))


def show_worked(screen: Screen, asked: Asked, decimals: int) -> None:
    screen.show(working_view(asked.working() if asked.working else ()))
    screen.show(answer_view(answer_block(asked.step, asked.cells, decimals)))


class Goal:
    """The statement's drawings, which a long trace would push off the screen."""

    def __init__(self, screen: Screen, problem: Problem) -> None:
        self.screen, self.shown_at = screen, screen.lines_shown
        self.pictures = [block for block in statement(problem) if has_picture([block])]

    def keep_in_sight(self, coming: Sequence[Block]) -> None:
        screen, console = self.screen, self.screen.console
        if not (screen.is_live and self.pictures):
            return
        height = sum(len(console.render_lines(drawn(block))) for block in coming)
        if screen.lines_shown + height - self.shown_at >= console.height:
            screen.say("\nYou are building:", "dim")
            self.shown_at = screen.lines_shown
            screen.draw(self.pictures)
            screen.say("\nSo far:", "dim")


def has_picture(blocks: Iterable[Block]) -> bool:
    return any(
        has_picture(block.blocks) if isinstance(block, Beside) else isinstance(block, Graph | Parse)
        for block in blocks
    )
