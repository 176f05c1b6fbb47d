"""A solved example, one step at a time."""

from exercises.engine.answer_blocks import answer_block
from exercises.engine.blocks import say
from exercises.engine.plain_text import plain_text
from exercises.engine.problem import Problem, key_steps
from exercises.engine.shapes import Machine, trace_of
from stepmark.practice.dialogue import Dialogue
from stepmark.practice.display import show_statement, show_step, show_worked
from templates.terminal.blocks import answer_view


def walk_through(dialogue: Dialogue, problem: Problem) -> None:
    screen, decimals = dialogue.screen, problem.givens.decimals
    dialogue.actions = {"problem": lambda: show_statement(screen, problem)}
    show_statement(screen, problem)
    for asked in key_steps(problem).values():
        step = asked.step
        show_step(screen, problem, step, asked.scene() if asked.scene else ())
        for hint in step.hints:
            screen.remark(plain_text(say(hint)), "cyan")
        if (trace := trace_of(step.shape)) and trace.machine:
            _walk_moves(dialogue, trace.machine, asked.value)
            screen.show(answer_view(answer_block(step, asked.cells, decimals)))
        else:
            dialogue.pause("Enter shows it worked > ")
            show_worked(screen, asked, decimals)


def _walk_moves(dialogue: Dialogue, machine: Machine, moves: list[str]) -> None:
    dialogue.screen.draw(machine.scene([]))
    for number, move in enumerate(moves, 1):
        dialogue.pause("Enter shows the next move > ")
        dialogue.screen.say(f"Move {number} is {move}:")
        dialogue.screen.draw(machine.scene(moves[:number]))
