"""Finding working that fits a classmate's variant and not the student's own.

A cell is foreign to a script if nothing accounts for it: not the key, not the student's own
earlier values, and no known misconception. Honest scripts have few. A pair is listed when most of
a question's foreign cells are ones that a classmate's variant gives, and those values are rare
enough in the class that chance would hardly ever bring such a pair about.
"""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from math import comb, log2
from typing import Any, NamedTuple

from exercises.engine.arcs import Arc
from exercises.engine.problem import Problem, key_steps
from exercises.engine.shapes import Cells
from exercises.engine.step import Step, show_cell
from grader.marking.diagnosis import follow
from grader.marking.follower import Script
from grader.marking.judgement import Judgement

# Beyond the bits that single out one pair in the class: chance lists one class in about 1,000.
MARGIN_BITS = 10
LEAST_CELLS = 4
LEAST_SHARE = 0.6

# Suspects come only from clues that few variants share, which keeps the search linear.
MOST_OWNERS = 12
MOST_SUSPECTS = 5


# The hash of one cell or of three in a row, which is small enough to hold for a whole class.
Clue = int


class Cell(NamedTuple):
    """A cell with each word replaced by its position, so that variants can be compared."""

    place: str
    value: str
    clue: Clue


@dataclass
class Fingerprint:
    """`owned` is what one student's variants give. `foreign` describes each question's other cells.

    `owned` and `foreign_runs` also hold each three cells in a row, which are rarer than one.
    """

    owned: list[Clue] = field(default_factory=list)
    foreign: dict[str, dict[Clue, str]] = field(default_factory=dict)
    foreign_runs: list[Clue] = field(default_factory=list)

    def add(self, question: str, problem: Problem, answers: Mapping[str, object]) -> None:
        decimals, key = problem.givens.decimals, dict[str, Cells]()
        for name, asked in key_steps(problem).items():
            key[name] = keyed = asked.step.round_cells(asked.cells, decimals)
            self._own(list(_cells(question, asked.step, keyed, decimals).values()))
            self.owned.append(_verbatim(question, name, asked.step.shape.json(keyed)))
        judgements = follow(Script(problem, answers), "always").judgements if answers else {}
        for name, judgement in judgements.items():
            is_key = judgement.share == 1 and judgement.reading.cells == key.get(name)
            if is_key and not judgement.wrong:  # Its cells are already owned.
                self.owned.append(_verbatim(question, name, answers.get(name)))
            else:
                self._add_step(question, judgement, answers.get(name), decimals)
        self.owned = list(dict.fromkeys(self.owned))

    def _add_step(self, question: str, judgement: Judgement, raw: object, decimals: int) -> None:
        step, written = judgement.asked.step, judgement.reading.cells
        if step.shape.form.holds & {"tick", "prose"}:
            return
        foreign, code = self.foreign.setdefault(question, {}), f"{question}.{step.name}"
        if judgement.reading.problems and not judgement.share:
            # Copied word for word, an answer names words that this problem does not have.
            foreign[_verbatim(question, step.name, raw)] = f"{code}, verbatim"
        elif written:
            self.owned.append(_verbatim(question, step.name, raw))
        cells = _cells(question, step, written, decimals)
        is_trace = step.shape.scoring == "moves"
        if is_trace:
            wrong: Sequence[Any] = list(cells) if judgement.share < 1 else []
        else:
            wrong = [] if judgement.mistake else judgement.wrong
        self._own([cell for at, cell in cells.items() if at not in wrong])
        if wrong and (len(cells) == 1 or len({cell.value for cell in cells.values()}) > 1):
            self.foreign_runs += _runs(list(cells.values()))
            for at in wrong:
                value = tuple(written.values()) if is_trace else written[at]
                label = "" if is_trace else step.shape.label(at)
                foreign[cells[at].clue] = (
                    f"{code}{', ' if label else ''}{label}: {show_cell(value)}"
                )

    def _own(self, cells: list[Cell]) -> None:
        self.owned += [cell.clue for cell in cells] + _runs(cells)


def _clue(text: str) -> Clue:
    """A hash that is the same in every process, which Python's own `hash` of text is not."""
    return int.from_bytes(blake2b(text.encode(), digest_size=7).digest())


def _verbatim(question: str, step: str, answer: object) -> Clue:
    return _clue(f"{question}.{step} verbatim {''.join(json.dumps(answer, default=str).split())}")


def _runs(cells: list[Cell]) -> list[Clue]:
    clues = [cell.clue for cell in sorted(cells)]
    return [hash(run) for run in zip(clues, clues[1:], clues[2:], strict=False)]


