"""The names of classes, which students write and type as answers."""

import re
from collections.abc import Sequence
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from exercises.errors import quoted

# A dash alone means an empty box, so the signs that textbooks use are spelt out.
SIGNS = {"+": "pos", "-": "neg", "−": "neg", "–": "neg", "+1": "pos", "-1": "neg", "−1": "neg"}


def _as_text(name: object) -> object:
    return str(name) if type(name) is int else name


def _typable(name: str) -> str:
    name = "_".join(SIGNS.get(name.strip(), name).split())
    if not re.fullmatch(r"[^\W_][^,;:|#=\"]*", name) or not name.isprintable():
        raise ValueError(
            f"a student could not type the class {quoted(name)}. Use letters and digits."
        )
    return name


ClassName = Annotated[
    str, Field(max_length=24), BeforeValidator(_as_text), AfterValidator(_typable)
]


def require_distinct(classes: Sequence[str]) -> None:
    """Answers are read without regard to capitals, so "Spam" and "spam" would be one class."""
    folded = [name.casefold() for name in classes]
    for at, name in enumerate(folded):
        if name in folded[:at]:
            first = classes[folded.index(name)]
            raise ValueError(
                f"the classes {quoted(first)} and {quoted(classes[at])} cannot be told apart."
            )
