"""`assign`: tie a spare sheet, or a submission that matched nobody, to a student."""

import re

from exercises.errors import InputError, quoted, suggestion
from stepmark.exam.attempts import new_attempts
from stepmark.exam.built_exam import BuiltExam, ExamSession, sheet_code
from stepmark.exam.class_marks import read_cases
from stepmark.exam.matcher import Matcher, unmatched_code
from stepmark.exam.roster import LONGEST_ID, LONGEST_NAME
from stepmark.exam.scripts import better_fit, contest_of
from stepmark.review.conflicts import in_brief
from stepmark.scan.trust.submissions import file_scripts
from stepmark.store.records import NOBODY, Action, Attempt, Decision, Sheet, Stamp, Student
from stepmark.store.spares import set_holder

# A submission, with its new sheet or, if it leaves its student, with none.
Move = tuple[Attempt, Sheet | None]


class ForeignSheetError(InputError):
    """The submission names another exam's sheet. The command or page adds how to overrule this."""


def assign(
    session: ExamSession,
    code: str,
    typed_id: str,
    name: str | None,
    stamp: Stamp,
    anyway: bool = False,
) -> str:
    """With a `name`, a student who is not on the roster joins the class. Says what was done."""
    exam = session.exam()
    if number := re.fullmatch(r"U(\d{1,7})", code.strip(), re.IGNORECASE):
        return _assign_submission(
            session, exam, int(number[1]), exam.student(typed_id), stamp, anyway
        )
    sheet = _spare(exam, code)
    student = exam.find_student(typed_id) or _newcomer(typed_id, name)
    if sheet.student.id == student.id:
        return f"Sheet {sheet.code} was already student {student.id}'s."
    before = f", and no longer student {sheet.student.id}'s" if sheet.student.id else ""
    refiled = _give_spare(session, exam, sheet, student, stamp)
    said = f"Sheet {sheet.code} is now {_whose(student)}{before}."
    return " ".join([said, *refiled, *_which_counts(session, student)])


def untie(session: ExamSession, code: str, holder: str | None, stamp: Stamp) -> str:
    """A spare is nobody's again. If its `holder` is named, it must be theirs."""
    exam = session.exam()
    sheet = _spare(exam, code)
    if not sheet.student.id:
        raise InputError(f"Sheet {sheet.code} is not tied to anyone.")
    if holder is not None and exam.student(holder).id != sheet.student.id:
        raise InputError(f"Sheet {sheet.code} is {_whose(sheet.student)}. Nothing was done.")
    refiled = _give_spare(session, exam, sheet, NOBODY, stamp)
    return " ".join([f"Sheet {sheet.code} is no longer {_whose(sheet.student)}.", *refiled])


def _spare(exam: BuiltExam, code: str) -> Sheet:
    spares = {sheet.code: sheet for sheet in exam.sheets if sheet.sitting == "spare"}
    if sheet := spares.get(sheet_code(code)):
        return sheet
    if named := exam.by_code.get(sheet_code(code)):
        raise InputError(f"Sheet {named.code} is no spare: it is student {named.student.id}'s.")
    hint = suggestion(code, spares) if spares else "Print some with `build --spares N`."
    raise InputError(f"No spare sheet has the code {quoted(code)}. {hint}")


def _which_counts(session: ExamSession, student: Student) -> list[str]:
    exam = session.exam()
    contests = (contest_of(exam.definition, c) for c in read_cases(session, exam, [student.id]))
    asking = "They have another script, so say which counts."
    return [f"{asking} {in_brief(each)}" for each in contests if each.is_open]


def take_back(session: ExamSession, code: str, former: str, stamp: Stamp) -> None:
    """Takes work on a spare away from its former holder.

    One copy of the exam may have taken the work in while another gave the spare to someone else.
    """
    exam = session.exam()
    moves = [move for each in exam.having_ids([former]) for move in _leaving(session, code, each)]
    refilings = [_refiling(attempt, sheet, stamp) for attempt, sheet in moves]
    session.store.take_in([], stamp, _orphans(moves), decisions=refilings)


def _give_spare(
    session: ExamSession, exam: BuiltExam, spare: Sheet, student: Student, stamp: Stamp
) -> list[str]:
    """Gives the spare to `student`, moves any submissions that this affects, and says which."""
    held, former = session.store.attempts([student.id]).get(student.id, ()), spare.student
    moves = _leaving(session, spare.code, former)
    moves += [(each, spare) for each in held if _better_fit(exam, each, [spare])]
    action: Action = "assign" if student.id else "untie"
    decisions = [Decision(action, student.id or former.id, {"sheet": spare.code}, "", stamp)]
    decisions += [_refiling(attempt, sheet, stamp) for attempt, sheet in moves]
    with session.store.writing() as connection:
        if student.id:
            session.store.assign(spare.code, student, decisions, _orphans(moves))
        else:
            set_holder(connection, spare.code, None)
            session.store.take_in([], stamp, _orphans(moves), decisions=decisions)
        file_scripts(session, [spare.code], stamp)
    said = [_moved(attempt, sheet) for attempt, sheet in moves]
    if former.id in session.store.departed():
        said.append(f"Student {former.id} has nothing else on record, and has left the class.")
    return said