def _cells(question: str, step: Step, cells: Cells, decimals: int) -> dict[Any, Cell]:
    shape, code = step.shape, f"{question}.{step.name}"
    positions = {name: at for at, name in enumerate(getattr(shape, "names", ()))}
    # A printed row is known by its place, unless its label is one of the answer's own words.
    printed = () if shape.is_matrix or "word" in shape.form.holds else shape.form.rows
    rows = {row.fields[0].key: at for at, row in enumerate(printed) if row.label}

    def placed(part: Any) -> str:
        if isinstance(part, tuple):
            return f"({', '.join(map(placed, part))})"
        if isinstance(part, float):
            # 3.0 and 3 are the same answer, and so are -0.0 and 0.
            return str(round(part, decimals) + 0.0).removesuffix(".0")
        return ascii(positions.get(part, part))

    def cell(place: str, value: str) -> Cell:
        return Cell(place, value, _clue(f"{code} {place} {value}"))

    if shape.scoring == "moves":
        return {(): cell("", placed(tuple(cells.values())))} if cells else {}
    return {
        at: cell(
            str(rows[at]) if at in rows else placed(at),
            "the arc" if isinstance(at, Arc) and value == str(at) else placed(value),
        )
        for at, value in cells.items()
        if shape.counts(at)
    }


@dataclass(frozen=True)
class Likeness:
    """`student`'s working fits `classmate`'s variant in these `cells`, out of so many `foreign`."""

    student: str
    classmate: str
    questions: list[str]
    cells: list[str]
    foreign: int


def likenesses(prints: Mapping[str, Fingerprint]) -> list[Likeness]:
    """Strongest first, with at most one classmate for each of a student's questions."""
    # Only a clue that is foreign to someone is ever looked up.
    owners: dict[Clue, list[str]] = {clue: [] for each in prints.values() for clue in _odd(each)}
    for student, each in prints.items():
        for clue in owners.keys() & each.owned:
            owners[clue].append(student)
    enough = 2 * log2(max(len(prints), 2)) + MARGIN_BITS
    found = []
    for student, each in prints.items():
        weighed = [
            (_evidence(each, prints[other], owners, len(prints)), other)
            for other in _suspects(student, each, owners)
        ]
        explained: set[str] = set()
        for evidence, other in sorted(weighed, key=lambda pair: -_bits(pair[0])):
            fresh = {name: part for name, part in evidence.items() if name not in explained}
            cells = [each.foreign[name][c] for name, (_, clues) in fresh.items() for c in clues]
            if _bits(fresh) >= enough and len(cells) >= LEAST_CELLS:
                explained |= set(fresh)
                foreign = sum(len(each.foreign[name]) for name in fresh)
                found.append((_bits(fresh), Likeness(student, other, list(fresh), cells, foreign)))
    return [likeness for _, likeness in sorted(found, key=lambda pair: -pair[0])]


Evidence = dict[str, tuple[float, list[Clue]]]


def _bits(evidence: Evidence) -> float:
    return sum(bits for bits, _ in evidence.values())


def _odd(own: Fingerprint) -> list[Clue]:
    """The foreign cells and runs of a script that has enough of them to be listed."""
    cells = [clue for clues in own.foreign.values() for clue in clues]
    return [*cells, *own.foreign_runs] if len(cells) >= LEAST_CELLS else []


def _suspects(student: str, own: Fingerprint, owners: Mapping[Clue, list[str]]) -> list[str]:
    rare = [owners[clue] for clue in _odd(own) if len(owners[clue]) <= MOST_OWNERS]
    votes = Counter(other for sharing in rare for other in sharing if other != student)
    return sorted(votes, key=lambda other: (-votes[other], other))[:MOST_SUSPECTS]


def _evidence(
    own: Fingerprint, other: Fingerprint, owners: Mapping[Clue, list[str]], class_size: int
) -> Evidence:
    """For each question that mostly fits: the surprise of the fit, in bits, and its cells."""
    evidence, theirs = {}, set(other.owned)
    for question, clues in own.foreign.items():
        shared = [clue for clue in clues if clue in theirs]
        if shared and len(shared) >= LEAST_SHARE * len(clues):
            rarity = sum(log2((class_size + 1) / (len(owners[clue]) + 1)) for clue in shared)
            # Any of the foreign cells might have been the ones to match.
            evidence[question] = rarity - log2(comb(len(clues), len(shared))), shared
    return evidence
