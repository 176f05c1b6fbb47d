"""Giving a formula's fault its file and field."""

from collections.abc import Iterator
from contextlib import contextmanager

from exercises.errors import InputError
from exercises.toml_questions.values import FormulaError, UnsuitableError


class UnsuitableValuesError(InputError):
    """These values cannot be used. A draw tries others; for fixed givens it is reported."""


@contextmanager
def placed(place: str) -> Iterator[None]:
    try:
        yield
    except UnsuitableError as error:
        raise UnsuitableValuesError(f"{place}: {error}") from None
    except FormulaError as error:
        raise InputError(f"{place}: {error}") from None
