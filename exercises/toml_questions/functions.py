"""The functions that a formula may call."""

import re
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import numpy as np

from exercises.engine import maths
from exercises.engine.maths import Expression
from exercises.engine.maths.expression import Entrywise, Numbers
from exercises.engine.maths.notation import Form
from exercises.engine.maths.operations import Operation
from exercises.engine.precision import Precision
from exercises.numbering import numbered
from exercises.toml_questions.values import (
    LONGEST_LIST,
    FormulaError,
    Tie,
    Value,
    as_list,
    entries,
    identity,
    numbers,
    steady,
    truth,
    whole,
    words,
)

Function = Callable[..., Value]

# Without the rounding, binary noise would make the floor of 0.3 / 0.1 come to 2.
_FLOOR = Operation(lambda x: np.floor(np.round(x, 9)), Form(r"\lfloor # \rfloor"), lambda _: 0)
_CEILING = Operation(lambda x: np.ceil(np.round(x, 9)), Form(r"\lceil # \rceil"), lambda _: 0)


def floor(value: Value) -> Expression:
    return Entrywise(_FLOOR, numbers(value))


def _rounded(value: Value, decimals: Value = False) -> Expression:
    if (places := whole(decimals)) not in range(7):
        raise FormulaError("round keeps 0 to 6 decimals.")
    operation = Operation(Precision(places).round_all, Form(r"\mathrm{round}(#)"), lambda _: places)
    return Entrywise(operation, numbers(value))


def _on_numbers(function: Function) -> Function:
    return lambda *values: function(*map(numbers, values))


def _of_one(function: Function, **fixed: Any) -> Function:
    return lambda value: function(numbers(value), **fixed)


def _of_a_list(function: Function) -> Function:
    def folded(value: Value) -> Value:
        if not numbers(value).value.ndim:
            raise FormulaError("it has a number where a vector is needed.")
        return function(numbers(value))

    return folded


def _extreme(of_list: Function, of_pair: Function, first: Value, *others: Value) -> Value:
    if others:
        return reduce(of_pair, map(numbers, others), numbers(first))
    return _of_a_list(of_list)(first)


def _best(sign: int, scores: Value) -> str:
    """The label of the best entry."""
    vector = numbers(scores)
    if vector.value.ndim != 1:
        raise FormulaError("argmax and argmin need a vector.")
    signed, labels = sign * steady(vector), vector.labels[0] or numbered(len(vector))
    first, *others = [labels[at] for at in np.flatnonzero(signed == signed.max())]
    if not others:
        return first
    tie = Tie(first)
    tie.others = tuple(others)
    return tie


def _labelled(value: Value, *axes: Value) -> Expression:
    array, labels = numbers(value), [words(axis) for axis in axes]
    if tuple(map(len, labels)) != array.value.shape:
        raise FormulaError("there must be one label for each entry, or for each row and column.")
    return array.labelled(*labels)


def _count(values: Value, wanted: Value) -> Expression:
    return Numbers([identity(each) for each in entries(values)].count(identity(wanted)))


def _unique(values: Value) -> Value:
    return as_list(list({identity(each): each for each in entries(values)}.values()))


def _sifted(keeps: bool, values: Value, others: Value) -> Value:
    known = set(map(identity, entries(others)))
    return as_list([each for each in entries(values) if (identity(each) in known) == keeps])


def _sorted(values: Value) -> Value:
    is_numeric = isinstance(values, Expression)
    return as_list(sorted(entries(values), key=float) if is_numeric else sorted(words(values)))


def _range(first: Value, last: Value = None) -> Value:
    span = range(whole(first)) if last is None else range(whole(first), whole(last))
    return as_list([Numbers(each) for each in span[: LONGEST_LIST + 1]])


def _ngrams(text: Value, size: Value) -> Value:
    tokens, length = words(text), max(1, whole(size))
    return tuple(" ".join(tokens[at : at + length]) for at in range(len(tokens) - length + 1))


def _zip(first: Value, second: Value) -> Value:
    if len(entries(first)) != len(entries(second)):
        raise FormulaError("zip needs two lists of one length.")
    return tuple(zip(entries(first), entries(second), strict=True))


FUNCTIONS: dict[str, Function] = {
    **{
        name: _of_one(getattr(maths, name))
        for name in "sqrt exp tanh sigmoid relu sin cos normal_cdf".split()
    },
    **{name: _on_numbers(getattr(maths, name)) for name in ("dot", "cosine", "affine")},
    **{name: _of_a_list(getattr(maths, name)) for name in ("mean", "product", "norm", "softmax")},
    "ln": _of_one(maths.log),
    "log2": _of_one(maths.log, base=2),
    "log10": _of_one(maths.log, base=10),
    "abs": _of_one(abs),
    "floor": floor,
    "ceil": lambda value: Entrywise(_CEILING, numbers(value)),
    "round": _rounded,
    "sum": _of_a_list(maths.total),
    "max": partial(_extreme, maths.largest, maths.maximum),
    "min": partial(_extreme, maths.smallest, maths.minimum),
    "argmax": partial(_best, 1),
    "argmin": partial(_best, -1),
    "concatenate": _on_numbers(lambda *parts: maths.concatenate(parts)),
    "labelled": _labelled,
    "len": lambda values: Numbers(len(entries(values))),
    "count": _count,
    "unique": _unique,
    "common": lambda values, others: _unique(_sifted(True, values, others)),
    "without": partial(_sifted, False),
    "sorted": _sorted,
    "range": _range,
    "zip": _zip,
    "all": lambda values: all(map(truth, entries(values))),
    "any": lambda values: any(map(truth, entries(values))),
    "words": lambda text: tuple(re.findall(r"\w+(?:['’-]\w+)*", " ".join(words(text)).lower())),
    "ngrams": _ngrams,
    "join": lambda values: " ".join(words(values)),
}
