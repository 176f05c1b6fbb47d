"""Pydantic's complaints, reworded to name the field and the way out."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError

from exercises.errors import InputError, quoted, suggestion

if TYPE_CHECKING:
    from pydantic_core import ErrorDetails

Model = TypeVar("Model", bound=BaseModel)

PLAINER = {
    "missing": "this field is missing",
    "tuple_type": "must be a list",
    "model_type": "must be a table of fields",
    "dict_type": "must be a table of fields",
    "string_type": "must be text, in quotes",
}


def validated(model: type[Model], data: object, place: str, siblings: Iterable[str] = ()) -> Model:
    """`siblings` are further fields that the user may have meant by an unknown one."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        # A misspelt field is also a missing one, and the misspelling is the cause.
        first = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        cause = _cause(first, [*_field_names(model), *siblings])
        raise InputError(", ".join([place, *_path(first)]) + f": {cause}") from None


def _path(error: "ErrorDetails") -> list[str]:
    return [
        f"item {part + 1}" if isinstance(part, int) else f"field {quoted(part)}"
        for part in error["loc"]
        if part != "[key]"
    ]


def _cause(error: "ErrorDetails", fields: list[str]) -> str:
    context = error.get("ctx", {})
    match error["type"]:
        case "extra_forbidden":
            return f"there is no such field. {suggestion(str(error['loc'][-1]), fields)}"
        case "literal_error":
            choices = context["expected"].replace(" or ", ", ").replace("'", "").split(", ")
            given = error["input"]
            if given in choices:
                return f"write {given} without quotes."
            return f"{quoted(given)} is not allowed. {suggestion(str(given), choices)}"
        case "value_error":
            return str(context["error"])
        case "is_instance_of":
            return "must be the name of a file, in quotes."
        case "too_long":
            return f"has too many entries; the limit is {context['max_length']}."
        case "too_short":
            return f"needs at least {context['min_length']} entries."
        case other:
            return PLAINER.get(other, error["msg"].replace("Input should", "must")) + "."


def _field_names(annotation: Any) -> list[str]:
    """The fields of a model and of the models inside it."""
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        inner = [field.annotation for field in annotation.model_fields.values()]
        return [*annotation.model_fields, *(name for each in inner for name in _field_names(each))]
    return [name for each in get_args(annotation) for name in _field_names(each)]
