"""`build`: issue the variants, then print them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from exercises.errors import InputError, counted
from stepmark import name_list
from stepmark.exam.built_exam import BuiltExam
from stepmark.exam.changes import (
    marking_changes,
    moved_wording,
    require_same_problems,
    require_wording_in_place,
    revised,
)
from stepmark.exam.class_list import take_back
from stepmark.exam.definition import Definition
from stepmark.exam.exam_file import read_exam_file
from stepmark.exam.folder import ExamFolder, file_stem
from stepmark.exam.instructor_text import latex_warnings
from stepmark.exam.mistake_costs import costed, kept_costs, require_known_mistakes, with_costs_kept
from stepmark.exam.online.timetable import require_known_students, rules_in_words
from stepmark.exam.print_files import make_print_files, piles
from stepmark.exam.print_job import Job, job_for, print_one
from stepmark.exam.print_run import font_warnings, print_all
from stepmark.exam.proofing import proof_of
from stepmark.exam.roster_changes import changed_owners, match_roster
from stepmark.exam.sheet_draws import Order, digest, draw_sheets, exam_code, shared_problems
from stepmark.exam.signatures import rules_signature
from stepmark.exam.sittings import (
    Wishes,
    decisions_behind,
    in_force,
    orders,
    redrawn_questions,
    sitting_warnings,
)
from stepmark.exam.spreadsheet import blank_spreadsheet
from stepmark.exam.tries import try_warnings
from stepmark.exam.workers import Workers
from stepmark.files.text import write_whole
from stepmark.lms.headers import id_key
from stepmark.store.connection import open_store
from stepmark.store.hosting import host_of
from stepmark.store.records import ExamRecord, Sheet, Stamp, Student
from stepmark.store.store import Store

PREVIEWS = 3
SHORTEST_SAFE_SEED = 12

_REPRINT = "Do not use sheets, answer files or links that were given out before this build."


class NotPrintedError(InputError):
    """The problems were issued and stand; it is their printing that failed."""


@dataclass(frozen=True)
class BuildReport:
    sheets: list[Sheet]
    issued: int
    printed: int
    files: list[Path]
    warnings: list[str]
    notes: list[str] = field(default_factory=list)


def build(
    exam_file: Path,
    students: Sequence[Student],
    folder: ExamFolder,
    wishes: Wishes,
    workers: Workers,
) -> BuildReport:
    definition, seed = read_exam_file(exam_file)
    printed = _count_printed(definition, folder, wishes)
    workers.expect(len(students) + wishes.spares + len(wishes.make_up) - printed)
    if not folder.store.exists():
        # Whatever is wrong with a first build must show before the folder is made.
        _check_names(BuiltExam("", definition, list(students), []), students, wishes)
        require_known_mistakes(definition, exam_file, {})
    if not printed:
        _rehearse(definition, seed, students[:2], folder, wishes.keys, workers)
    with folder.locked(), open_store(folder.store) as store:
        record, warnings = _record(definition, seed, wishes, store, exam_file, folder)
        take_back(store, students, Stamp.now())
        known_students = store.students()
        listed, unlisted = match_roster(students, known_students, folder.root)
        warnings += _check_owners(listed, known_students, wishes, store)
        everyone = [*listed, *unlisted]
        exam = BuiltExam(record.code, definition, everyone, store.sheets(everyone))
        _check_names(exam, listed, wishes)
        attempts = store.attempts() if wishes.redraw else {}
        handed_in = {each.sheet for own in attempts.values() for each in own}
        wanted = list(orders(exam, listed, wishes, handed_in))
        new = draw_sheets(definition, seed, record.code, wanted, exam.sheets, workers)
        redrawn = redrawn_questions(definition, wishes.redraw)
        for sheet in new:
            # After a redraw without keys, the old key would pass for the new sheet's.
            folder.key(sheet).unlink(missing_ok=True)
        store.issue(record, exam.students, new, decisions_behind(new, redrawn, Stamp.now()))

        issued, known = [*exam.sheets, *new], store.outputs()
        sheets = _to_print(issued, listed)
        jobs = [job_for(definition, record.code, s, folder, wishes.keys, known) for s in sheets]
        try:
            made = print_all(definition, jobs, folder, store, workers)
            in_piles = piles(sheets, wishes.split_by)
            files = make_print_files(
                definition, in_piles, issued, folder, store, workers, wishes.impose
            )
        except InputError as error:
            raise NotPrintedError(
                f"{error} The problems are issued; build again to print them."
            ) from None
        named = [sheet for sheet in sheets if sheet.sitting == "main"]
        write_whole(folder.root / "blank-answers.csv", blank_spreadsheet(definition, named, issued))
    warnings += [*shared_problems(definition, sheets), *font_warnings(sheets, made)]
    warnings += try_warnings(definition, sheets)
    warnings += [*sitting_warnings(definition, wishes, new), *_left_out(unlisted)]
    report = BuildReport(sheets, len(new), len(made), files, warnings, _notes(definition))
    return _proofread(report, definition, exam_file)


def _count_printed(definition: Definition, folder: ExamFolder, wishes: Wishes) -> int:
    """About how many sheets need no printing, since this same exam and code have printed them."""
    if not folder.store.exists() or definition.templates or wishes.redraw:
        return 0
    with open_store(folder.store) as store:
        sheets = store.count_outputs("handout", rules_signature(definition))
        return min(sheets, store.count_outputs("keys")) if wishes.keys else sheets


def _check_names(exam: BuiltExam, listed: Sequence[Student], wishes: Wishes) -> None:
    """The students, questions and column that the build names must all exist."""
    for place, ids in (("large_print", exam.definition.large_print), ("--make-up", wishes.make_up)):
        if unknown := [typed for typed in ids if not exam.find_student(typed)]:
            raise InputError(f"{place} names {', '.join(unknown)}, who is not on the roster.")
    require_known_students(exam)
    redrawn_questions(exam.definition, wishes.redraw)
    piles([Sheet("", student, {}) for student in listed[:1]], wishes.split_by)


def _to_print(issued: Sequence[Sheet], listed: Sequence[Student]) -> list[Sheet]:
    """Listed students' sheets in roster order, then the make-ups of the others, then the spares."""
    position = {student.id: at for at, student in enumerate(listed)}
    sheets = in_force(issued)
    named = [s for s in sheets if s.sitting != "spare" and s.student.id in position]
    unlisted = [s for s in sheets if s.sitting == "make-up" and s.student.id not in position]
    spares = [sheet for sheet in sheets if sheet.sitting == "spare"]
    return [*sorted(named, key=lambda sheet: position[sheet.student.id]), *unlisted, *spares]


