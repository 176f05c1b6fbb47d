"""What each student is sent. Links come from the store, since links.csv may have been edited."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from exercises.errors import InputError, quoted
from stepmark.exam.built_exam import ExamSession
from stepmark.exam.class_marks import class_summary
from stepmark.exam.folder import ExamFolder, file_stem
from stepmark.report.feedback_files import write_feedback
from stepmark.report.marked_pages import ENDING, write_marked_pages
from stepmark.store.hosting import host_of
from stepmark.store.links import links_for, standing_links
from stepmark.store.records import Stamp, Student
from stepmark.store.store import Store

ADDRESS = re.compile(r"(?!.*=\?)[\w%+'=~&#-]+(\.[\w%+'=~&#-]+)*@[\w-]+(\.[\w-]+)*", re.ASCII)


@dataclass(frozen=True)
class Letter:
    """`gist` is the link or the feedback.

    A letter is sent again only if its gist or its address changes. `folder` has the log.
    """

    student: Student
    subject: str
    text: str
    gist: str
    folder: Path
    attachments: Sequence[Path] = ()

    @property
    def address(self) -> str:
        return self.student.email.strip()

    @property
    def digest(self) -> str:
        return hashlib.sha256(f"{self.address.lower()}\n{self.gist}".encode()).hexdigest()

    def body(self, note: str) -> str:
        greeting = f"Hello {self.student.name}," if self.student.name else "Hello,"
        return "\n\n".join(filter(None, [greeting, note.strip(), self.text.strip()])) + "\n"


def address_faults(students: Sequence[Student]) -> dict[str, str]:
    """Why each student cannot be written to. A shared address would get another's link."""
    uses, faults = Counter(each.email.strip().lower() for each in students), {}
    for student in students:
        if not (address := student.email.strip()):
            faults[student.id] = "the roster has no email for them"
        elif not ADDRESS.fullmatch(address):
            faults[student.id] = f"{quoted(address)} is not one plain address"
        elif uses[address.lower()] > 1:
            faults[student.id] = f"another student also has the address {address}"
    return faults


def served_at(folder: ExamFolder) -> str:
    """What links started with when the folder was last served."""
    table = folder.root / "links.csv"
    text = table.read_text("utf-8", "replace") if table.is_file() else ""
    if found := re.search(r'(https?://[^\s,;"]+)/s/[0-9a-f]{32}"?$', text, re.MULTILINE):
        return found[1]
    raise InputError(
        f"{folder.root} has not been served, so its address is not known. "
        "Give it, as in --url https://exam.example.edu."
    )


def link_letters(
    store: Store, folder: ExamFolder, title: str, students: Sequence[Student], url: str
) -> Iterator[Letter]:
    ids = [student.id for student in students]
    # A link that was made here would be unknown to the servers.
    if host_of(store) and set(ids) - standing_links(store, "student").keys():
        raise InputError(
            "Some links are not in this folder yet. Download the links on the instructor's page, "
            "which makes any that are missing, and then run `stepmark pull`."
        )
    links = links_for(store, "student", ids, Stamp.now())
    for student in students:
        link = f"{url}/s/{links[student.id].token}"
        text = (
            f"This is your private link for {title}:\n\n{link}\n\n"
            "Keep it, and do not share it. Whoever has it can act as you."
        )
        yield Letter(student, f"{title}: your link", text, link, folder.root)


def feedback_letters(session: ExamSession, students: Sequence[Student]) -> Iterator[Letter]:
    """Only for released marks, since feedback shows the answers."""
    marks, folder = class_summary(session), session.folder
    released = {r.student.id for r in marks.results if r.is_released and r.status == "marked"}
    if released:
        write_feedback(session, marks)
        write_marked_pages(session, marks)
    for student in (each for each in students if each.id in released):
        text_file, pdf = folder.feedback_files(student.id)
        text, pages = text_file.read_text("utf-8"), pdf.with_name(file_stem(student.id) + ENDING)
        files = [pdf, pages] if pages.is_file() else [pdf]
        subject = f"{marks.exam.definition.title}: your feedback"
        yield Letter(student, subject, text, text, folder.root, files)
