"""`export gradescope`: the zip, and what its instructor should know."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib import import_module, metadata
from pathlib import Path

from exercises.errors import InputError, counted
from stepmark.exam.built_exam import BuiltExam, at_work_in
from stepmark.exam.standing_decisions import standing_attendance, standing_overrides
from stepmark.exports.gradescope.snapshot import SNAPSHOT_NAME, snapshot
from stepmark.exports.gradescope.uploads import email_key
from stepmark.files.text import write_whole
from stepmark.name_list import listed
from stepmark.store.records import Student
from templates.environment import BUILT_IN

PACKAGES = ("stepmark", "templates", "grader", "exercises")
SCRIPTS = ("setup.sh", "run_autograder")

# These serve only to print PDFs and to draw in a terminal. The zip asks for every other dependency.
NOT_NEEDED_TO_MARK = {"pypdfium2", "rich", "tylax", "typst", "zxing-cpp"}
MOST_NAMED = 10


@dataclass(frozen=True)
class Autograder:
    """`points` leaves out the open questions."""

    file: Path
    students: int
    points: float
    notes: list[str]


def export_autograder(folder: Path, out: Path | None) -> Autograder:
    with at_work_in(folder) as session:
        exam, decisions = session.exam(), session.store.decisions()
    _require_shipped_kinds(exam)
    _require_automatic_choices(exam)
    file = out or folder / "exports" / "gradescope.zip"
    write_whole(file, _zipped(dict(_contents(exam))))
    notes = list(_notes(exam))
    is_excused = "excused" in standing_attendance(decisions).values()
    if is_excused or any(standing_overrides(decisions).values()):
        notes.append("Overrides and excusals are not in the zip. Set those marks in Gradescope.")
    by_hand = (each for each in exam.definition.counted if each.is_open and not each.bonus)
    points = exam.definition.points - sum(question.points for question in by_hand)
    return Autograder(file, len(exam.students), round(points, 2), notes)


def _require_shipped_kinds(exam: BuiltExam) -> None:
    from_packages = {entry.name.lower() for entry in metadata.entry_points(group="stepmark.kinds")}
    for question in exam.definition.questions:
        if question.own_kind is None and question.kind in from_packages:
            raise InputError(
                f"Question {question.id}: the kind {question.kind} comes from another package, "
                'which the zip cannot carry. Name its Python file instead: kind = "file.py".'
            )


def _require_automatic_choices(exam: BuiltExam) -> None:
    for question in exam.definition.counted:
        section = exam.definition.section_of(question)
        if question.is_open and section and section.counting:
            raise InputError(
                f"Question {question.id} is open, and does not count for every student. Gradescope "
                "would add a person's mark to every total. Mark this exam with `stepmark grade`."
            )


def _contents(exam: BuiltExam) -> Iterator[tuple[str, bytes]]:
    for name in SCRIPTS:
        # A checkout on Windows may have given the scripts CRLF, which Bash cannot run.
        yield name, (BUILT_IN / "exports" / name).read_bytes().replace(b"\r\n", b"\n")
    yield "requirements.txt", "".join(f"{line}\n" for line in _requirements()).encode()
    yield SNAPSHOT_NAME, snapshot(exam)
    for package in PACKAGES:
        root = Path(import_module(package).__path__[0])
        for path in sorted(filter(Path.is_file, root.rglob("*"))):
            parts = path.relative_to(root).parts
            if not any(part.startswith((".", "__pycache__")) for part in parts):
                yield "/".join(["packages", package, *parts]), path.read_bytes()


def _requirements() -> list[str]:
    """Floors, not pins: the versions installed here may need a newer Python than the image's."""
    declared = [line for line in metadata.requires("stepmark") or () if "extra ==" not in line]
    by_name = {re.split(r"[^\w.-]", line)[0].lower(): line for line in declared}
    return [line for name, line in by_name.items() if name not in NOT_NEEDED_TO_MARK]


def _zipped(contents: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in contents.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, without which the mode is ignored.
            entry.external_attr = (0o100755 if name in SCRIPTS else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _listed(students: Sequence[Student]) -> str:
    ids = listed([student.id for student in students], MOST_NAMED)
    return f"{counted(len(students), 'student')} ({ids})"


def _notes(exam: BuiltExam) -> Iterator[str]:
    uses = Counter(email_key(student.email) for student in exam.students)
    way_out = (
        "They are found only if Gradescope has their id as their SID. "
        "Mend the roster, then build and export again."
    )
    if without := [each for each in exam.students if not email_key(each.email)]:
        yield f"There is no email for {_listed(without)}. {way_out}"
    if sharing := [
        each for each in exam.students if each.email and uses[email_key(each.email)] > 1
    ]:
        yield f"An email is shared among {_listed(sharing)}. {way_out}"
    if any(not sheet.student.id for sheet in exam.sheets):
        yield "A spare sheet is marked only once it is assigned. After `assign`, export again."
    for question in exam.definition.counted:
        if question.is_open:
            yield (
                f"Question {question.id} is open, and waits for a person. In Gradescope, turn on "
                f"manual grading and give it {counted(question.points, 'point')}."
            )
    if any(question.bonus for question in exam.definition.counted):
        yield "A bonus may pass the maximum, so set no ceiling on the score in Gradescope."
    if (rule := exam.definition.submission) != "last":
        yield f"The exam counts the {rule} submission, but Gradescope counts the active one."
