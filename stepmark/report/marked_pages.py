"""Each student's own pages, marked. Only a PDF that is out of date is made again."""

from dataclasses import dataclass
from functools import partial

from stepmark.exam.built_exam import ExamSession
from stepmark.exam.class_marks import ClassMarks, Packed, packed_results, records_of
from stepmark.exam.definition import Definition
from stepmark.exam.folder import ExamFolder, file_stem
from stepmark.exam.papers import overrides
from stepmark.exam.print_job import file_hash, is_current, within
from stepmark.exam.scripts import Case
from stepmark.exam.sheet_draws import digest
from stepmark.files.text import write_whole
from stepmark.report.student_feedback import student_feedback
from stepmark.scan.trust.paper import read_paper
from stepmark.store.connection import open_store
from stepmark.store.corrections import BoxKey
from stepmark.store.pages import scan_image
from stepmark.store.records import Output, Sheet
from templates.print.marked_pages import marked_pages_source, over_scans, page_numbers
from templates.print.typst_pdf import typeset

ENDING = ".pages.pdf"


@dataclass(frozen=True)
class _Job:
    """`name` is the PDF's within the exam folder, and `known` is what was last made there."""

    result: Packed
    case: Case
    sheet: Sheet
    name: str
    known: dict[str, Output]


def write_marked_pages(session: ExamSession, marks: ClassMarks, is_wanted: bool = True) -> None:
    """For each student whose scanned script counts. Any other's are removed.

    If they are not wanted, none is made, and any that no longer holds is removed.
    """
    folder, due = session.folder, {}
    made_before = {path.name for path in (folder.results / "feedback").glob(f"*{ENDING}")}
    for departed in session.store.departed() if made_before else ():
        (folder.results / "feedback" / (file_stem(departed) + ENDING)).unlink(missing_ok=True)
    for case, tally in zip(marks.cases, marks.tallies, strict=True):
        counting = [(a, sheet) for a, sheet in case.handed_in if a.number == tally.submission]
        name = file_stem(case.student.id) + ENDING
        if counting and counting[0][0].is_scanned and (is_wanted or name in made_before):
            due[within(folder.root, folder.results / "feedback" / name)] = case, counting[0][1]
        elif name in made_before:
            (folder.results / "feedback" / name).unlink()
    if not due:
        return
    known = session.store.outputs()
    records = records_of(session, [case for case, _ in due.values()])
    jobs = [
        _Job(packed, *due[name], name, {name: known[name]} if name in known else {})
        for name, packed in zip(due, packed_results(session, marks.exam, records), strict=True)
    ]
    making = partial(_remade, marks.exam.definition, folder, is_wanted)
    for output, pdf in filter(None, session.workers.map(making, jobs, "Pages")):
        session.store.record_printing([output])
        write_whole(folder.root / output.path, pdf)


def _remade(
    definition: Definition, folder: ExamFolder, is_wanted: bool, job: _Job
) -> tuple[Output, bytes] | None:
    feedback = student_feedback(definition, job.case, job.result.thawed())
    with open_store(folder.store) as store:
        paper = read_paper(store, job.sheet.code)
        assert paper
        scans, layout = paper.pages.counted, paper.pages.positions
        texts = {key: box.ink.text for key, box in paper.boxes.items()}
        boxes = [
            box | {"text": texts.get(BoxKey(*(box[name] for name in BoxKey._fields)), "")}
            for box in layout["boxes"]
        ]
        templates = overrides(definition)
        source = marked_pages_source(feedback, layout["size"], boxes, scans, templates)
        made_from = digest(source, [(n, s.file_hash, s.file_page) for n, s in scans.items()])
        if is_current(folder.root, folder.root / job.name, made_from, job.known):
            return None
        (folder.root / job.name).unlink(missing_ok=True)
        if not is_wanted:
            return None
        images = {page: scan_image(store, scan.number) for page, scan in scans.items()}
    jpegs = [images.get(page) for page in page_numbers(boxes, scans)]
    pdf = over_scans(typeset(source).pdf, jpegs, layout["size"])
    return Output(job.name, made_from, file_hash(pdf)), pdf
