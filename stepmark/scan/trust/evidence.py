"""Whether the rest of a script confirms that a wrong answer was read correctly.

Suppose that we read a loss as 0.63 where the key has 0.36. If the student's total adds up with 0.63
and not with 0.36, they did write 0.63. Such a later cell is called a witness.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from exercises.engine.precision import reach
from exercises.engine.problem import Problem, key_steps
from exercises.engine.shapes import Cells
from exercises.engine.step import near
from grader.marking.diagnosis import follow
from grader.marking.follower import Follower, Guess, Hindsight, Script, followed
from grader.marking.judgement import Judgement
from grader.reading.outcome import Reading
from stepmark.scan.trust.confusions import Confusions, differences
from stepmark.scan.trust.written import WrittenStep

# A step's name, and the key of a cell in it.
Cell = tuple[str, Any]


@dataclass(frozen=True)
class Evidence:
    """One question's readings, marked with unlimited follow-through.

    That shows what the student's own values lead to. It ignores the exam's policy, so a change of
    policy never changes which readings are trusted.
    """

    problem: Problem
    steps: Mapping[str, WrittenStep]

    @cached_property
    def follower(self) -> Follower:
        answers = {name: step.answer for name, step in self.steps.items()}
        arithmetic = any(step.arithmetic for step in self.steps.values())
        return follow(Script(self.problem, answers, arithmetic=arithmetic), "always")

    @cached_property
    def judgements(self) -> dict[str, Judgement]:
        """The steps that the student's working goes through, then any others that the key has."""
        met, key = self.follower.judgements, key_steps(self.problem)
        return met | {name: self.follower.judge(key[name]) for name in key if name not in met}

    def named(self, name: str) -> set[Any]:
        """The wrong cells that match a known misconception, which confirms how they were read.

        They must outnumber the cells that do not match it, and no misreading may explain them.
        """
        judgement = self.judgements[name]
        written, tolerance = judgement.reading.cells, self.tolerance(name)
        marked = set(filter(judgement.asked.step.shape.counts, written))
        for mistaken in self.misconceptions(name):
            fitting = {k for k in marked if near(written[k], mistaken.get(k), tolerance)}
            telling, misses = fitting - judgement.right, marked - fitting
            if len(telling) > len(misses) and self._is_no_misreading(name, telling):
                return telling
        return set()

    def misconceptions(self, name: str) -> Iterator[Cells]:
        """The cells that each known misconception would give in this step."""
        judgement, key = self.judgements[name], key_steps(self.problem).get(name)
        if judgement.mistaken:
            yield judgement.mistaken
        elif judgement.mistake:  # It was made in a step that is blank.
            misled = followed(self.follower.script, "always", Guess(mistake=judgement.mistake))
            yield from [misled.judgements[name].own] if name in misled.judgements else []
        yield from judgement.asked.mistaken_cells.values()
        yield from key.mistaken_cells.values() if key else ()

    def _is_no_misreading(self, name: str, keys: set[Any]) -> bool:
        """Whether a misreading of the right values is too unlikely to explain these cells.

        That is so if no one misreading explains them all. It is also so if it would have to recur
        in several boxes, unless it is a missed character: a faint pen can lose every minus sign at
        once.
        """
        boxes = [box for key in keys for box in self._differences((name, key))]
        shared = frozenset.intersection(*boxes)
        return not shared or (len(boxes) > 1 and all(read for _, read in shared))

    def is_followed(self, cell: Cell, fellows: Sequence[Any]) -> bool:
        """Whether later steps confirm this wrong reading.

        Every later cell that depends on it must agree with it, and some must disagree with the
        right value. If a single misreading could explain the cell, that takes one strong witness or
        two weak ones. `fellows` are all the wrong cells of its step, since their errors may cancel
        in a sum.
        """
        name, key = cell
        if not self.after(name):
            return False
        first, *others = self._put_right(cell, fellows)
        righted = self.replayed(name, first)
        dependants = list(self._dependants(name, righted))
        if not all(map(self._follows, dependants)):
            return False
        witnesses = [each for each in dependants if self._tells_apart(each, righted)]
        for changes in others:
            if witnesses:
                other = self.replayed(name, changes)
                witnesses = [each for each in witnesses if self._tells_apart(each, other)]
        own = self._differences(cell)
        is_number = _is_numeric(self.judgements[name].reading.cells[key])
        weight = sum(self._weight(each, righted, own, is_number) for each in witnesses)
        return weight >= (2 if len(own) == 1 and own[0] else 1)

    def has_wrong_dependant(self, cell: Cell) -> bool:
        """Whether some later cell that depends on this reading disagrees with it."""
        name, key = cell
        righted = self.replayed(name, {key: self.judgements[name].expected.get(key)})
        return not all(map(self._follows, self._dependants(name, righted)))

    def _put_right(self, cell: Cell, fellows: Sequence[Any]) -> list[Cells]:
        """Changes to try, each supposing that we misread a right value. None removes a row."""
        name, key = cell
        judgement = self.judgements[name]
        read, values = judgement.reading.cells[key], self._right_values(cell)
        if isinstance(read, float) and (tolerance := self.tolerance(name)):
            reaches = [(v, reach(tolerance, v)) for v in values]
            values += [min(max(read, v - far), v + far) for v, far in reaches]
        ways = [{key: value} for value in dict.fromkeys(values or [None])]
        return ways + [{each: judgement.own.get(each) for each in fellows}] * (len(fellows) > 1)

    def _right_values(self, cell: Cell) -> list[Any]:
        """Each value that would be right here, from the student's own working or by the key."""
        name, key = cell
        keyed = key_steps(self.problem).get(name)
        versions = [self.judgements[name].own, *(keyed.valid_cells if keyed else ())]
        return list(dict.fromkeys(cells[key] for cells in versions if key in cells))

    def replayed(self, name: str, changes: Cells) -> Follower:
        """The script, marked again with these cells of the step changed."""
        script = self.follower.script
        cells = {k: c for k, c in (script.readings[name].cells | changes).items() if c is not None}
        changed = replace(script, readings=script.readings | {name: Reading(cells)})
        return followed(changed, "always", hindsight=Hindsight(like=self.follower))

    def after(self, name: str) -> list[str]:
        """The later steps in which the student wrote something."""
        route = list(self.follower.judgements)
        later = route[route.index(name) + 1 :] if name in route else []
        return [each for each in later if self.judgements[each].reading.cells]

    def _dependants(self, name: str, righted: Follower) -> Iterator[Cell]:
        """The later cells whose expected value changes when the reading is put right."""
        for later in self.after(name):
            judgement, other = self.judgements[later], righted.judgements.get(later)
            for key in filter(judgement.asked.step.shape.counts, judgement.reading.cells):
                theirs = other.own.get(key) if other else None
                if not near(judgement.own.get(key), theirs, self.tolerance(later) / 2):
                    yield later, key

    def _follows(self, cell: Cell) -> bool:
        """Whether a later cell agrees with the student's working as we read it.

        A cell that matches only the key does not. It suggests that the earlier value was right, and
        that we misread it.
        """
        name, key = cell
        judgement, loosely = self.judgements[name], 2 * self.tolerance(name)
        versions = judgement.own, judgement.mistaken or {}
        fits = [near(judgement.reading.cells[key], each.get(key), loosely) for each in versions]
        return fits[0] if key in judgement.right else fits[1]

    def _tells_apart(self, cell: Cell, righted: Follower) -> bool:
        """Whether a later cell is right as we read the script, but clearly wrong in `righted`."""
        name, key = cell
        judgement, other = self.judgements[name], righted.judgements.get(name)
        if other is None and (keyed := key_steps(self.problem).get(name)):
            other = righted.judge(keyed)
        if other is None or key not in judgement.right:
            return key in judgement.right
        is_close = near(judgement.reading.cells[key], other.own.get(key), 2 * self.tolerance(name))
        return key not in other.right and not is_close

    def _weight(self, cell: Cell, righted: Follower, own: list[Confusions], of_number: bool) -> int:
        """2 for a strong witness, 1 if it could be chance, and 0 if it shows nothing.

        If we read 17 where the key has 11, a whole-number total that is also one digit off counts
        only 1, so a person checks the box. `own` has the misreadings that would explain the suspect
        cell, and `of_number` says whether that cell is a number.
        """
        name, key = cell
        read, other = self.judgements[name].reading.cells[key], righted.judgements.get(name)
        if not _is_numeric(read):
            # A choice or a ranking is the same for many numbers, and is often guessed.
            return 0 if of_number else 1
        if other is None or key not in other.own:
            return 2
        boxes = self._differences(cell, [other.own[key]])
        if frozenset.intersection(*own, *boxes):
            # One misreading explains both. A 3 that was read as 8 once may be read so again.
            return 0
        is_whole = not isinstance(read, float) or read.is_integer()
        return 1 if is_whole and len(boxes) == 1 and boxes[0] else 2

    def _differences(self, cell: Cell, rights: Sequence[Any] = ()) -> list[Confusions]:
        """The misreadings that would explain a cell, from the right value that is most like it."""
        name, key = cell
        step, read = self.steps[name], self.judgements[name].reading.cells[key]
        text = step.texts[step.places_of[key][-1]] if key in step.places_of else ""
        precision = self.judgements[name].asked.step.precision(self.follower.decimals)
        within = min(self.tolerance(name), precision.tolerance(1.5))
        ways = [
            differences(step.shape, read, right, text, within)
            for right in rights or self._right_values(cell) or [None]
        ]
        nearest = min(ways, key=lambda boxes: (not all(boxes), len(boxes)))
        return nearest or [frozenset()]

    def tolerance(self, name: str) -> float:
        return self.judgements[name].asked.step.tolerance(self.follower.decimals)


def _is_numeric(cell: Any) -> bool:
    return isinstance(cell[0] if isinstance(cell, tuple) and cell else cell, float)
