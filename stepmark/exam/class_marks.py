"""The whole class's marks: worked out from the records or, once released, as they were frozen."""

import json
import zlib
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from exercises.engine.markup import prose
from stepmark.exam.built_exam import BuiltExam, ExamSession
from stepmark.exam.definition import Definition
from stepmark.exam.lateness import Leeway, standing_leeway
from stepmark.exam.marks_cache import Part, Parts, packed_parts, stored_form
from stepmark.exam.overtaken_marks import basis_of, is_overtaken
from stepmark.exam.scripts import Case, Result, abridged, is_abridged, mark_case
from stepmark.exam.standing_decisions import (
    standing_attendance,
    standing_choices,
    standing_overrides,
)
from stepmark.exam.tallies import Tally, tally_of
from stepmark.store.records import Attempt, Student
from templates.marked_script import with_prompts

Held = TypeVar("Held")

_WHOLE = Part[Result]("script", Result)
_SUMMARY = Part[Result]("summary", Result)
_TALLY = Part[Tally]("tally", Tally)


@dataclass(frozen=True)
class ClassMarks:
    """`cases`, `results` and `tallies` run side by side, in roster order.

    A result is unpacked only when it is looked at, so go through the tallies where they will do.
    """

    exam: BuiltExam
    cases: list[Case]
    results: Sequence[Result]
    tallies: Sequence[Tally]
    unmatched: list[Attempt]

    @property
    def overtaken(self) -> list[str]:
        """The students whose released marks lack a later submission or decision."""
        return [each.student for each in self.tallies if each.is_overtaken]


class Record(NamedTuple):
    """All that a student's marks depend on. `frozen` is what was last released, compressed."""

    case: Case
    frozen: bytes | None = None

    def is_released(self) -> bool:
        """A regrade may have left a student pending or excused, and so with no mark to freeze."""
        return bool(self.frozen and json.loads(zlib.decompress(self.frozen))["status"] == "marked")


class Packed(NamedTuple):
    """A whole result, compressed. `prompts` are those of the open questions, by id."""

    data: bytes
    student: Student
    is_released: bool
    prompts: Mapping[str, str]

    def thawed(self) -> Result:
        """A corrected id, name or prompt shows even on released marks."""
        result = _WHOLE.unpacked(self.data)
        script = result.script and with_prompts(result.script, self.prompts)
        script = script and replace(script, student=self.student.id, name=self.student.name)
        return replace(result, student=self.student, script=script, is_released=self.is_released)


@dataclass(frozen=True)
class _OnDemand(Sequence[Held]):
    """A sequence whose items are made from their places, each time that they are looked at."""

    made_at: Callable[[int], Held]
    places: range

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, at: int | slice) -> Any:
        if isinstance(at, slice):
            return replace(self, places=self.places[at])
        return self.made_at(self.places[at])

    def __iter__(self) -> Iterator[Held]:
        return map(self.made_at, self.places)


def _thawing(packed: Sequence[Packed]) -> Sequence[Result]:
    """None is held on to, since a large class of whole results would not fit in memory."""
    return _OnDemand(lambda at: packed[at].thawed(), range(len(packed)))


def class_marks(session: ExamSession, only: Collection[str] | None = None) -> ClassMarks:
    """With `only`, just the students who have those ids. For a list, `class_summary` is quicker."""
    exam = session.exam()
    cases = read_cases(session, exam, only)
    results = _thawing(packed_results(session, exam, records_of(session, cases)))
    tallies = _OnDemand(
        cache(lambda at: _tally(exam.definition, cases[at], results[at])), range(len(cases))
    )
    return ClassMarks(exam, cases, results, tallies, session.store.unmatched())


