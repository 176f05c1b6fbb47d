"""Telling whether something that was made earlier would come out the same today."""

import hashlib
import sys
from collections.abc import Iterable
from pathlib import Path

import numpy
import pydantic

from stepmark.exam.definition import Definition

_PACKAGES = ("exercises", "grader", "templates", "stepmark")


def _hash_of_code() -> bytes:
    top = Path(__file__).parents[2]
    hashed = hashlib.sha256(f"{sys.version} {numpy.__version__} {pydantic.VERSION}".encode())
    for package in _PACKAGES:
        for path in sorted((top / package).rglob("*")):
            if path.suffix in (".py", ".j2", ".toml"):
                hashed.update(path.read_bytes())
    return hashed.digest()


# Taken at import, so that a server which outlives an upgrade never signs as the new version.
CODE = _hash_of_code()


def signatures(definition: Definition, records: Iterable[object]) -> list[str]:
    """One for each record, from its `repr`, the exam with its own kinds, and stepmark's code."""
    rules = hashlib.sha256(CODE + definition.model_dump_json().encode()).digest()
    return [hashlib.sha256(rules + repr(each).encode()).hexdigest() for each in records]
