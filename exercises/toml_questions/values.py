"""What a name can stand for: numbers, a word, a list, a row of a table, or true or false.

A `Plain` value is JSON, as in the file and the givens. In a formula, a number, vector or matrix is
an expression, any other list is a tuple, and a row is a dict.
"""

import math
import unicodedata
from collections.abc import Sequence
from typing import Any

import numpy as np

from exercises.engine.maths import Expression, stack, symbol
from exercises.engine.maths.expression import Numbers
from exercises.engine.rounding import plain
from exercises.errors import quoted

Plain = Any
Value = Any

LONGEST_TEXT = 1000
LONGEST_LIST = 500
MOST_NUMBERS = 400
DEEPEST_VALUE = 4
LARGEST_NUMBER = 1e29

GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta kappa lambda mu nu xi pi rho sigma tau phi chi "
    "psi omega Gamma Delta Theta Lambda Sigma Phi Psi Omega"
).split()


class FormulaError(ValueError):
    """A cause that has yet to be given its file and field."""


class UnsuitableError(FormulaError):
    """The fault lies in these values, so another draw may do."""


class Tie(str):
    """The first of several words that are equally right."""

    others: tuple[str, ...] = ()


def checked(value: Plain, depth: int = 0) -> Plain:
    """For Pydantic. Lists become tuples."""
    if depth > DEEPEST_VALUE:
        raise ValueError("the value is nested too deeply.")
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple | dict) and len(value) > LONGEST_LIST:
        raise ValueError(f"a list has at most {LONGEST_LIST} entries.")
    if isinstance(value, list | tuple):
        return tuple(checked(each, depth + 1) for each in value)
    if isinstance(value, dict):
        return {checked(str(key)): checked(each, depth + 1) for key, each in value.items()}
    if isinstance(value, str):
        if len(value) > LONGEST_TEXT or not (text := " ".join(value.split())).isprintable():
            raise ValueError(f"text has at most {LONGEST_TEXT} characters, all of them visible.")
        return unicodedata.normalize("NFC", text)
    if isinstance(value, bool):
        return value
    if not isinstance(value, int | float):
        raise ValueError(f"{quoted(value)} is not a number, text, a list or a table.")
    if not abs(value) < LARGEST_NUMBER:
        raise ValueError("a number must be finite, with fewer than 30 digits.")
    return plain(value)


def latex_name(name: str) -> str:
    r"""d_k is d_{k}, alpha is \alpha, and a longer word stands upright."""

    def part(word: str) -> str:
        if word in GREEK:
            return f"\\{word}"
        return word if len(word) == 1 or word.isdigit() else rf"\mathrm{{{word}}}"

    words = "".join(each if each.isalnum() else " " for each in name).split() or ["x"]
    if len(words) == 1 and (stem := words[0].rstrip("0123456789")) not in ("", words[0]):
        words = [stem, words[0].removeprefix(stem)]
    below = ",".join(map(part, words[1:]))
    return part(words[0]) + (f"_{{{below}}}" if below else "")


def from_plain(value: Plain, latex: str) -> Value:
    if isinstance(value, dict):
        return {key: from_plain(each, latex_name(key)) for key, each in value.items()}
    if isinstance(value, bool | str):
        return value
    if isinstance(value, tuple):
        joined = as_list([from_plain(each, latex) for each in value])
        return symbol(latex, joined.value) if isinstance(joined, Expression) else joined
    return symbol(latex, value)


