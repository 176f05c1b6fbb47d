"""Printing one student's documents. Workers import this, so it stays clear of the store."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from stepmark.exam.definition import Definition
from stepmark.exam.folder import ExamFolder
from stepmark.exam.papers import overrides, paper_for
from stepmark.exam.sheet_draws import digest
from stepmark.store.records import Layout, Output, Sheet
from templates.print.compact import as_laid_out
from templates.print.large_print import enlarged_layout, enlarged_pdf
from templates.print.papers import answer_file, typst_source
from templates.print.typst_pdf import typeset


@dataclass(frozen=True)
class Job:
    """`pdfs` maps `sheet` and `key` to where each goes; `known` is what was last made there.

    A `label`, such as PREVIEW, marks a sheet that is not issued.
    """

    definition: Definition
    exam_code: str
    sheet: Sheet
    root: Path
    pdfs: Mapping[str, Path]
    known: Mapping[str, Output] = field(default_factory=dict)
    label: str = ""


@dataclass
class Printed:
    answers: str
    pdfs: dict[Output, bytes] = field(default_factory=dict)
    layouts: list[Layout] = field(default_factory=list)

    @property
    def unprintable(self) -> str:
        return "".join(output.unprintable for output in self.pdfs)


def page_code(exam: str, sheet: str, layout: str, page: int) -> str:
    return f"SM1:{exam}:{sheet}:{layout}:{page}"


def file_hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def within(root: Path, path: Path) -> str:
    return path.relative_to(root).as_posix()


def is_current(root: Path, path: Path, source_hash: str, known: Mapping[str, Output]) -> bool:
    # One with a missing glyph is made again, in case a font has been installed since.
    name = within(root, path)
    return path.is_file() and known.get(name) == Output(
        name, source_hash, file_hash(path.read_bytes())
    )


def are_current(
    root: Path, signature: str, files: Sequence[Path], known: Mapping[str, Output]
) -> bool:
    """Whether a text file and its PDFs are as they were made, from what `signature` stands for.

    The text's record holds the signature. It is always made together with those of the PDFs.
    """
    text, *pdfs = files
    records = [known.get(within(root, pdf)) for pdf in pdfs]
    return is_current(root, text, signature, known) and all(
        record and is_current(root, pdf, record.source_hash, known)
        for pdf, record in zip(pdfs, records, strict=True)
    )


def print_one(job: Job) -> Printed:
    paper = as_laid_out(paper_for(job.definition, job.sheet, job.label))
    folder = overrides(job.definition)
    printed = Printed(answer_file(paper, folder))
    for name, path in job.pdfs.items():
        source = typst_source(name, paper, folder)
        source_hash = digest(source)
        if is_current(job.root, path, source_hash, job.known):
            continue
        exam, layout = job.label or job.exam_code, source_hash[:6]
        codes = partial(page_code, exam, job.sheet.code, layout) if name == "sheet" else None
        made = typeset(source, codes)
        if codes and paper.is_large:
            made = replace(made, pdf=enlarged_pdf(made.pdf), layout=enlarged_layout(made.layout))
        output = Output(within(job.root, path), source_hash, file_hash(made.pdf), made.unprintable)
        printed.pdfs[output] = made.pdf
        printed.layouts += [Layout.packing(job.sheet.code, layout, made.layout)] if codes else []
    return printed


def job_for(
    definition: Definition,
    exam_code: str,
    sheet: Sheet,
    folder: ExamFolder,
    with_key: bool,
    known: Mapping[str, Output],
) -> Job:
    pdfs = {"sheet": folder.sheet(sheet)}
    pdfs |= {"key": folder.key(sheet)} if with_key else {}
    paths = [within(folder.root, path) for path in pdfs.values()]
    return Job(
        definition, exam_code, sheet, folder.root, pdfs, {p: known[p] for p in paths if p in known}
    )
