"""Each student's feedback, as text and as PDF. Only what is out of date is made again."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from itertools import islice

from stepmark.exam.built_exam import ExamSession
from stepmark.exam.class_marks import ClassMarks, Packed, packed_results, records_of
from stepmark.exam.definition import Definition
from stepmark.exam.folder import ExamFolder
from stepmark.exam.papers import overrides, paper_for
from stepmark.exam.print_job import are_current, file_hash, is_current, within
from stepmark.exam.print_run import SHEETS_PER_COMMIT
from stepmark.exam.scripts import FAULT, Case, sheet_marked
from stepmark.exam.sheet_draws import digest
from stepmark.exam.signatures import signatures
from stepmark.files.text import write_whole
from stepmark.report.student_feedback import student_feedback
from stepmark.store.records import Output
from templates.print.feedback import feedback_source, feedback_text
from templates.print.typst_pdf import typeset


@dataclass(frozen=True)
class _Job:
    """`known` is what was last made as the student's PDF."""

    result: Packed
    case: Case
    signature: str
    known: Mapping[str, Output]


def write_feedback(session: ExamSession, marks: ClassMarks, is_wanted: bool = True) -> None:
    """If it is not wanted, none is made, and any that no longer holds is removed."""
    folder, definition, known = session.folder, marks.exam.definition, session.store.outputs()
    for student in session.store.departed():
        for path in folder.feedback_files(student):
            path.unlink(missing_ok=True)
    records, due = records_of(session, marks.cases), {}
    signed = signatures(definition, records)
    for record, tally, signature in zip(records, marks.tallies, signed, strict=True):
        text, pdf = files = folder.feedback_files(tally.student)
        if not tally.scores:
            for path in files:
                path.unlink(missing_ok=True)
        elif not (is_wanted or text.exists() or pdf.exists()):
            continue
        elif sheet_marked(record.case, tally) is None:
            continue  # Released marks whose spare has gone to another student wait for a regrade.
        # The signature does not cover an instructor's own templates.
        elif definition.templates or not are_current(folder.root, signature, files, known):
            name = within(folder.root, pdf)
            due[signature] = record, ({name: known[name]} if name in known else {})
    results = packed_results(session, marks.exam, [record for record, _ in due.values()])
    jobs = [
        _Job(each, due[key][0].case, key, due[key][1])
        for each, key in zip(results, due, strict=True)
    ]
    made = session.workers.map(partial(_updated, definition, folder, is_wanted), jobs, "Feedback")
    while batch := list(islice(made, SHEETS_PER_COMMIT)):
        new = {output: data for each in batch for output, data in each.items()}
        session.store.record_printing(list(new))
        for output, data in new.items():
            write_whole(folder.root / output.path, data)


def _updated(
    definition: Definition, folder: ExamFolder, is_wanted: bool, job: _Job
) -> dict[Output, bytes]:
    """Removes both files if they are out of date, and gives what to write."""
    result = job.result.thawed()
    feedback, sheet = student_feedback(definition, job.case, result), sheet_marked(job.case, result)
    assert sheet
    text_path, pdf_path = folder.feedback_files(feedback.script.student)
    text = feedback_text(feedback, overrides(definition)).encode("utf-8", "replace")
    source = feedback_source(feedback, paper_for(definition, sheet), overrides(definition))
    signature = "" if FAULT in str(source["script.json"]) else job.signature
    made = {Output(within(folder.root, text_path), signature, file_hash(text)): text}
    is_pdf_current = is_current(folder.root, pdf_path, digest(source), job.known)
    if is_pdf_current and (is_wanted or (text_path.is_file() and text_path.read_bytes() == text)):
        return made
    text_path.unlink(missing_ok=True)
    pdf_path.unlink(missing_ok=True)
    if not is_wanted:
        return {}
    pdf = typeset(source).pdf
    return made | {Output(within(folder.root, pdf_path), digest(source), file_hash(pdf)): pdf}
