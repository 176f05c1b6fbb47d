"""`rename` and `remove`: putting right an id that was mistyped in the roster."""

from collections.abc import Sequence

from exercises.errors import InputError, quoted
from stepmark.exam.built_exam import BuiltExam, ExamSession
from stepmark.exam.folder import file_stem
from stepmark.exam.roster import LONGEST_ID, id_key
from stepmark.store import renames
from stepmark.store.records import Decision, Stamp, Student
from stepmark.store.store import Store


def rename(session: ExamSession, typed: str, new: str, stamp: Stamp) -> str:
    """The student keeps their sheets, work, marks and link. Says what was done."""
    store, exam, new = session.store, session.exam(), new.strip()
    student = exam.student(typed)
    if not (0 < len(new) <= LONGEST_ID and new.isprintable()):
        raise InputError(f"An id has 1 to {LONGEST_ID} printable characters.")
    if new == student.id:
        return f"{_named(student)} already has that id."
    for other in exam.students:
        if other != student and id_key(other.id) == id_key(new):
            raise InputError(
                f"{_named(other)} already has the id {quoted(new)}. Rename them first or, if "
                "that entry is a mistake, take it out with `stepmark remove`."
            )
    if not (sheets := exam.sheets_of(student)):
        raise InputError(f"{_named(student)} has no sheet. Build with them on the roster first.")
    with store.writing():
        for gone in (each for each in store.departed() if id_key(each) == id_key(new)):
            sheet = store.any_sheet_of(gone)
            renames.rename(store, gone, f"{gone} (removed {stamp.when})", sheet, stamp)
        renames.rename(store, student.id, new, sheets[0].code, stamp)
    _delete_files(session, exam, student)
    return f"{_named(student)} now has the id {new}, with the same sheet, work and link."


def remove(session: ExamSession, typed: str, stamp: Stamp) -> str:
    """Nothing is erased: the student is back if the roster lists them, or their work arrives."""
    store, exam = session.store, session.exam()
    student = exam.student(typed)
    with store.writing():
        if store.with_work([student.id]):
            raise InputError(
                f"{_named(student)} has work or marks on record, and cannot be removed. If their "
                "id is wrong, use `stepmark rename`; if they have left, record them as excused."
            )
        store.decide([Decision("remove", student.id, {}, "", stamp)])
        store.note_change()
    _delete_files(session, exam, student)
    return f"{_named(student)} is out of the class."


def take_back(store: Store, listed: Sequence[Student], stamp: Stamp) -> None:
    """Students who were removed, and are on the roster again, return with their old sheets."""
    keys = {id_key(student.id) for student in listed}
    back = [each for each in sorted(store.removed()) if id_key(each) in keys]
    store.decide([Decision("return", each, {}, "", stamp) for each in back])


def _named(student: Student) -> str:
    return f"Student {student.id}" + (f" ({student.name})" if student.name else "")


def _delete_files(session: ExamSession, exam: BuiltExam, student: Student) -> None:
    """Left under the old id, these files might be sent to whoever has that id next."""
    folder = session.folder
    text, pdf = folder.feedback_files(student.id)
    paths = [text, pdf, pdf.with_name(f"{file_stem(student.id)}.pages.pdf")]
    for sheet in exam.sheets_of(student):
        if sheet.sitting != "spare":
            paths += [folder.sheet(sheet), folder.answer_file(sheet), folder.key(sheet)]
    for path in paths:
        path.unlink(missing_ok=True)
