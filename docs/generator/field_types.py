"""A field's type and limits in the words of TOML, such as "list of up to 12 numbers"."""

import json
from datetime import datetime
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from docs.generator.markdown import one_of
from exercises.engine.material import Material

# Each type's name, and its plural.
NOUNS: dict[Any, tuple[str, str]] = {
    bool: ("`true` or `false`", "switches"),
    int: ("whole number", "whole numbers"),
    float: ("number", "numbers"),
    str: ("text", "texts"),
    datetime: ("time", "times"),
    Material: ("file name", "file names"),
    BaseModel: ("table", "tables"),
    dict: ("table", "tables"),
    object: ("any value", "values"),
}


def type_in_words(field: FieldInfo, plural: bool = False) -> str:
    origin, inner = get_origin(field.annotation), get_args(field.annotation)
    if origin is Literal:
        return one_of([f"`{json.dumps(choice)}`" for choice in inner])
    if origin in (Union, UnionType):
        members = (_part(each, field.metadata) for each in inner if each is not NoneType)
        return ", or ".join(dict.fromkeys(type_in_words(each, plural) for each in members))
    if origin in (tuple, list, dict):
        return _collection(field, plural)
    noun = next(known for known in NOUNS if issubclass(field.annotation or object, known))
    return NOUNS[noun][plural] + ("" if plural else _range(field))


def _part(annotation: Any, limits: list[Any]) -> FieldInfo:
    part = FieldInfo.from_annotation(annotation)
    part.metadata = [*part.metadata, *limits]
    return part


def _limit(field: FieldInfo, name: str) -> Any:
    """The last that is set, since a field's own limit follows that of its type."""
    return next((getattr(m, name) for m in reversed(field.metadata) if hasattr(m, name)), None)


def _collection(field: FieldInfo, plural: bool) -> str:
    inner, is_table = get_args(field.annotation), get_origin(field.annotation) is dict
    noun = ("table" if is_table else "list") + "s" * plural
    if is_table and inner[1] is Any and not field.metadata:
        return noun
    if get_origin(field.annotation) is tuple and ... not in inner:
        return f"{noun} of {len(inner)}"
    entries = type_in_words(_part(inner[1 if is_table else 0], []), plural=True)
    least, most = _limit(field, "min_length") or 0, _limit(field, "max_length")
    if plural or most is None:
        return f"{noun} of {entries}"
    return f"{noun} of {f'{least} to' if least > 1 else 'up to'} {most:,} {entries}"


def _range(field: FieldInfo) -> str:
    if field.annotation is str:
        return f", up to {most:,} characters" if (most := _limit(field, "max_length")) else ""
    words = {"ge": "at least", "gt": "over", "le": "at most", "lt": "under"}
    set_at = {name: at for name in words if (at := _limit(field, name)) is not None}
    if "gt" in set_at:
        set_at.pop("ge", None)
    # A limit of a million or more only guards against nonsense.
    limits = {name: f"{at:,g}" for name, at in set_at.items() if abs(at) < 1e6}
    if limits.keys() == {"ge", "le"}:
        return f", {limits['ge']} to {limits['le']}"
    return "".join(f", {words[name]} {at}" for name, at in limits.items())
