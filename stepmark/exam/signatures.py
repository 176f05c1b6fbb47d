"""Telling whether something that was made earlier would come out the same today."""

import hashlib
import os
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

_SOURCE = (".py", ".j2", ".typ", ".toml")


def _hash_of(package: str) -> bytes:
    """Of the files of a top-level package or module, as they are on disk."""
    spec, hashed = find_spec(package), hashlib.sha256()
    if spec and spec.submodule_search_locations:
        paths = [
            Path(folder, name)
            for top in spec.submodule_search_locations
            for folder, _, names in os.walk(top)
            for name in names
            if name.endswith(_SOURCE)
        ]
    else:
        paths = [Path(spec.origin)] if spec and spec.origin else []
    for path in sorted(paths, key=str):
        hashed.update(path.read_bytes())
    return hashed.digest()


# Taken at import, so that a server which outlives an upgrade never signs as the new version.
CODE = b"".join(map(_hash_of, ("exercises", "grader", "templates", "stepmark")))
CODE += f"{sys.version} {numpy.__version__} {pydantic.VERSION}".encode()


@cache
def _code_of_other_packages() -> bytes:
    entries = sorted(entry_points(group="stepmark.kinds"), key=lambda entry: entry.name)
    return b"".join(_hash_of(entry.module.partition(".")[0]) for entry in entries)


def rules_signature(definition: Definition) -> str:
    """Of the exam with its own kinds, and all the code. Each of its `signatures` starts with this.

    The online timetable is left out, since it changes often and no mark depends on it.
    """
    rules = hashlib.sha256(CODE + definition.model_dump_json(exclude={"online"}).encode())
    if not all(q.is_open or q.own_kind or topic_of(q.kind) for q in definition.questions):
        rules.update(_code_of_other_packages())
    return rules.hexdigest()[:32]


def signatures(definition: Definition, records: Iterable[object]) -> list[str]:
    """One for each record. It changes if the record's `repr`, the exam or the code does."""
    rules = rules_signature(definition)
    return [rules + hashlib.sha256(repr(each).encode()).hexdigest()[:32] for each in records]
