"""Replaying a problem along a student's own values."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from exercises.engine.ask import Ask, Asked, Value
from exercises.engine.mistakes import Mistake
from exercises.engine.precision import Precision
from exercises.engine.problem import Problem, key_steps, replay
from exercises.engine.shapes import Cells
from exercises.engine.step import near
from grader.marking.judgement import Judgement, judge, matches
from grader.marking.policy import FollowThrough
from grader.reading.answers import read_answer
from grader.reading.outcome import Reading

# If so many cells come out the same in two replays, they were worked from the same numbers, and
# the step's mistakes are the same too.
LARGE = 32


@dataclass
class Script:
    """One student's answers to one problem. Each is read once, however many replays meet it."""

    problem: Problem
    answers: Mapping[str, object]
    readings: dict[str, Reading] = field(default_factory=dict)
    arithmetic: bool = False

    def read(self, asked: Asked) -> Reading:
        name = asked.step.name
        if name not in self.readings:
            shape, raw = asked.step.shape, self.answers.get(name)
            self.readings[name] = read_answer(shape, raw, asked.cells, self.arithmetic)
        return self.readings[name]

    def is_as_key(self) -> bool:
        """Whether every cell agrees with the key, so that there is nothing to follow through."""
        decimals = self.problem.givens.decimals
        for name, asked in key_steps(self.problem).items():
            if asked.step.shape.scoring == "person":
                return False
            is_new, written = name not in self.readings, self.read(asked).cells
            if not (written and matches(asked.cells, written, asked.step.tolerance(decimals))):
                if is_new and len(written) < len(asked.cells):
                    # The gap in a short row is placed by the student's own values, not the key's.
                    del self.readings[name]
                return False
        return True


@dataclass(frozen=True)
class Guess:
    """A guess at what the script does not show.

    `asides` and `blanks` are how numbers with no box, and those whose box is empty, were rounded.
    From the step `exact_from` on, the student kept full precision in the calculator. `mistake`
    was made in a step left blank. The replay stops on meeting the step `until`.
    """

    asides: str | None = None
    blanks: str | None = None
    exact_from: str | None = None
    mistake: Mistake | None = None
    until: str | None = None


@dataclass(frozen=True)
class Hindsight:
    """What earlier replays of the same script have found.

    `others` rounded in other ways, and `explained` names the mistakes that were traced to a blank
    step. Naming mistakes is most of the work, so a replay that differs from `like` only in its
    rounding takes their names from it. `regained` are the steps that are right once an earlier,
    miscopied number is put right.
    """

    others: Sequence["Follower"] = ()
    explained: Mapping[str, Mistake] = field(default_factory=dict)
    like: "Follower | None" = None
    regained: Mapping[str, Judgement] = field(default_factory=dict)


NO_GUESS, NO_HINDSIGHT = Guess(), Hindsight()


def followed(
    script: Script,
    policy: FollowThrough,
    guess: Guess = NO_GUESS,
    hindsight: Hindsight = NO_HINDSIGHT,
) -> "Follower":
    """Judges each step, and goes on from what the student wrote."""
    follower = Follower(script, policy, guess, hindsight)
    if guess is NO_GUESS and script.is_as_key():
        follower.agree_with_key()
    else:
        with suppress(_FarEnoughError):
            replay(script.problem, follower)
    return follower


class _FarEnoughError(Exception):
    """Ends a replay whose later steps are of no interest."""


class _Outcome(NamedTuple):
    """What came of one step. The work goes on from `value`."""

    judgement: Judgement
    carries: bool
    has_gaps: bool
    value: Any


