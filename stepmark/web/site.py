"""The exam or course that is being served."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from stepmark.course.built_course import BuiltCourse, CourseReader, CourseSession
from stepmark.course.folder import CourseFolder
from stepmark.course.kept_standings import KeptStandings
from stepmark.exam.built_exam import BuiltExam, ExamSession
from stepmark.exam.folder import ExamFolder
from stepmark.exam.sheet_labels import sheet_label
from stepmark.exam.workers import Workers
from stepmark.store.records import Sheet, Stamp, Student
from stepmark.store.store import Store


def _system_clock() -> datetime:
    return datetime.now(UTC)


def _stamp(now: datetime, who: str) -> Stamp:
    return Stamp(now.astimezone(UTC).isoformat(timespec="seconds"), who)


@dataclass
class Site:
    """One exam, as it is served. `address` starts every link, and has no final slash.

    A server that works from PostgreSQL alone has no `folder`. An assignment is `within` a course.
    """

    store: Store
    address: str
    folder: ExamFolder | None = None
    now: Callable[[], datetime] = _system_clock
    within: "CourseSite | None" = None

    def __post_init__(self) -> None:
        self._session = ExamSession(self.folder or ExamFolder(Path()), self.store, Workers())

    @property
    def top(self) -> "Site | CourseSite":
        """The course, if the exam is in one, or else the exam.

        It issues links and signs staff in.
        """
        return self.within or self

    def exam(self) -> BuiltExam:
        return self._session.exam()

    def code(self) -> str:
        return self.exam().code

    def label(self, sheet: Sheet, question: str, step: str = "") -> str:
        return sheet_label(self.exam().definition, sheet, question, step)

    def students(self) -> list[Student]:
        return self.exam().students

    def sites(self) -> dict[str, "Site"]:
        return {"": self}

    def session(self) -> ExamSession:
        """For work on the store alone, since it does not hold the folder's lock."""
        return self._session

    def stamp(self, who: str) -> Stamp:
        return _stamp(self.now(), who)


@dataclass
class CourseSite:
    """A course, as it is served. `store_of` opens an assignment's store, by its name.

    `title` and `opened` are as they were when `sites` last looked.
    """

    store: Store
    store_of: Callable[[str], Store]
    address: str
    folder: CourseFolder | None = None
    now: Callable[[], datetime] = _system_clock

    def __post_init__(self) -> None:
        self.title, self.opened = "", dict[str, Site]()
        self._reader, self._opening = CourseReader(self.store), threading.Lock()
        self.kept = KeptStandings()

    @property
    def top(self) -> "CourseSite":
        return self

    def course(self) -> BuiltCourse:
        return self._reader.course()

    def code(self) -> str:
        return self.course().code

    def students(self) -> list[Student]:
        return self.course().students

    def sites(self) -> dict[str, Site]:
        """By name. An assignment that a build has added is opened here."""
        definition = self.course().definition
        with self._opening:
            self.title = definition.title
            self.opened = {n: self.opened.get(n) or self._open(n) for n in definition.names}
            return self.opened

    def _open(self, name: str) -> Site:
        folder = self.folder and self.folder.assignment(name)
        return Site(self.store_of(name), self.address, folder, lambda: self.now(), self)

    def session(self) -> CourseSession:
        """For work on the stores alone, since it holds no folder's lock."""
        folder = self.folder or CourseFolder(Path())
        while True:
            course, sites = self.course(), self.sites()
            # A build may have come between the two.
            if list(sites) == course.definition.names:
                sessions = {name: site.session() for name, site in sites.items()}
                return CourseSession(folder, self.store, course, sessions)

    def stamp(self, who: str) -> Stamp:
        return _stamp(self.now(), who)


AnySite = Site | CourseSite