def _leaving(session: ExamSession, spare: str, former: Student) -> list[Move]:
    exam, held = session.exam(), session.store.attempts([former.id]).get(former.id, ())
    own = [sheet for sheet in exam.sheets_of(former) if sheet.code != spare]
    return [(each, _without_spare(exam, each, own)) for each in held if each.sheet == spare]


def _orphans(moves: list[Move]) -> list[Attempt]:
    """The submissions that now have no student. A scan follows its sheet to the next holder."""
    return [attempt for attempt, sheet in moves if not (sheet or attempt.is_scanned)]


def _moved(attempt: Attempt, sheet: Sheet | None) -> str:
    if sheet is None:
        return f"{attempt.source} no longer counts for student {attempt.student}."
    why = " again" if sheet.code == attempt.moved_from else ", which it fits better"
    return f"{attempt.source} is now marked against sheet {sheet.code}{why}."


def _without_spare(exam: BuiltExam, attempt: Attempt, own: list[Sheet]) -> Sheet | None:
    """One that was moved to the spare goes back where it was."""
    before = (sheet for sheet in own if sheet.code == attempt.moved_from)
    return next(before, None) or _better_fit(exam, attempt, own)


def _better_fit(exam: BuiltExam, attempt: Attempt, sheets: list[Sheet]) -> Sheet | None:
    """Only a typed file can be on the wrong sheet. A scan or an online exam knows its own."""
    if attempt.is_scanned or attempt.is_online:
        return None
    return better_fit(exam.definition, attempt.answers, exam.by_code[attempt.sheet], sheets)


def _refiling(attempt: Attempt, sheet: Sheet | None, stamp: Stamp) -> Decision:
    details = {"submission": attempt.number, "source": attempt.source}
    return Decision("refile", attempt.student, details | {"sheet": sheet and sheet.code}, "", stamp)


def _whose(student: Student) -> str:
    return f"student {student.id}'s" + (f" ({student.name})" if student.name else "")


def _newcomer(typed_id: str, name: str | None) -> Student:
    if name is None:
        raise InputError(
            f"No student of this exam has the id {quoted(typed_id)}. "
            "To add someone who is not on the roster, give their --name."
        )
    student = Student(typed_id.strip(), " ".join(name.split()))
    fits = 0 < len(student.id) <= LONGEST_ID and len(student.name) <= LONGEST_NAME
    if not (fits and (student.id + student.name).isprintable()):
        raise InputError(f"An id has 1 to {LONGEST_ID} characters, and a name {LONGEST_NAME}.")
    return student


def _assign_submission(
    session: ExamSession, exam: BuiltExam, number: int, student: Student, stamp: Stamp, anyway: bool
) -> str:
    """If it was assigned to another student before, it is taken back from them."""
    store, code = session.store, unmatched_code(number)
    earlier = next((d for d in reversed(store.decisions()) if d.details.get("code") == code), None)
    kept = store.unmatched_ever() if earlier else store.unmatched()
    if (raw := next((each for each in kept if each.number == number), None)) is None:
        raise InputError(f"No submission {code} is waiting for a student.")
    former = earlier.student if earlier and earlier.student != student.id else None
    matcher = Matcher(exam, store.attempts())
    if (foreign := matcher.foreign_sheet(raw, student)) and not anyway:
        raise ForeignSheetError(
            f"{raw.source} names the sheet {quoted(foreign)}, which is from another exam. If its "
            "problems differ, right answers will score nothing here."
        )
    attempt = matcher.matched(raw, student)
    sheet = exam.by_code[attempt.sheet]
    takes_spare = sheet.sitting == "spare" and sheet.student.id in ("", former)
    details = {"code": code, "sheet": sheet.code, "source": raw.source}
    decisions = [Decision("assign", student.id, details, "", stamp)]
    decisions += [
        _refiling(each, None, stamp)
        for each in matcher.held.get(former or "", ())
        if (each.source, each.answers) == (attempt.source, attempt.answers)
    ]
    store.take_in(new_attempts([attempt], matcher.held), stamp, [], [number], decisions)
    refiled = _give_spare(session, exam, sheet, student, stamp) if takes_spare else []
    said = f"{raw.source} is now {_whose(student)}"
    said += f", and no longer student {former}'s" if former else ""
    if not takes_spare and sheet.student.id != student.id:
        said += f", and is marked against {_whose(sheet.student)} sheet"
    return " ".join([f"{said}.", *refiled, *matcher.set_aside, *_which_counts(session, student)])