class Follower(Ask):
    """The `ask` of `followed`, which ends up holding a judgement of each step."""

    def __init__(
        self, script: Script, policy: FollowThrough, guess: Guess, hindsight: Hindsight
    ) -> None:
        super().__init__()
        self.script, self.policy, self.guess, self.hindsight = script, policy, guess, hindsight
        self.decimals: int = script.problem.givens.decimals
        self.judgements: dict[str, Judgement] = {}
        self.carried_errors: list[str] = []
        self.dropped_errors: list[str] = []
        self.has_asides = self.has_gaps = False
        # For each step, whether any aside, and any blank, came before it.
        self.rounds_by: dict[str, tuple[bool, bool]] = {}
        self.key = key_steps(script.problem)
        # Shared by the replays that are `like` this one.
        self.outcomes: dict[tuple[Any, ...], _Outcome] = {}

    def agree_with_key(self) -> None:
        """In place of a replay, for a script that is right throughout."""
        self.asked = dict(self.key)
        for name, asked in self.key.items():
            cells, right = asked.cells, asked.step.shape.counted(asked.cells)
            reading = self.script.read(asked)
            self.judgements[name] = Judgement(asked, reading, cells, cells, 1.0, right)

    def on_the_way(self, value: Value) -> Value:
        self.has_asides = True
        mode = self.guess.asides
        return Precision(self.decimals).round_all(value, mode) if mode else value

    def answer(self, asked: Asked) -> Any:
        step = asked.step
        self.rounds_by[step.name] = (self.has_asides, self.has_gaps)
        if step.name == self.guess.until:
            raise _FarEnoughError
        judgement, carries, self.has_gaps, value = self._recalled(asked) or self._outcome(asked)
        self.judgements[step.name] = judgement
        if len(judgement.own) >= LARGE:
            self.asked[step.name] = judgement.asked
        if judgement.wrong:
            (self.carried_errors if carries else self.dropped_errors).append(step.name)
        return value

    def _recalled(self, asked: Asked) -> _Outcome | None:
        """The outcome of this step in an earlier replay that reached it with the same numbers.

        Most ways of rounding leave most steps as they were, so those are judged only once.
        """
        like, step, numbers = self.hindsight.like, asked.step, asked.value
        if not (like and like.script is self.script and isinstance(numbers, np.ndarray)):
            return None
        if asked.also or asked.nearest or step.allows_rounding or step.name not in like.judgements:
            return None  # Then more than the value goes into its judgement.
        habits = self.guess.blanks, self.guess.exact_from in self.asked
        situation = step.name, numbers.tobytes(), habits, self.has_gaps, bool(self.dropped_errors)
        outcome = like.outcomes.get(situation)
        met = outcome.judgement.asked.step if outcome else step
        if outcome is None or (met.shape, met.slack) != (step.shape, step.slack):
            outcome = like.outcomes[situation] = self._outcome(asked)
        # A kind may change the array that it is given.
        return outcome._replace(value=copy(outcome.value))

    def _outcome(self, asked: Asked) -> _Outcome:
        judgement = as_guessed = self.judge(asked)
        mistake, shape = self.guess.mistake, asked.step.shape
        if mistake and not judgement.reading.cells and mistake in asked.mistakes:
            as_guessed = replace(judgement, own=asked.mistaken_cells[mistake])
        carries = bool(judgement.wrong) and self._carries(as_guessed)
        cells = shape.fitted(self._cells_to_go_on_from(as_guessed, carries), as_guessed.own)
        return _Outcome(judgement, carries, self.has_gaps, shape.value(cells))

    def judge(self, asked: Asked) -> Judgement:
        name, hindsight = asked.step.name, self.hindsight
        known = hindsight.like.judgements.get(name) if hindsight.like else None
        others = [other.asked[name] for other in hindsight.others if name in other.asked]
        judgement = judge(
            asked,
            self.key.get(name),
            list({id(each): each for each in others}.values()),
            self.script.read(asked),
            asked.step.tolerance(self.decimals),
            # Rounding in a step that was left blank cannot be seen, so it is allowed for.
            leniency=2 if self.has_gaps else 1,
            explains=known is None,
        )
        if judgement.wrong and name in hindsight.regained:
            return hindsight.regained[name]
        if known and known.mistake and judgement.wrong:
            return replace(judgement, mistake=known.mistake, mistaken=known.mistaken)
        if name in hindsight.explained:
            return replace(judgement, mistake=hindsight.explained[name], mistaken=None)
        return judgement

    def _carries(self, judgement: Judgement) -> bool:
        if self.policy != "guarded":
            return self.policy == "always"
        mostly_right = len(judgement.right) >= len(judgement.wrong)
        credible = mostly_right or judgement.mistake or len(judgement.expected) == 1
        return bool(credible) and not self._is_trivial(judgement)

    def _cells_to_go_on_from(self, judgement: Judgement, carries: bool) -> Cells:
        step, written = judgement.asked.step, judgement.reading.cells
        keeps_precision = self.guess.exact_from in self.asked
        if not keeps_precision and judgement.right == judgement.own.keys():
            return {key: written[key] for key in judgement.own}
        cells = dict(judgement.own)
        if carries and judgement.mistaken:
            cells |= {key: cell for key, cell in judgement.mistaken.items() if key in cells}
            cells |= {key: cell for key, cell in written.items() if not step.shape.counts(key)}
        trusted = judgement.right.union(judgement.wrong if carries else ())
        tolerance = step.tolerance(self.decimals)
        for key, cell in cells.items():
            if key in trusted:
                if not (keeps_precision and near(cell, written[key], tolerance)):
                    cells[key] = written[key]
            elif step.slack and step.shape.counts(key) and not step.shape.rests(key, cell):
                self.has_gaps = True
                if self.guess.blanks and not keeps_precision and isinstance(cell, float):
                    cells[key] = step.precision(self.decimals).round(cell, self.guess.blanks)
        return cells

    def _is_trivial(self, judgement: Judgement) -> bool:
        """Whether the values are all 0 or all equal, which would make the later steps easy.

        One slip is excused, as in 2 2 for 2 3, unless it leaves only zeros or an earlier error was
        not carried.
        """
        values = {judgement.reading.cells[key] for key in (*judgement.right, *judgement.wrong)}
        one_slip = len(judgement.wrong) == 1 and not self.dropped_errors and values != {0}
        return len(values) == 1 and not one_slip
