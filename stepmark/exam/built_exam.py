"""A built exam, read from its store."""

import os
import shutil
import threading
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args

from exercises.catalogue import find_kind, topic_of
from exercises.engine.problem import Problem
from exercises.errors import InputError, quoted
from stepmark.exam.definition import Definition
from stepmark.exam.folder import ExamFolder
from stepmark.exam.roster import id_key, without_zeros
from stepmark.exam.signatures import rules_signature
from stepmark.exam.workers import Workers
from stepmark.store.connection import open_store
from stepmark.store.records import Attempt, Sheet, Sitting, Student
from stepmark.store.store import Store

# Marking this many scripts is about as much work as printing one sheet.
SCRIPTS_PER_SHEET = 2

# A code is letters and the digits 2 to 7, so these can only be misread letters.
_LOOKALIKES = str.maketrans("018", "OIB", " -")


def sheet_code(typed: str) -> str:
    return typed.strip().upper().translate(_LOOKALIKES)


@dataclass(frozen=True)
class BuiltExam:
    """`students` are in roster order. `sheets` are all that were ever issued, oldest first."""

    code: str
    definition: Definition
    students: list[Student]
    sheets: list[Sheet]
    former_ids: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def by_code(self) -> dict[str, Sheet]:
        return {sheet.code: sheet for sheet in self.sheets}

    @cached_property
    def _by_student(self) -> dict[str, list[Sheet]]:
        by_student, sittings = defaultdict(list), get_args(Sitting)
        for sheet in sorted(self.sheets, key=lambda each: sittings.index(each.sitting)):
            by_student[sheet.student.id].append(sheet)
        return dict(by_student)

    def sheets_of(self, student: Student) -> list[Sheet]:
        """The main sheet first, then spares, then a make-up. The last is likeliest to be sat."""
        return self._by_student.get(student.id, [])

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {student.id: at for at, student in enumerate(self.students)}

    def having_ids(self, ids: Collection[str]) -> list[Student]:
        """In roster order."""
        places = {self._positions[each] for each in ids if each in self._positions}
        return [self.students[at] for at in sorted(places)]

    @cached_property
    def _by_id(self) -> dict[str, Student | None]:
        found: dict[str, Student | None] = {}
        for student in self.students:
            bare = without_zeros(student.id)
            found[bare] = None if bare in found else student
        found |= {id_key(student.id): student for student in self.students}
        # Sheets that were printed before a rename bear the old id.
        renamed = {
            spelling(old): found.get(id_key(new))
            for spelling in (without_zeros, id_key)
            for old, new in self.former_ids.items()
        }
        return renamed | found

    def find_student(self, typed: str) -> Student | None:
        """By id. `7` finds 007, whose zeros a spreadsheet has dropped, unless 07 fits too."""
        return self._by_id.get(id_key(typed)) or self._by_id.get(without_zeros(typed))

    @cached_property
    def _ids(self) -> dict[str, list[str]]:
        ids = defaultdict(list)
        for spelling, student in self._by_id.items():
            ids[student.id if student else ""].append(spelling)
        return ids

    def ids_of(self, student: Student) -> tuple[str, ...]:
        """The spellings by which `find_student` knows them."""
        return tuple(self._ids.get(student.id, ()))

    def student(self, typed: str) -> Student:
        if student := self.find_student(typed):
            return student
        raise InputError(f"No student of this exam has the id {quoted(typed)}.")


class Exam:
    """A built exam, as it stood when `open_exam` read it."""

    def __init__(self, _built: BuiltExam, _attempts: Mapping[str, Sequence[Attempt]]) -> None:
        self._built, self._attempts = _built, _attempts

    def students(self) -> list[str]:
        """Ids, in roster order."""
        return [student.id for student in self._built.students]

    def problems(self, student: str) -> dict[str, Problem]:
        """Question id -> problem, on the sheet that the student last handed in or was issued."""
        built, found = self._built, self._built.student(str(student))
        sheets = built.sheets_of(found)
        sheets = [built.by_code[a.sheet] for a in self._attempts.get(found.id, ())] or sheets
        questions = built.definition.questions_on(sheets[-1]) if sheets else ()
        return {question.id: question.problem_on(sheets[-1]) for question in questions}


def read_built(store: Store, folder: ExamFolder) -> BuiltExam:
    record = store.exam()
    if record is None:
        raise InputError(f"{folder.root}: its build did not finish. Run `stepmark build` again.")
    definition, students = Definition.model_validate(record.definition), store.students()
    return BuiltExam(record.code, definition, students, store.sheets(students), store.former_ids())


@dataclass
class ExamSession:
    """What a command or a server has in hand while it works on a built exam."""

    folder: ExamFolder
    store: Store
    workers: Workers
    _read: tuple[str, BuiltExam] | None = None
    _reading: threading.Lock = field(default_factory=threading.Lock)

    def exam(self) -> BuiltExam:
        """Read again only after a build, a regrade or an assignment has changed it."""
        edition = self.store.edition()
        with self._reading:
            if not self._read or self._read[0] != edition:
                self._read = edition, read_built(self.store, self.folder)
            return self._read[1]


@contextmanager
def at_work_in(
    root: Path, workers: Workers | None = None, scripts: int | None = None
) -> Iterator[ExamSession]:
    """Holds the folder's lock, so that no other command changes it meanwhile.

    `scripts` is about how many the command will change, if it is not the whole class.
    """
    folder = ExamFolder(root)
    folder.require_built()
    if workers:
        _start_if_needed(workers, folder, scripts)
    with folder.locked(), open_store(folder.store) as store:
        yield ExamSession(folder, store, workers or Workers())


def _start_if_needed(workers: Workers, folder: ExamFolder, scripts: int | None) -> None:
    """Workers must start before the store is locked, so the amount of work is an estimate."""
    with open_store(folder.store) as store:
        if (record := store.exam()) is None:
            return
        definition = Definition.model_validate(record.definition)
        if scripts is None:
            scripts = store.class_size()
        else:
            # After an upgrade, one override makes everyone's feedback again.
            current = store.count_outputs("results/feedback", rules_signature(definition))
            scripts += max(0, store.count_with_submissions() - current)
    # Workers that are forked afterwards need not each import the kinds.
    for question in definition.questions:
        if topic_of(question.kind):
            find_kind(question.kind)
    workers.expect(scripts // SCRIPTS_PER_SHEET)


def open_exam(folder: str | os.PathLike[str]) -> Exam:
    """Open the folder that `stepmark build` made."""
    found = ExamFolder(Path(folder))
    found.require_built()
    try:
        return _exam_in(found.store, found)
    except InputError:
        if os.access(found.root, os.W_OK) and os.access(found.store, os.W_OK):
            raise
    # An archived store may need bringing up to date, or have a killed command's journal beside it.
    with TemporaryDirectory(prefix="stepmark-") as copy:
        for path in found.root.glob(f"{found.store.name}*"):
            shutil.copyfile(path, Path(copy, path.name))
        try:
            return _exam_in(Path(copy, found.store.name), found)
        except InputError as error:
            raise InputError(str(error).replace(copy, str(found.root))) from None


def _exam_in(path: Path, folder: ExamFolder) -> Exam:
    with open_store(path) as store:
        return Exam(read_built(store, folder), store.attempts())
