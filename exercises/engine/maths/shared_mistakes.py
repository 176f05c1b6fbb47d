"""What the named operations inside an expression bring to its step."""

from collections.abc import Iterator
from typing import Any

from exercises.engine.maths.expression import Alias, Definition, Either, Expression
from exercises.engine.mistakes import Mistake


def mistakes_within(node: Expression) -> dict[Mistake, Any]:
    """The expression's value under each mistake that its operations bring.

    A mistake is made everywhere it applies: log(a) + log(b) takes both logs in the wrong base.
    """
    parts = node._parts[: 1 if isinstance(node, Either) else None]
    below = [mistakes_within(part) if part._parts else {} for part in parts]
    own = node.meaning.mistakes if isinstance(node, Definition) else None
    if not (own or any(below)):
        return {}
    found = dict(own(*(part.value for part in parts))) if own else {}
    for mistake in dict.fromkeys(each for wrong in below for each in wrong):
        values = [wrong.get(mistake, part.value) for part, wrong in zip(parts, below, strict=True)]
        found[mistake] = own(*values)[mistake] if own and mistake in found else node._from(*values)
    return found


def operations_within(node: Expression) -> Iterator[Definition]:
    """The named operations in an expression, such as softmax, from the outermost in."""
    if isinstance(node, Definition):
        yield node
    for part in node._parts:
        yield from operations_within(part)


def outermost(node: Expression) -> Expression:
    """The expression without the names and labels that have been wrapped around it."""
    return outermost(node._parts[0]) if isinstance(node, Alias) else node
