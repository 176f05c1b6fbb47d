"""Sizes by name: two fields of the givens that use one name must agree on it."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any, get_args

from pydantic import BaseModel


class Size:
    """Names a field's length or, for a matrix, its rows and then its columns.

    In `x: Annotated[Row, Size("n")]` and `W: Annotated[Rows, Size("n", "d")]`, W must have a row
    for each entry of x. `most` limits each of the sizes.
    """

    def __init__(self, *names: str, most: int | None = None) -> None:
        self.names, self.most = names, most


def _holds_records(annotation: Any) -> bool:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return bool(_sized_fields(annotation))
    return any(map(_holds_records, get_args(annotation)))


@lru_cache(maxsize=512)
def _sized_fields(model: type[BaseModel]) -> Mapping[str, Size | None]:
    """None stands for a field that holds records with sizes of their own."""
    found: dict[str, Size | None] = {}
    for name, field in model.model_fields.items():
        if sizes := [each for each in field.metadata if isinstance(each, Size)]:
            found[name] = sizes[-1]
        elif _holds_records(field.annotation):
            found[name] = None
    return found


def _measured(record: BaseModel, within: str = "") -> Iterator[tuple[str, str, int, int | None]]:
    """Each size's name, where it was found, what it is there, and its limit."""
    for field, size in _sized_fields(type(record)).items():
        value, place = getattr(record, field), within + field
        if isinstance(value, BaseModel):
            yield from _measured(value, f"{place}.")
        elif size is None:
            for at, each in enumerate(value or (), 1):
                yield from _measured(each, f"{place} {at}.") if isinstance(each, BaseModel) else ()
        elif value is not None:
            for name, side in zip(size.names, _SIDES[len(size.names)], strict=True):
                yield name, f"{side} of {place}", len(value), size.most
                value = next(iter(value.values() if isinstance(value, dict) else value), ())


_SIDES = {1: ("entries",), 2: ("rows", "columns"), 3: ("entries", "rows", "columns")}


def require_sizes(record: BaseModel) -> None:
    found: dict[str, dict[str, int]] = {}
    for name, place, size, most in _measured(record):
        if most is not None and size > most:
            raise ValueError(f"there are {size} {place}; the limit is {most}.")
        found.setdefault(name, {})[place] = size
    for sizes in found.values():
        if len(set(sizes.values())) > 1:
            listed = ", ".join(f"{place}: {size}" for place, size in sizes.items())
            raise ValueError(f"these sizes must be equal, but are not ({listed}).")
