"""After release a student may query the mark of a step, and staff reply. Both are decisions."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from exercises.errors import InputError, counted
from stepmark.exam.built_exam import BuiltExam, ExamSession
from stepmark.exam.class_marks import class_marks
from stepmark.exam.online.durations import read_length, seconds_in
from stepmark.exam.scripts import Case, Result, counting, sheet_marked
from stepmark.exam.sheet_draws import digest
from stepmark.exam.standing_decisions import answers_digest
from stepmark.store.records import Decision, Stamp

LONGEST_APPEAL = 1000
MOST_APPEALS = 5

# Stands where a member of staff is named. An id would not follow a rename.
STUDENT = "the student"


@dataclass(frozen=True)
class Reply:
    """`mark` is the new one, if any, as "2 of 3". It shows on released marks once `is_applied`."""

    text: str
    mark: str | None
    is_of_whole_question: bool
    is_applied: bool = False


@dataclass(frozen=True)
class Appeal:
    """`mark`, `sheet` and the digest of `answers` are what the student saw. `handle` is random."""

    student: str
    text: str
    handle: str
    question: str
    step: str
    mark: str
    sheet: str
    answers: str
    reply: Reply | None = None


def standing_appeals(decisions: Sequence[Decision]) -> list[Appeal]:
    """Oldest first."""
    appeals: dict[str, Appeal] = {}
    for each in decisions:
        details = each.details
        if each.action == "appeal" and each.student:
            appeals[details["handle"]] = Appeal(each.student, each.reason, **details)
        elif each.action == "reply":
            reply = Reply(each.reason, details["mark"], details["is_of_whole_question"])
            appeals[details["handle"]] = replace(appeals[details["handle"]], reply=reply)
        elif each.action == "regrade" and not each.student:
            appeals |= {
                handle: replace(appeal, reply=replace(appeal.reply, is_applied=True))
                for handle, appeal in appeals.items()
                if appeal.reply
            }
    return list(appeals.values())


def open_appeals(exam: BuiltExam, decisions: Sequence[Decision]) -> list[Appeal]:
    """Appeals with no reply, except on a dropped question or from a student who has left."""
    questions = {question.id for question in exam.definition.counted}
    return [
        each
        for each in standing_appeals(decisions)
        if not each.reply and each.question in questions and exam.having_ids([each.student])
    ]


def appeal_period(decisions: Sequence[Decision]) -> str:
    """A length of time in words, or nothing if there are no appeals."""
    lengths = [each.details["length"] for each in decisions if each.action == "appeal-period"]
    return lengths[-1] if lengths else ""


def set_appeal_period(session: ExamSession, typed: str, stamp: Stamp) -> str:
    """A number alone is days."""
    typed = typed.strip()
    try:
        length = typed and read_length(f"{typed} days" if typed.isdecimal() else typed)
    except ValueError:
        raise InputError('Give a time of up to a year, such as "7 days" or "48 hours".') from None
    if length != appeal_period(session.store.decisions_to("appeal-period")):
        session.store.decide([Decision("appeal-period", None, {"length": length}, "", stamp)])
    return length


@dataclass(frozen=True)
class AppealRights:
    """What one student may appeal. `closes` is in Unix seconds, or None if appeals never opened."""

    case: Case
    released: Result
    made: list[Appeal]
    closes: float | None

    @property
    def steps(self) -> dict[tuple[str, str], str]:
        """The mark of each step that they have not queried yet, by question and step."""
        queried, script = {(a.question, a.step) for a in self.made}, self.released.script
        return {
            (question.id, step.name): f"{step.score} of {step.out_of}"
            for question in (script.questions if script else ())
            for step in question.steps
            if step.out_of != "0" and (question.id, step.name) not in queried
        }

    def version(self, question: str, step: str) -> str:
        sheet, attempt = sheet_marked(self.case, self.released), counting(self.case, self.released)
        answers = attempt and answers_digest(attempt, question)
        return digest(sheet and sheet.code, answers, self.steps.get((question, step)))[:16]

    def obstacle(self, now: float) -> str:
        """Why they cannot appeal, if so."""
        if self.closes is None:
            return "These marks cannot be queried here."
        if now >= self.closes:
            return "The time to query a mark is over."
        if len(self.made) >= MOST_APPEALS:
            return f"You have queried {counted(MOST_APPEALS, 'mark')}, which is the most."
        return "" if self.steps else "You have queried every mark."


def rights_of(session: ExamSession, student: str) -> AppealRights:
    """The time runs from the release of their own marks."""
    marks, decisions = class_marks(session, [student]), session.store.decisions([student])
    (case,), (result,) = marks.cases, marks.results
    releases = [each.stamp.when for each in decisions if each.action == "release"]
    closes, sheet = None, sheet_marked(case, result)
    if result.is_released and releases and (period := appeal_period(decisions)):
        closes = datetime.fromisoformat(releases[-1]).timestamp() + seconds_in(period)
    made = [
        each
        for each in standing_appeals(decisions)
        if sheet and each.sheet == sheet.code and each.question in result.marks
    ]
    return AppealRights(case, result, made, closes)


def file_appeal(
    session: ExamSession, student: str, place: tuple[str, str], seen: str, typed: str, stamp: Stamp
) -> None:
    """`place` is a question and a step. Sending the same appeal again files nothing more."""
    text, (question, step) = _checked_text(typed), place
    with session.store.writing(student):
        rights = rights_of(session, student)
        if earlier := [each.text for each in rights.made if (each.question, each.step) == place]:
            if text not in earlier:
                raise InputError("You have already queried this mark.")
            return
        if obstacle := rights.obstacle(datetime.fromisoformat(stamp.when).timestamp()):
            raise InputError(obstacle)
        if place not in rights.steps or seen != rights.version(question, step):
            raise InputError("Your marks have changed. Copy your text, and reload the page.")
        sheet = sheet_marked(rights.case, rights.released)
        attempt = counting(rights.case, rights.released)
        assert sheet
        details = {"handle": secrets.token_hex(8), "question": question, "step": step}
        details |= {"mark": rights.steps[place], "sheet": sheet.code}
        details["answers"] = answers_digest(attempt, question) if attempt else ""
        session.store.decide([Decision("appeal", student, details, text, stamp)])


def _checked_text(typed: str) -> str:
    text = "".join(letter for letter in " ".join(typed.split()) if _is_kept(letter)).strip()
    if not text:
        raise InputError("Say why you think that the mark is wrong.")
    if len(text) > LONGEST_APPEAL:
        raise InputError(f"That is past the limit of {LONGEST_APPEAL:,} characters.")
    return text


def _is_kept(letter: str) -> bool:
    """Persian and Indic spelling need the two joiners."""
    return letter.isprintable() or letter in "\u200c\u200d"
