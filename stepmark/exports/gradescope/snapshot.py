"""What marking needs of a built exam, as JSON. It holds no seed and no submission."""

from dataclasses import dataclass, replace

from pydantic import TypeAdapter

from stepmark.exam.built_exam import BuiltExam
from stepmark.exam.definition import Definition
from stepmark.store.records import Sheet, Student

SNAPSHOT_NAME = "exam.json"


@dataclass(frozen=True)
class _Snapshot:
    definition: Definition
    students: list[Student]
    sheets: list[Sheet]
    former_ids: dict[str, str]


def _bare(student: Student) -> Student:
    return Student(student.id, email=student.email)


def snapshot(exam: BuiltExam) -> bytes:
    """It leaves out names, the roster's other columns, and who has large print or extra time."""
    questions = tuple(each.model_copy(update={"picture": ""}) for each in exam.definition.questions)
    private = {"templates": None, "large_print": (), "online": None, "logo": ""}
    kept = _Snapshot(
        exam.definition.model_copy(update=private | {"questions": questions}),
        [_bare(student) for student in exam.students],
        [replace(sheet, student=_bare(sheet.student)) for sheet in exam.sheets],
        dict(exam.former_ids),
    )
    return TypeAdapter(_Snapshot).dump_json(kept)


def restored(data: bytes) -> BuiltExam:
    kept = TypeAdapter(_Snapshot).validate_json(data)
    return BuiltExam("", kept.definition, kept.students, kept.sheets, kept.former_ids)
