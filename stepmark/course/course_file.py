"""Reading the course file."""

import re
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from exercises.engine.validation import validated
from exercises.errors import InputError, quoted, suggestion
from stepmark.exam.definition import Line
from stepmark.files.text import read_settings

# A name is also a folder, a column of the gradebook, and what follows a student's link.
RESERVED = {
    *("id", "name", "total", "late", "results", "practice", "preview", "feedback", "receipt"),
    *("start", "draft", "leftovers", "opening", "read", "hand-in", "submit", "appeal", "photos"),
}

Count = Annotated[int, Field(ge=0, le=366, strict=True)]


class _Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Category(_Table):
    weight: Annotated[float, Field(ge=0, le=1000, allow_inf_nan=False)]
    """The category's share of the term's total. Weights need not add up to 100."""
    drop_lowest: Count = 0
    """How many of a student's lowest percentages are left out. Their only one never is."""


class Assignment(_Table):
    exam: str
    """Its exam file, found from the course file."""
    name: str = ""
    """Names its folder, its column in the gradebook and its address. Left out, it is the exam
    file's name without `.toml`."""
    category: str = ""
    """The name of its category. It is required if the course has categories."""


class CourseDefinition(_Table):
    title: Annotated[Line, Field(min_length=1)]
    """The course's name."""
    late_days: Count = 0
    """How many free late days each student has for the term."""
    assignments: tuple[Assignment, ...] = Field(alias="assignment", min_length=1, max_length=100)
    """The exams and homework, each under its own `[[assignment]]`."""
    categories: dict[str, Category] = Field(default_factory=dict, max_length=50)
    """Groups of assignments, each under a heading such as `[categories.homework]`. With none, all
    assignments count equally."""

    @property
    def names(self) -> list[str]:
        return [assignment.name for assignment in self.assignments]


def describes_a_course(fields: dict[str, Any]) -> bool:
    """Whether these fields, from a file or from a store, are a course's and not an exam's."""
    return not {"assignment", "assignments", "categories"}.isdisjoint(fields)


def is_course_file(path: Path) -> bool:
    return describes_a_course(read_settings(path))


def read_course_file(path: Path) -> CourseDefinition:
    fields = read_settings(path)
    if "assignments" in fields or isinstance(fields.get("assignment"), dict):
        raise InputError(f"{path}: start each assignment with [[assignment]], in double brackets.")
    course = validated(CourseDefinition, fields, str(path))
    named: dict[str, Assignment] = {}
    for number, assignment in enumerate(course.assignments, 1):
        place, name = f"{path}, assignment {number}", assignment.name or Path(assignment.exam).stem
        _require_usable(name, place)
        if name.lower() in named:
            raise InputError(f"{place}: an earlier one is called {name}. Give this one a `name`.")
        category = _category(assignment.category, course, place)
        named[name.lower()] = Assignment(exam=assignment.exam, name=name, category=category)
    if course.categories and not any(each.weight for each in course.categories.values()):
        raise InputError(f"{path}: every category has the weight 0, so there would be no total.")
    return course.model_copy(update={"assignments": tuple(named.values())})


def _require_usable(name: str, place: str) -> None:
    if name.lower() in RESERVED:
        raise InputError(
            f"{place}: it cannot be called {quoted(name)}, since one of stepmark's own pages or "
            'columns has that name. Give it another `name`, as in name = "hw1".'
        )
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,39}", name):
        raise InputError(
            f"{place}: it cannot be called {quoted(name)}. Give it a `name` of up to 40 letters, "
            'digits, hyphens and underscores, as in name = "hw1".'
        )


def _category(typed: str, course: CourseDefinition, place: str) -> str:
    """The category as its heading spells it, so "Homework" finds [categories.homework]."""
    if not course.categories:
        return typed
    for name in course.categories:
        if name.strip().casefold() == typed.strip().casefold():
            return name
    cause = f"there is no [categories.{typed}]." if typed else "this field is missing."
    raise InputError(f"{place}, field 'category': {cause} {suggestion(typed, course.categories)}")