def to_plain(value: Value) -> Plain:
    """Without binary noise, so that what is printed is just what is stored."""
    if isinstance(value, Expression | np.ndarray):
        return to_plain(np.asarray(value).tolist())
    if isinstance(value, dict):
        return {key: to_plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return tuple(map(to_plain, value))
    if isinstance(value, float):
        if not (math.isfinite(value) and abs(value) < LARGEST_NUMBER):
            raise UnsuitableError("it is undefined, or far too large.")
        return plain(value if value.is_integer() else float(f"{value:.13g}"))
    return str(value) if isinstance(value, str) else value


def described(value: Value) -> str:
    if isinstance(value, Expression):
        sizes = value.value.shape
        if len(sizes) == 1:
            return f"a vector of {sizes[0]}"
        return f"a {sizes[0]} × {sizes[1]} matrix" if sizes else "a number"
    if isinstance(value, str):
        return f"the word {quoted(value)}"
    if isinstance(value, dict):
        return "a row of a table"
    return "a list" if isinstance(value, tuple) else "true or false"


def as_list(entries: Sequence[Value]) -> Value:
    """Numbers make a vector, and vectors of one length a matrix."""
    sizes = {each.value.shape if isinstance(each, Expression) else None for each in entries}
    is_regular = len(sizes) == 1 and (size := sizes.pop()) is not None and len(size) < 2
    return stack(entries) if is_regular else tuple(entries)


def numbers(value: Value) -> Expression:
    """True counts as 1, and a row of numbers is a vector with its columns as labels."""
    if isinstance(value, Expression):
        return value
    if isinstance(value, bool | np.ndarray):
        return Numbers(value)
    if isinstance(value, dict | tuple):
        inner = [numbers(each) for each in (value.values() if isinstance(value, dict) else value)]
        if not inner:
            return Numbers([])
        if isinstance(joined := as_list(inner), Expression):
            return stack(dict(zip(value, inner, strict=True))) if type(value) is dict else joined
    raise FormulaError(f"it has {described(value)} where numbers are needed.")


def whole(value: Value) -> int:
    number = numbers(value).value
    if number.ndim or not float(number := round(float(number), 9)).is_integer():
        raise FormulaError(f"it has {described(value)} where a whole number is needed.")
    return int(number)


def entries(value: Value) -> list[Value]:
    """A sentence gives its words, a matrix its rows, and a row the names of its columns."""
    if isinstance(value, str):
        return list(value.split())
    if isinstance(value, np.ndarray):
        return list(value.ravel().tolist())
    if isinstance(value, tuple | dict) or (isinstance(value, Expression) and value.value.ndim):
        return list(value)
    raise FormulaError(f"it has {described(value)} where a list is needed.")


def words(value: Value) -> tuple[str, ...]:
    for each in (listed := entries(value)):
        if not isinstance(each, str):
            raise FormulaError(f"it has {described(each)} where a word is needed.")
    return tuple(map(str, listed))


def truth(value: Value) -> bool:
    if not isinstance(value, bool):
        advice = " Use all(...) or any(...)." * isinstance(value, np.ndarray)
        raise FormulaError(f"a condition must be one comparison, such as x > 0.{advice}")
    return value


def steady(value: Value) -> Value:
    """For comparing, so that 0.1 + 0.2 equals 0.3."""
    exact = np.asarray(numbers(value).value)
    short = [x if x.is_integer() else float(f"{x:.12g}") for x in exact.ravel().tolist()]
    return np.where(np.abs(exact) < 1e-15, 0, np.reshape(short, exact.shape))


def identity(value: Value) -> object:
    """Equal for equal values, and fit for a set."""
    if isinstance(value, Expression | np.ndarray):
        return identity(steady(value).tolist())
    if isinstance(value, dict):
        return frozenset((key, identity(each)) for key, each in value.items())
    return tuple(map(identity, value)) if isinstance(value, list | tuple) else value


def bulk(value: Value, room: int, depth: int = 0) -> int:
    """How much a value holds. Counting stops once it is past `room`."""
    if isinstance(value, Expression | np.ndarray):
        array = np.asarray(value)
        if array.size > MOST_NUMBERS or array.ndim > 2:
            raise FormulaError(f"a vector or matrix has at most {MOST_NUMBERS} numbers.")
        return 1 + array.size // 8
    if isinstance(value, str):
        if len(value) > LONGEST_TEXT:
            raise FormulaError(f"text has at most {LONGEST_TEXT} characters.")
        return 1 + len(value) // 50
    if not isinstance(value, tuple | dict):
        return 1
    if len(value) > LONGEST_LIST or depth > DEEPEST_VALUE:
        raise FormulaError(f"a list has at most {LONGEST_LIST} entries, and few lists inside it.")
    held = 1
    for each in value.values() if isinstance(value, dict) else value:
        if (held := held + bulk(each, room - held, depth + 1)) > room:
            break
    return held
