"""Telling whether something that was made earlier would come out the same today."""

import hashlib
import sys
from collections.abc import Iterable
from functools import cache
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path

import numpy
import pydantic

from exercises.catalogue import topic_of
from stepmark.exam.definition import Definition


def _hash_of(package: str) -> bytes:
    """Of the files of a top-level package or module, as they are on disk."""
    spec, hashed = find_spec(package), hashlib.sha256()
    if spec and spec.submodule_search_locations:
        paths = [p for folder in spec.submodule_search_locations for p in Path(folder).rglob("*")]
    else:
        paths = [Path(spec.origin)] if spec and spec.origin else []
    for path in sorted(each for each in paths if each.suffix in (".py", ".j2", ".toml")):
        hashed.update(path.read_bytes())
    return hashed.digest()


# Taken at import, so that a server which outlives an upgrade never signs as the new version.
CODE = b"".join(map(_hash_of, ("exercises", "grader", "templates", "stepmark")))
CODE += f"{sys.version} {numpy.__version__} {pydantic.VERSION}".encode()


@cache
def _code_of_other_packages() -> bytes:
    entries = sorted(entry_points(group="stepmark.kinds"), key=lambda entry: entry.name)
    return b"".join(_hash_of(entry.module.partition(".")[0]) for entry in entries)


def signatures(definition: Definition, records: Iterable[object]) -> list[str]:
    """One for each record, from its `repr`, the exam with its own kinds, and all the code.

    The online timetable is left out, since it changes often and no mark depends on it.
    """
    rules = hashlib.sha256(CODE + definition.model_dump_json(exclude={"online"}).encode())
    if not all(q.is_open or q.own_kind or topic_of(q.kind) for q in definition.questions):
        rules.update(_code_of_other_packages())
    return [hashlib.sha256(rules.digest() + repr(each).encode()).hexdigest() for each in records]