def _proofread(report: BuildReport, definition: Definition, exam_file: Path) -> BuildReport:
    proof = proof_of(definition)
    warnings = [*report.warnings, *latex_warnings(definition, exam_file), *proof.warnings]
    return replace(report, notes=[*report.notes, proof.note], warnings=warnings)


def _notes(definition: Definition) -> list[str]:
    notes = [
        f"Question {question.id}: {note}"
        for question in definition.questions
        for note in question.notes(definition.folder)
    ]
    due = [definition.late.as_read] if definition.late else []
    return [*notes, *rules_in_words(definition.online), *due]


def _rehearse(
    definition: Definition,
    seed: str,
    students: Sequence[Student],
    folder: ExamFolder,
    keys: bool,
    workers: Workers,
) -> None:
    """Print a few sheets in memory, so that a broken template or a huge matrix issues nothing."""
    if definition.pooled:
        # So that every question of a pool is tried.
        whole = (each.model_copy(update={"draw": None}) for each in definition.sections)
        definition = definition.model_copy(update={"sections": tuple(whole)})
    sheets = draw_sheets(definition, seed, "", list(map(Order, students)), [], workers)
    jobs = [job_for(definition, "", sheet, folder, keys, {}) for sheet in sheets]
    list(workers.map(print_one, jobs, "Checking"))


