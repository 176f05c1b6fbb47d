"""Working something out for each student, unless the store has it from the same records."""

import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import islice
from typing import Any, Generic, TypeVar

from pydantic import TypeAdapter

from stepmark.exam.built_exam import ExamSession
from stepmark.exam.definition import Definition
from stepmark.exam.scripts import FAULT
from stepmark.exam.signatures import signatures
from stepmark.store.kept_marks import Kept, keep, kept

Task = TypeVar("Task")
Made = TypeVar("Made")

STUDENTS_PER_COMMIT = 250


@cache
def stored_form(form: Any) -> TypeAdapter[Any]:
    return TypeAdapter(form)


@dataclass(frozen=True)
class Part(Generic[Made]):
    """One thing that is kept for each student, such as their marked script.

    `form` is its type, and `compression` is zlib's level.
    """

    name: str
    form: Any
    compression: int = 1

    def unpacked(self, data: bytes) -> Made:
        made: Made = stored_form(self.form).validate_json(zlib.decompress(data))
        return made


Parts = Mapping[Part[Any], Any]


def packed_parts(
    session: ExamSession,
    definition: Definition,
    wanted: Sequence[Part[Any]],
    tasks: Sequence[tuple[str, Task]],
    work: Callable[[Definition, Task], Parts],
    title: str,
) -> list[list[bytes]]:
    """For each wanted part, what every task gives. Each task comes with its student's id.

    `work` runs only for a task that lacks one of them, and must depend on nothing but its
    arguments. Any other part that it gives is kept too. `title` labels its progress.
    """
    students, signed = [each for each, _ in tasks], signatures(definition, (t for _, t in tasks))
    found = {part.name: kept(session.store, part.name, students) for part in wanted}
    missing = [
        at
        for at, signature in enumerate(signed)
        if not all(signature in own for own in found.values())
    ]
    making = partial(_packed, work, definition)
    coming = zip(
        missing, session.workers.map(making, [tasks[at][1] for at in missing], title), strict=True
    )
    while batch := list(islice(coming, STUDENTS_PER_COMMIT)):
        new = []
        for at, (parts, is_sound) in batch:
            for name, own in found.items():
                own[signed[at]] = parts[name]
            if is_sound:
                new += [Kept(name, students[at], signed[at], data) for name, data in parts.items()]
        keep(session.store, new)
    return [[own[signature] for signature in signed] for own in found.values()]


def _packed(
    work: Callable[[Definition, Task], Parts], definition: Definition, task: Task
) -> tuple[dict[str, bytes], bool]:
    """The parts by name, and whether to keep them.

    A fault in the marker, such as a lack of memory, may be gone by the next run.
    """
    parts = work(definition, task)
    texts = {part: stored_form(part.form).dump_json(made) for part, made in parts.items()}
    is_sound = not any(FAULT.encode() in text for text in texts.values())
    return {p.name: zlib.compress(text, p.compression) for p, text in texts.items()}, is_sound
