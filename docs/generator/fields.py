"""Tables of a Pydantic model's fields."""

import ast
import inspect
import json
from collections.abc import Iterable
from functools import cache
from itertools import pairwise
from pkgutil import resolve_name
from textwrap import dedent

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from docs.generator.field_types import type_in_words
from docs.generator.markdown import escaped, table
from exercises.engine.markup import MarkedUp
from stepmark.exam.definition import VERSION_2_DEFAULTS, Settings


def of_model(path: str, *filled_in: str) -> str:
    """`path` is `module:Class`. The user may leave out the fields in `filled_in`."""
    model = resolve_name(path)
    # An exam sets these itself on the givens of an open question.
    inherited = MarkedUp.model_fields if issubclass(model, MarkedUp) else ()
    return field_table(model, [n for n in model.model_fields if n not in inherited], filled_in)


def field_table(model: type[BaseModel], names: Iterable[str], filled_in: Iterable[str] = ()) -> str:
    rows = []
    for name in names:
        field = model.model_fields[name]
        if not (said := meaning(model, name)):
            raise ValueError(
                f"{model.__module__}: the field `{name}` has no description. "
                "Put a docstring under it, and run `python -m docs.generator`."
            )
        default = "" if name in filled_in else default_of(field)
        rows.append((f"`{field.alias or name}`", type_in_words(field), default, said))
    rows.sort(key=lambda row: row[2] != "required")
    return table(("Field", "Type", "Default", "Meaning"), rows)


def version_2() -> str:
    rows = [
        (f"`{name}`", default_of(Settings.model_fields[name]), f"`{json.dumps(value)}`")
        for name, value in VERSION_2_DEFAULTS.items()
    ]
    return table(("Field", "With no `version`", "With `version = 2`"), rows)


def default_of(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    default = field.get_default(call_default_factory=True)
    return "" if default in (None, "", (), [], {}) else f"`{json.dumps(default)}`"


def meaning(model: type[BaseModel], name: str) -> str:
    """The field's description, or else the docstring under it."""
    if description := model.model_fields[name].description:
        return escaped(description)
    owners = (base for base in model.__mro__ if issubclass(base, BaseModel))
    return next(filter(None, (_docstrings(owner).get(name) for owner in owners)), "")


@cache
def _docstrings(model: type[BaseModel]) -> dict[str, str]:
    # Pydantic can read these too, but every command would then start more slowly.
    (definition,) = ast.parse(dedent(inspect.getsource(model))).body
    assert isinstance(definition, ast.ClassDef)
    found = {}
    for pair in pairwise(definition.body):
        match pair:
            case ast.AnnAssign(target=ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                found[name] = escaped(text)
    return found
