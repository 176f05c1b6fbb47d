"""Where things are in a course's folder."""

from dataclasses import dataclass
from pathlib import Path

from stepmark.exam.folder import COURSE_STORE_NAME, ExamFolder


@dataclass(frozen=True)
class CourseFolder(ExamFolder):
    """It has a store, results and a lock as an exam's does, and a folder for each assignment."""

    @property
    def store(self) -> Path:
        return self.root / COURSE_STORE_NAME

    def assignment(self, name: str) -> ExamFolder:
        return ExamFolder(self.root / name)

    def _clear_unfinished_files(self) -> None:
        """Clears nothing: a command may be writing in an assignment's folder, under its lock."""


def is_course(root: Path) -> bool:
    return CourseFolder(root).store.is_file()
