"""One problem, step by step. The exam's marker judges each answer as it is typed."""

from exercises.engine.answer_blocks import answer_block
from exercises.engine.ask import Asked
from exercises.engine.problem import Problem
from exercises.engine.shapes import Cells, Shape, trace_of
from grader.marking.judgement import Judgement
from stepmark.practice.dialogue import Dialogue, SkipStep
from stepmark.practice.display import Goal, has_picture, show_statement, show_step, show_worked
from stepmark.practice.entry import Entry
from stepmark.practice.hints import TRIES, Hints
from stepmark.practice.route import Route, completed, with_prompts
from stepmark.practice.rows import row_labels
from stepmark.practice.tally import Tally, traps
from stepmark.practice.trace_tutor import Tracer
from stepmark.practice.verdicts import show_faults
from templates.terminal.blocks import answer_view, working_view


class Tutor:
    """Fills `tally` as it goes, so that an interruption loses nothing."""

    def __init__(self, dialogue: Dialogue, problem: Problem, tally: Tally) -> None:
        self.dialogue, self.screen = dialogue, dialogue.screen
        self.problem, self.tally = problem, tally
        self.decimals: int = problem.givens.decimals
        self.route = Route(problem)
        self.goal = Goal(self.screen, problem)

    def run(self) -> None:
        show_statement(self.screen, self.problem)
        weights = {}
        while asked := self.route.next_step:
            weights[asked.step.name] = asked.step.weight
            self._teach(asked)
        earned = sum(weight * self.tally.shares[name] for name, weight in weights.items())
        self.tally.score = earned / (sum(weights.values()) or 1)

    def _show_accepted(self) -> None:
        for name, cells in self.route.accepted.items():
            step = self.route.follower.asked[name].step
            show_step(self.screen, self.problem, step)
            self.screen.show(answer_view(answer_block(step, cells, self.decimals)))

    def _teach(self, asked: Asked) -> None:
        step, hints = asked.step, Hints(self.screen, asked.step, self.tally)

        def pose() -> None:
            show_step(self.screen, self.problem, step, asked.scene() if asked.scene else ())

        def show_again() -> None:
            show_statement(self.screen, self.problem)
            self._show_accepted()
            pose()

        pose()
        self.dialogue.actions = {"problem": show_again}
        if trace_of(step.shape):
            cells = Tracer(self.dialogue, asked, hints, self.tally, self.goal).run()
        elif step.shape.scoring == "person":
            cells = self._take_prose(asked)
        else:
            cells = self._take_tries(asked, hints)
        if cells is None:
            self.tally.shares.setdefault(step.name, 0)
            if not hints.gave_answer:
                show_worked(self.screen, asked, self.decimals)
            cells = step.round_cells(asked.cells, self.decimals)
        elif self.tally.shares[step.name] == 1 and not hints.given:
            self.tally.avoided |= traps(asked, self.decimals)
        self.route = self.route.after(step.name, cells)

    def _take_prose(self, asked: Asked) -> Cells | None:
        """Nobody is here to mark it, so the student compares it with the key's."""
        try:
            Entry(self.dialogue, asked.step.shape, asked.cells).take()
        except SkipStep:
            return None
        self.tally.shares[asked.step.name] = 1
        self.screen.remark("In an exam a person marks this. Compare it with the key.", "dim")
        show_worked(self.screen, asked, self.decimals)
        return asked.cells

    def _take_tries(self, asked: Asked, hints: Hints) -> Cells | None:
        """None if the student gives up, or runs out of tries."""
        name, shape, kept = asked.step.name, with_prompts(asked), Cells()

        def hint() -> None:
            if not hints.give_next():
                self.tally.shares.setdefault(name, 0)
                hints.gave_answer = True
                show_worked(self.screen, asked, self.decimals)
                self.screen.remark("Type it in, or type skip to go on.", "dim")

        self.dialogue.actions["?"] = hint
        if advice := shape.how_to_type():
            self.screen.remark(advice, "dim")
        for tries_left in reversed(range(_tries_for(shape))):
            try:
                cells = Entry(self.dialogue, shape, asked.cells, kept).take()
            except SkipStep:
                return None
            judgement = self.route.after(name, cells).judgement(name)
            self.tally.shares.setdefault(name, judgement.share)
            if judgement.share == 1:
                self._confirm(asked, hints)
                return completed(judgement)
            self.tally.note(judgement.mistake)
            show_faults(self.screen, judgement, self.decimals)
            if not shape.form.is_fixed and cells.keys() == asked.cells.keys():
                shape = shape.prompted(cells)
            kept = _right_rows(shape, judgement)
            if tries_left:
                keeping = " Enter keeps a row in [brackets]." if kept else ""
                self.screen.remark(f"Try again, or type ? for a hint.{keeping}", "dim")
        self.screen.remark("Here it is, worked. The next step goes on from these values.", "dim")
        return None

    def _confirm(self, asked: Asked, hints: Hints) -> None:
        self.screen.remark("", "green", lead="✓ Right.")
        working = asked.working() if asked.working and not hints.gave_answer else ()
        # A picked option may be a guess, so its reason is worth reading too.
        if has_picture(working) or asked.step.shape.options_spelt_out:
            self.screen.show(working_view(working))


def _tries_for(shape: Shape) -> int:
    """A single choice gets one try fewer than it has options, since the last would be certain."""
    if "tick" in shape.form.holds and shape.scoring != "ticks":
        return max(1, min(TRIES, len(shape.form.fields) - 1))
    return TRIES


def _right_rows(shape: Shape, judgement: Judgement) -> Cells:
    good = row_labels(shape).keys() - {shape.row_of(key) for key in judgement.wrong}
    return {k: cell for k, cell in judgement.reading.cells.items() if shape.row_of(k) in good}
