"""Tying a submission to its student, its sheet, and that sheet's steps."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cached_property
from typing import Any

from exercises.catalogue import topic_of
from exercises.engine.problem import Problem, form
from exercises.errors import InputError, quoted, suggestion
from grader.marking.diagnosis import follow
from grader.marking.follower import Script
from grader.reading.submission import Received
from stepmark.exam.built_exam import BuiltExam, sheet_code
from stepmark.exam.definition import Question
from stepmark.exam.folder import file_stem
from stepmark.exam.part_labels import LABELLED, PartLabels
from stepmark.exam.roster import id_key
from stepmark.exam.scripts import better_fit, earned
from stepmark.lms.directory import Directory, is_anothers_account
from stepmark.lms.origins import Origin, origin_of
from stepmark.store.records import Attempt, Sheet, Student

# Joins the ids in a row whose columns name different students. The store keeps it with the row.
_OR = " or "


class UnmatchedError(InputError):
    """Whose submission this is cannot be told. It is kept until someone says."""


def unmatched_code(number: int) -> str:
    """What `assign` calls a submission that matched nobody, such as U1."""
    return f"U{number}"


@dataclass
class Matcher:
    """`held` are the submissions already in the store. `set_aside` and `notes` collect messages."""

    exam: BuiltExam
    held: Mapping[str, Sequence[Attempt]]
    set_aside: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    _taken: dict[str, list[Attempt]] = field(default_factory=lambda: defaultdict(list))

    @cached_property
    def _directory(self) -> Directory:
        return Directory(self.exam.students)

    @cached_property
    def labels(self) -> PartLabels:
        return PartLabels(self.exam)

    @cached_property
    def _by_stem(self) -> dict[str, Student]:
        return {id_key(file_stem(student.id)): student for student in self.exam.students}

    @cached_property
    def _common_steps(self) -> dict[str, dict[str, str]]:
        """The step names that every sheet shares, by question, which spares solving each sheet."""
        sheets = self.exam.sheets
        if any(sheet.replaces for sheet in sheets):
            return {}
        return {
            question.id: steps
            for question in self.exam.definition.questions
            if topic_of(question.kind) and not question.own_kind
            if (ends := self.exam.definition.samples(question, sheets))
            if (steps := _steps_on(question, ends[:1])) == _steps_on(question, ends[1:])
        }

    def claimed_id(self, received: Received) -> str:
        """The id as typed or, if its row's columns name different students, all of their ids."""
        typed = received.submission.student
        # A column headed Student may hold either a name or an id.
        found = map(self.exam.find_student, (typed, *received.other_ids, received.name))
        named = list(dict.fromkeys(filter(None, found)))
        namesakes = self._directory.called(received.name)
        if named and namesakes and named[0] not in namesakes:
            named.append(namesakes[0])
        return _OR.join(each.id for each in dict.fromkeys(named)) if len(named) > 1 else typed

    def matched(self, raw: Attempt, student: Student | None = None) -> Attempt:
        """`raw` is as it was typed. Giving `student` overrules what it says of whose it is."""
        named = self.exam.by_code.get(sheet_code(raw.sheet))
        if student is None:
            student = self._student(raw, named)
            self._require_own_sheet(raw, student, named)
        sheets = [named] if named else self.exam.sheets_of(student)
        if not sheets:
            raise UnmatchedError(f"{raw.source}: student {student.id} has no sheet.")
        if LABELLED in raw.answers:
            raw = self._without_labels(raw, student, sheets)
        refused_before = len(self.set_aside)
        answers: dict[str, dict[str, Any]] = {}
        possible = {each.code: each for each in (*self.exam.sheets_of(student), *sheets)}
        for question, step, answer in self._known_answers(raw, list(possible.values())):
            answers.setdefault(question, {})[step] = answer
        if not answers and len(self.set_aside) > refused_before:
            raise InputError(f"{raw.source}: no answer fits this exam, so it was not taken in.")
        attempt = replace(raw, student=student.id, answers=answers)
        sheet = self._as_named(attempt, named) if named else self._best_fit(attempt, sheets)
        attempt = replace(attempt, sheet=sheet.code)
        self._taken[student.id].append(attempt)
        return attempt

    def foreign_sheet(self, raw: Attempt, student: Student) -> str:
        """The code that `raw` gives, unless it is this exam's or a slip for the student's own."""
        code, own = sheet_code(raw.sheet), [sheet.code for sheet in self.exam.sheets_of(student)]
        is_known = code in self.exam.by_code or get_close_matches(code, own, cutoff=0.75)
        return "" if is_known else raw.sheet

    def _without_labels(self, raw: Attempt, student: Student, sheets: Sequence[Sheet]) -> Attempt:
        answers, numbering = self.labels.resolved(raw, sheets, self.held.get(student.id, ()))
        if numbering:
            self.notes.append(
                f"{origin_of(raw.source).download}: labels such as 2b have had more than one "
                f"meaning. They are read in the order that the answers fit: {', '.join(numbering)}."
            )
        return replace(raw, answers=answers)

    def _require_one_student(
        self, raw: Attempt, origin: Origin, senders: Sequence[Student]
    ) -> None:
        """Refuses a row whose columns name different students. An LMS's group upload is allowed."""
        ids = [] if self.exam.find_student(raw.student) else raw.student.split(_OR)
        for named in (
            list(filter(None, map(self.exam.find_student, ids))),
            [] if origin.system else senders,
        ):
            if len(named) > 1:
                raise UnmatchedError(
                    f"{raw.source}: its columns name different students, "
                    f"{' and '.join(each.id for each in named)}."
                )

    def _student(self, raw: Attempt, named: Sheet | None) -> Student:
        """What the submission itself says comes first, and then who sent it."""
        origin = origin_of(raw.source)
        senders = self._directory.senders(origin) if origin.sender else []
        self._require_one_student(raw, origin, senders)
        if raw.student:
            student = self.exam.find_student(raw.student)
        else:
            student = named.student if named and named.student.id else None
        if student is None and len(senders) == 1:
            if raw.student:
                self.notes.append(
                    f"{raw.source}: no student has the id {quoted(raw.student)}, so it is taken "
                    f"as student {senders[0].id}'s, who sent it."
                )
            student = senders[0]
        if student is None and not (raw.student or named):
            student = self._by_file_name(origin)
        if student is None:
            raise UnmatchedError(f"{raw.source}: {_no_student(raw, origin, senders)}.")
        if student not in senders:
            self._require_no_other_sender(raw, student, origin, senders)
        return student

    def _by_file_name(self, origin: Origin) -> Student | None:
        """The answer file is handed out as <id>.txt. An upload called 1.txt is not student 1's."""
        stems = (origin.stem, origin.plain_stem) if origin.system else (origin.stem,)
        telling = [s for s in stems if not (origin.system and s.isdigit() and len(s) < 3)]
        return next(filter(None, (self._by_stem.get(id_key(stem)) for stem in telling)), None)

    def _require_no_other_sender(
        self, raw: Attempt, student: Student, origin: Origin, senders: Sequence[Student]
    ) -> None:
        """Nobody may replace a classmate's work, by a slip in an id or on purpose."""
        likely = senders or (self._directory.namesakes(origin.label) if origin.label else [])
        if (likely and student not in likely) or is_anothers_account(origin, student):
            named = f"{origin.sender} ({quoted(origin.label)})" if origin.label else origin.sender
            who = f"student {senders[0].id}" if senders else named
            raise UnmatchedError(f"{raw.source}: it names student {student.id}, but {who} sent it.")
        if not origin.sender or likely == [student]:
            return
        earlier = [*self.held.get(student.id, ()), *self._taken[student.id]]
        theirs = [(each, origin_of(each.source)) for each in earlier if each.answers]
        if any(id_key(other.sender) == id_key(origin.sender) for _, other in theirs):
            return
        for each, other in theirs:
            is_same_sheet = not raw.sheet or sheet_code(raw.sheet) == each.sheet
            if other.sender and other.system == origin.system and is_same_sheet:
                raise UnmatchedError(
                    f"{raw.source}: it names student {student.id}, but {origin.sender} sent it, "
                    f"and {other.sender} has already sent that student's work."
                )

    def _require_own_sheet(self, raw: Attempt, student: Student, named: Sheet | None) -> None:
        if not raw.sheet or (named and named.student.id == student.id):
            return
        if named is None:
            whose = "from another exam"
        elif named.student.id:
            whose = f"student {named.student.id}'s"
        else:
            whose = "a spare that is not yet assigned"
        raise UnmatchedError(
            f"{raw.source}: it names student {student.id}, but the sheet {quoted(raw.sheet)} is "
            f"{whose}."
        )

    def _as_named(self, attempt: Attempt, named: Sheet) -> Sheet:
        """The sheet that the submission names, with a note if it would earn more on another.

        A student may sit a make-up, and type their answers into the main sitting's answer file.
        """
        for earlier in self.held.get(attempt.student, ()):
            is_same_sheet = named.code in (earlier.sheet, earlier.moved_from)
            if is_same_sheet and earlier.answers == attempt.answers:
                return self.exam.by_code[earlier.sheet]
        others = [s for s in self.exam.sheets_of(named.student) if s.code != named.code]
        if named.student.id and (
            better := better_fit(self.exam.definition, attempt.answers, named, others)
        ):
            self.notes.append(
                f"{attempt.source} is marked against the sheet that it names, {named.code}, but "
                f"would earn more on {better.code} ({better.sitting}). If the student sat that "
                "one, put its code in the file, and grade it again."
            )
        return named

    def _best_fit(self, attempt: Attempt, sheets: Sequence[Sheet]) -> Sheet:
        """Where a student has several sheets and names none, the answers show which was sat."""
        if len(sheets) == 1:
            return sheets[0]
        for earlier in self.held.get(attempt.student, ()):
            if earlier.answers == attempt.answers:
                return self.exam.by_code[earlier.sheet]
        best = max(reversed(sheets), key=lambda s: earned(self.exam.definition, attempt.answers, s))
        self.notes.append(
            f"{attempt.source} names none of student {attempt.student}'s {len(sheets)} sheets, "
            f"and is marked against the one that it fits best: {best.code} ({best.sitting})."
        )
        return best

    def _known_answers(
        self, raw: Attempt, sheets: Sequence[Sheet]
    ) -> Iterator[tuple[str, str, Any]]:
        questions = {question.id.lower(): question for question in self.exam.definition.questions}
        for given, answers in raw.answers.items():
            question = questions.get(given.strip().lower())
            if question is None:
                hint = suggestion(given, sheets[-1].problems)
                self.set_aside.append(f"{raw.source}: there is no question {quoted(given)}. {hint}")
                continue
            having = self.exam.definition.sheets_with(question, sheets)
            if not having:
                if any(answer not in (None, "") for answer in answers.values()):
                    self.set_aside.append(f"{raw.source}: {question.id} is not on their sheet.")
                continue
            typed = {name.strip().lower() for name in answers}
            steps = self._common_steps.get(question.id, {})
            if not typed <= steps.keys():
                # A redraw may have left the student's sheets with different steps.
                steps = _steps_on(question, having)
            if not typed <= steps.keys():
                steps |= _on_own_route(question.problem_on(having[-1]), answers)
            for name, answer in answers.items():
                if step := steps.get(name.strip().lower()):
                    yield from [] if answer in (None, "") else [(question.id, step, answer)]
                else:
                    hint = suggestion(name, steps.values())
                    self.set_aside.append(
                        f"{raw.source}: {question.id} has no step {quoted(name)}. {hint}"
                    )


def _steps_on(question: Question, sheets: Sequence[Sheet]) -> dict[str, str]:
    """Each step's name, by its lower case."""
    forms = (form(question.problem_on(sheet)) for sheet in sheets)
    return {step.name.lower(): step.name for each in forms for step in each}


def _on_own_route(problem: Problem, answers: Mapping[str, Any]) -> dict[str, str]:
    """After an error a student may need more steps than the form has, such as another round."""
    typed = {name.strip().lower(): answer for name, answer in answers.items()}
    # A script that the marker fails on must still be taken in, to be marked by a person.
    with suppress(Exception):
        return {name.lower(): name for name in follow(Script(problem, typed), "always").asked}
    return {}


def _no_student(raw: Attempt, origin: Origin, senders: Sequence[Student]) -> str:
    if raw.student:
        return f"no student has the id {quoted(raw.student)}"
    if senders:
        return f"no student id is given, and a group sent it ({', '.join(s.id for s in senders)})"
    unknown = f", and the roster does not say who {origin.sender} is" if origin.sender else ""
    return f"no student id is given{unknown}"