def _record(
    definition: Definition,
    seed: str,
    wishes: Wishes,
    store: Store,
    exam_file: Path,
    folder: ExamFolder,
) -> tuple[ExamRecord, list[str]]:
    """The exam as it will be stored, and any warnings. Refuses a change that is not allowed."""
    if (stored := store.exam()) is None:
        fields = definition.model_dump(mode="json")
        record = ExamRecord(exam_code(definition, seed), digest("seed", seed), fields)
        if len(seed) >= SHORTEST_SAFE_SEED:
            return record, []
        advice = f"Use {SHORTEST_SAFE_SEED} or more characters."
        return record, [f"The seed in {exam_file} is short enough to guess. {advice}"]
    redrawn = redrawn_questions(definition, wishes.redraw)
    require_same_problems(stored, definition, seed, exam_file, redrawn)
    old = Definition.model_validate(stored.definition)
    require_known_mistakes(definition, exam_file, costed(old))
    definition = with_costs_kept(old, definition)
    if _may_hold_work(store):
        require_wording_in_place(old, definition, exam_file)
    changes = marking_changes(old, definition)
    if changes and (store.attempts() or any(d.action == "override" for d in store.decisions())):
        raise InputError(
            f"{exam_file} would change marks that are already given: {'; '.join(changes)}. "
            f"Undo that, or first run `stepmark regrade {folder.root} {exam_file}`."
        )
    notes = [f"The marking changed: {change}." for change in changes] + kept_costs(definition)
    if moves := "; ".join(moved_wording(old, definition)):
        notes.append(f"Question {moves}. {_REPRINT}")
    return revised(stored, definition), notes


def _may_hold_work(store: Store) -> bool:
    """A pushed exam may have answers in its database that this folder has not seen."""
    return bool(store.with_work() or store.unmatched() or host_of(store))


def _check_owners(
    listed: Sequence[Student], known: Sequence[Student], wishes: Wishes, store: Store
) -> list[str]:
    """Marks belong to an id, so the roster may give it to someone else only before any work."""
    vouched = set(map(id_key, wishes.same_person))
    doubted = [student for student in listed if id_key(student.id) not in vouched]
    if not (changes := name_list.listed(list(changed_owners(doubted, known)))):
        return []
    if _may_hold_work(store):
        raise InputError(
            f"The roster would put one student's work under another's name: {changes}. Mend the "
            "roster, or change an id with `stepmark rename`. If it is the same student under a new "
            "name, add --same-person ID."
        )
    return [f"In the roster, {changes}. {_REPRINT}"]


def _left_out(unlisted: Sequence[Student]) -> Iterator[str]:
    if unlisted:
        ids = name_list.listed([student.id for student in unlisted])
        yield (
            f"Not on the roster: {ids} ({counted(len(unlisted), 'student')}). They are left out "
            "of the print files, but keep their problems and their row in the gradebook."
        )


def preview(exam_file: Path, students: Sequence[Student], folder: ExamFolder) -> BuildReport:
    """A few sheets with their keys, in a folder of their own. The store is not touched."""
    definition, seed = read_exam_file(exam_file)
    made = print_samples(definition, seed, students[:PREVIEWS], folder.root / "preview", "PREVIEW")
    return _proofread(made, definition, exam_file)


def print_samples(
    definition: Definition,
    seed: str,
    students: Sequence[Student],
    out: Path,
    label: str,
    issued: Sequence[Sheet] = (),
) -> BuildReport:
    """Sheets and keys that belong to no exam, with `label` on every page."""
    code = exam_code(definition, seed)
    sheets = draw_sheets(definition, seed, code, list(map(Order, students)), issued, Workers())
    pdfs: dict[Path, bytes] = {}
    unprintable = {}
    for sheet in sheets:
        stem = file_stem(sheet.student.id)
        paths = {name: out / f"{stem}-{name}.pdf" for name in ("sheet", "key")}
        printed = print_one(Job(definition, code, sheet, out, paths, label=label))
        pdfs |= {out / output.path: pdf for output, pdf in printed.pdfs.items()}
        unprintable[sheet.code] = printed.unprintable
    for path, pdf in pdfs.items():
        write_whole(path, pdf)
    warnings = list(font_warnings(sheets, unprintable))
    return BuildReport(sheets, 0, len(sheets), list(pdfs), warnings, _notes(definition))
