"""Reading text and settings, within limits, and writing files whole or not at all."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any
from uuid import uuid4

from exercises.engine.pasted_text import json_fault, toml_fields, unfenced
from exercises.errors import InputError

MEGABYTE = 1_000_000
LARGEST_TEXT = MEGABYTE
LARGEST_TABLE = 50 * MEGABYTE
UNFINISHED = ".unfinished"


def too_large(place: object, limit: int) -> InputError:
    return InputError(f"{place}: the file is larger than the limit of {limit // MEGABYTE} MB.")


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}).") from None
    if len(data) > limit:
        raise too_large(path, limit)
    return data


def decoded(data: bytes, place: object, encoding: str | None = None) -> str:
    # Bytes that are valid UTF-8 were meant as UTF-8, however odd they look.
    if encoding is None and b"\0" not in data:
        with suppress(UnicodeDecodeError):
            return data.decode("utf-8-sig")
    from charset_normalizer import from_bytes

    # Left to guess freely, the library garbles most Windows files. The high threshold keeps it from
    # rejecting a file for being mostly numbers and symbols.
    encodings = [encoding] if encoding else ["utf_16", "cp1252"]
    match = from_bytes(
        data, cp_isolation=encodings, threshold=10, preemptive_behaviour=False
    ).best()
    if match is None or "\0" in str(match):
        raise InputError(f"{place}: this is not {encoding or 'plain'} text. Save it as UTF-8.")
    return str(match)


def read_settings(path: Path) -> dict[str, Any]:
    """A TOML file or, by its extension, a JSON one."""
    text = decoded(read_bytes(path, LARGEST_TEXT), path)
    is_json = path.suffix.lower() == ".json"
    try:
        settings = json.loads(unfenced(text)) if is_json else toml_fields(text)
    except RecursionError:
        raise InputError(f"{path}: the file is nested too deeply.") from None
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, {json_fault(error)}") from None
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None
    if not isinstance(settings, dict):
        raise InputError(f"{path}: the file must hold named fields.")
    return settings


def write_whole(path: Path, content: str | bytes) -> None:
    """An interruption leaves the old file or the new one. An unchanged file is not touched."""
    data = content.encode("utf-8", "replace") if isinstance(content, str) else content
    if path.is_file() and path.read_bytes() == data:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f"{UNFINISHED}-{uuid4().hex}")
    try:
        unfinished.write_bytes(data)
        unfinished.replace(path)
    except OSError as error:
        with suppress(OSError):
            unfinished.unlink()
        raise OSError(error.errno, error.strerror, str(path)) from None