def class_summary(
    session: ExamSession, only: Collection[str] | None = None, with_scripts: bool = False
) -> ClassMarks:
    """The same marks with abridged scripts, which are enough for every list and table.

    `with_scripts` also keeps the whole script of anyone who has to be marked, so that making their
    feedback next does not mark them again.
    """
    exam = session.exam()
    cases = read_cases(session, exam, only)
    tasks = [(record.case.student.id, record) for record in records_of(session, cases)]
    work = partial(_summary, with_script=with_scripts)
    summaries, tallies = packed_parts(
        session, exam.definition, [_SUMMARY, _TALLY], tasks, work, "Marking"
    )
    results = _OnDemand(cache(lambda at: _SUMMARY.unpacked(summaries[at])), range(len(cases)))
    tallied = list(map(_TALLY.unpacked, tallies))
    return ClassMarks(exam, cases, results, tallied, session.store.unmatched())


def marked_afresh(session: ExamSession, exam: BuiltExam, cases: Sequence[Case]) -> Sequence[Result]:
    """From the records as they are now, ignoring any released marks."""
    return _thawing(packed_results(session, exam, list(map(Record, cases))))


def frozen(results: Sequence[Result]) -> dict[str, bytes]:
    assert not any(map(is_abridged, results))
    return {result.student.id: stored_form(Result).dump_json(result) for result in results}


def read_cases(
    session: ExamSession, exam: BuiltExam, only: Collection[str] | None = None
) -> list[Case]:
    attempts, decisions = session.store.attempts(only), session.store.decisions(only)
    overrides, attendance = standing_overrides(decisions), standing_attendance(decisions)
    choices, leeways = standing_choices(decisions), standing_leeway(decisions)

    def leeway(student: Student) -> Leeway:
        return replace(leeways.get(student.id, leeways[None]), ids=exam.ids_of(student))

    return [
        Case(
            student,
            next(reversed(exam.sheets_of(student)), None),
            [(each, exam.by_code[each.sheet]) for each in attempts.get(student.id, ())],
            overrides.get(student.id, ()),
            attendance.get(student.id),
            choices.get(student.id),
            leeway(student),
        )
        for student in (exam.students if only is None else exam.having_ids(only))
    ]


def records_of(session: ExamSession, cases: Sequence[Case]) -> list[Record]:
    released = session.store.released([case.student.id for case in cases])
    return [Record(case, released.get(case.student.id)) for case in cases]


def packed_results(
    session: ExamSession, exam: BuiltExam, records: Sequence[Record]
) -> list[Packed]:
    pairs = [(each.case, each.frozen if each.is_released() else None) for each in records]
    tasks = [(case.student.id, Record(case)) for case, released in pairs if not released]
    (scripts,) = packed_parts(session, exam.definition, [_WHOLE], tasks, _whole, "Marking")
    fresh = iter(scripts)
    questions = exam.definition.questions
    prompts = {
        q.id: str(prose(q.drawn("", Path()).givens.prompt, q.markup)).strip()
        for q in questions
        if q.is_open
    }
    return [Packed(data or next(fresh), case.student, bool(data), prompts) for case, data in pairs]


def _marked(definition: Definition, case: Case, in_full: bool) -> Result:
    return replace(mark_case(definition, case, in_full=in_full), basis=basis_of(case))


def _tally(definition: Definition, case: Case, result: Result) -> Tally:
    return tally_of(result, is_overtaken(definition, case, result))


def _whole(definition: Definition, record: Record) -> Parts:
    return {_WHOLE: _marked(definition, record.case, in_full=True)}


def _summary(definition: Definition, record: Record, with_script: bool) -> Parts:
    case, parts = record.case, dict[Part[Any], Any]()
    if record.frozen and record.is_released():
        result = abridged(Packed(record.frozen, case.student, True, {}).thawed())
    elif with_script:
        parts[_WHOLE] = whole = _marked(definition, case, in_full=True)
        result = abridged(whole)
    else:
        result = _marked(definition, case, in_full=False)
    return parts | {_SUMMARY: result, _TALLY: _tally(definition, case, result)}
