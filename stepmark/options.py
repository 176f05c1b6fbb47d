"""A kind's options as users give them: checked, and with the files that they name read in."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import Any

from exercises.engine.givens import Conventions
from exercises.engine.kind import AnyKind
from exercises.engine.material import Material, file_options
from exercises.engine.validation import validated
from exercises.errors import InputError
from stepmark.files.text import MEGABYTE, decoded, read_bytes

LARGEST_MATERIAL = 100 * MEGABYTE


def read_options(
    kind: AnyKind,
    fields: Mapping[str, Any],
    folder: Path = Path(),
    place: str = "",
    siblings: Iterable[str] = (),
) -> Conventions:
    """Check the options, and read any files that they name, from `folder`.

    `place` starts each error's message. `siblings` are other valid field names, to suggest for a
    typo.
    """
    place, read = place or f"The options of {kind.name}", {}
    for name, material in file_options(kind.options).items():
        if isinstance(fields.get(name), str | PathLike):
            path = folder / Path(fields[name]).expanduser()
            try:
                read[name] = _parsed(material, path, path.stat().st_mtime if path.exists() else 0)
            except InputError as error:
                raise InputError(f"{place}, field '{name}': {error}") from None
    options: Conventions = validated(kind.options, {**fields, **read}, place, siblings)
    return options


@lru_cache(maxsize=8)
def _parsed(material: type[Material], path: Path, _modified: float) -> Material:
    text = decoded(read_bytes(path, LARGEST_MATERIAL), path)
    try:
        return material.parse(text)
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None


def as_typed(options: Mapping[str, Any]) -> dict[str, str]:
    """As they would follow -o."""
    return {name: _text(value) for name, value in options.items() if value is not None}


def _text(value: Any) -> str:
    if isinstance(value, Mapping):
        return ",".join(f"{name}:{each}" for name, each in value.items())
    if isinstance(value, list | tuple):
        return ",".join(map(_text, value))
    return str(value).lower() if isinstance(value, bool) else str(value)
