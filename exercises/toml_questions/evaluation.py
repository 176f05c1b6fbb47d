"""Working a formula out, within a budget that counts operations and so is the same on any CPU."""

import ast
import math
import operator
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from random import Random
from typing import Any

import numpy as np

from exercises.engine.maths import Expression, operations, symbol
from exercises.engine.maths.expression import Definition, Entrywise, Numbers, Reduction
from exercises.engine.maths.notation import ATOM, SUM, Form
from exercises.errors import quoted, suggestion
from exercises.numbering import numbered
from exercises.toml_questions.formulas import REPEATERS, loop_names
from exercises.toml_questions.functions import FUNCTIONS, floor
from exercises.toml_questions.random_functions import RANDOM_FUNCTIONS
from exercises.toml_questions.values import (
    MOST_NUMBERS,
    FormulaError,
    Value,
    as_list,
    bulk,
    described,
    entries,
    identity,
    numbers,
    steady,
    truth,
    whole,
)

MOST_OPERATIONS = 30_000
# Of an expression, as a worked key would spell it out.
MOST_TERMS = 50_000
DEEPEST_EXPRESSION = 60

_CONSTANTS = {"e": symbol("e", math.e), "pi": symbol(r"\pi", math.pi), "true": True, "false": False}
_REMAINDER = operations.Operation(np.mod, Form(r"# \bmod #", SUM, (ATOM, ATOM)), max)
# What NumPy and the functions raise when values do not suit them.
_MISFITS = (ArithmeticError, LookupError, RecursionError, TypeError, ValueError)


def _power(base: Expression, exponent: Expression) -> Expression:
    """A given whole exponent keeps the result exact. One that a student wrote never does."""
    is_given = type(exponent) is Numbers and not exponent.value.ndim and exponent.places == 0
    return Entrywise(operations.power(int(exponent.value) if is_given else None), base, exponent)


_ARITHMETIC: dict[type, Any] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.MatMult: operator.matmul,
    ast.Pow: _power,
    ast.FloorDiv: lambda top, bottom: floor(top / bottom),
    ast.Mod: lambda top, bottom: Entrywise(_REMAINDER, top, bottom),
}
_COMPARISONS: dict[type, Any] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


@dataclass
class Budget:
    left: int = MOST_OPERATIONS

    def spend(self, amount: int) -> None:
        self.left -= amount
        if self.left < 0:
            raise FormulaError("it takes too many operations.")


@dataclass(frozen=True)
class Scope:
    """The names that have values. Only a draw has `random`."""

    names: Mapping[str, Value]
    budget: Budget
    random: Random | None = None

    def including(self, names: Mapping[str, Value]) -> "Scope":
        return replace(self, names={**self.names, **names})

    def value_of(self, tree: ast.expr) -> Value:
        with np.errstate(all="ignore"):
            return self._value(tree)

    def _value(self, node: ast.expr) -> Value:
        try:
            value = self._unchecked(node)
        except FormulaError:
            raise
        except _MISFITS:
            raise FormulaError(self._misfit(node)) from None
        # Naming a large table costs nothing. Making one does.
        self.budget.spend(1 if type(node) is ast.Name else bulk(value, self.budget.left))
        return value

    def _misfit(self, node: ast.expr) -> str:
        parts = node.args if isinstance(node, ast.Call) else ast.iter_child_nodes(node)
        values = []
        if isinstance(node, ast.Call | ast.BinOp | ast.Compare):
            values = [described(self._value(each)) for each in parts if isinstance(each, ast.expr)]
        given = f" from {' and '.join(values)}" if values else ""
        return f"{quoted(ast.unparse(node), 60)} cannot be worked out{given}."

    def _unchecked(self, node: ast.expr) -> Value:
        match node:
            case ast.Name(name):
                return self.names[name] if name in self.names else _CONSTANTS[name]
            case ast.Constant(constant):
                return constant if isinstance(constant, str | bool) else Numbers(constant)
            case ast.BinOp(left, sign, right):
                return _combined(self._value(left), sign, self._value(right))
            case ast.UnaryOp(ast.Not(), part):
                return not truth(self._value(part))
            case ast.UnaryOp(sign, part):
                value = numbers(self._value(part))
                if isinstance(sign, ast.UAdd):
                    return value
                return Numbers(-value.value) if isinstance(part, ast.Constant) else -value
            case ast.BoolOp(sign, parts):
                holds = (truth(self._value(part)) for part in parts)
                return all(holds) if isinstance(sign, ast.And) else any(holds)
            case ast.Compare(first, signs, others):
                return self._compared([self._value(each) for each in (first, *others)], signs)
            case ast.IfExp(condition, then, otherwise):
                return self._value(then if truth(self._value(condition)) else otherwise)
            case ast.List(parts) | ast.Tuple(parts):
                return as_list([self._value(part) for part in parts])
            case ast.Dict(keys, parts):
                pairs = zip(keys, parts, strict=True)
                return {self._word(key): self._value(part) for key, part in pairs if key}
            case ast.ListComp(part, loops) | ast.GeneratorExp(part, loops):
                return as_list([scope._value(part) for scope in self._each(loops)])
            case ast.DictComp(key, part, loops):
                return {scope._word(key): scope._value(part) for scope in self._each(loops)}
            case ast.Attribute(owner, name):
                value = self._value(owner)
                is_turned = name == "T" and isinstance(value, Expression)
                return value.T if is_turned else _column(value, name)
            case ast.Subscript(owner, where):
                return self._picked(self._value(owner), where)
            case ast.Call(ast.Name(name), parts):
                return self._called(name, parts)
        raise FormulaError(f"a formula cannot hold {quoted(ast.unparse(node))}.")

    def _word(self, node: ast.expr) -> str:
        if not isinstance(value := self._value(node), str):
            raise FormulaError(f"it has {described(value)} where a word is needed.")
        return str(value)

    def _charged(self, value: Value) -> Value:
        """For a value that is about to be gone through."""
        self.budget.spend(bulk(value, self.budget.left))
        return value

    def _called(self, name: str, parts: Sequence[ast.expr]) -> Value:
        if name in REPEATERS:
            if len(parts) != REPEATERS[name] + 1:
                raise FormulaError("write vector(length, entry) or matrix(rows, columns, entry).")
            return self._repeated([whole(self._value(size)) for size in parts[:-1]], parts[-1])
        values = [self._charged(self._value(part)) for part in parts]
        if name in RANDOM_FUNCTIONS:
            return RANDOM_FUNCTIONS[name](self.random, *values)
        return FUNCTIONS[name](*values)

    def _repeated(self, sizes: list[int], entry: ast.expr) -> Value:
        if not sizes:
            return self._value(entry)
        if min(sizes) < 1 or math.prod(sizes) > MOST_NUMBERS:
            raise FormulaError(f"a vector or matrix has 1 to {MOST_NUMBERS} numbers.")
        return as_list([self._repeated(sizes[1:], entry) for _ in range(sizes[0])])

    def _each(self, loops: Sequence[ast.comprehension]) -> Iterator["Scope"]:
        if not loops:
            yield self
            return
        names = list(loop_names(loops[0].target))
        for entry in entries(self._value(loops[0].iter)):
            self.budget.spend(1)
            values = entries(entry) if len(names) > 1 else [entry]
            scope = self.including(dict(zip(names, values, strict=True)))
            if all(truth(scope._value(condition)) for condition in loops[0].ifs):
                yield from scope._each(loops[1:])

    def _compared(self, values: list[Value], signs: Sequence[ast.cmpop]) -> Value:
        holds: Any = True
        for (left, right), sign in zip(pairwise(map(self._charged, values)), signs, strict=True):
            holds = holds & _holds(left, sign, right)
        return holds if np.ndim(holds) else bool(holds)

    def _picked(self, owner: Value, where: ast.expr) -> Value:
        axes = [self._position(at) for at in (where.elts if type(where) is ast.Tuple else [where])]
        if isinstance(owner, Expression):
            if any(isinstance(at, str) for at in axes):
                sizes = zip(owner.labels, owner.value.shape, strict=True)
                owner = owner.labelled(*(labels or numbered(size) for labels, size in sizes))
            return owner[tuple(axes)]
        for at in axes:
            if isinstance(at, str):
                owner = _column(owner, at)
            else:
                found = entries(owner)[at]
                owner = as_list(found) if isinstance(at, slice) else found
        return owner

    def _position(self, node: ast.expr) -> str | int | slice:
        if isinstance(node, ast.Slice):
            ends = (node.lower, node.upper, node.step)
            return slice(*(whole(self._value(end)) if end else None for end in ends))
        value = self._value(node)
        return str(value) if isinstance(value, str) else whole(value)


def _combined(left: Value, sign: ast.operator, right: Value) -> Value:
    if isinstance(sign, ast.Add) and any(type(left) is type(right) is t for t in (str, tuple)):
        return left + right
    return _ARITHMETIC[type(sign)](numbers(left), numbers(right))


def _holds(left: Value, sign: ast.cmpop, right: Value) -> Any:
    if isinstance(sign, ast.In | ast.NotIn):
        return (identity(left) in map(identity, entries(right))) == isinstance(sign, ast.In)
    is_numeric = isinstance(left, Expression) or isinstance(right, Expression)
    if isinstance(sign, ast.Eq | ast.NotEq) and not is_numeric:
        return _COMPARISONS[type(sign)](identity(left), identity(right))
    return _COMPARISONS[type(sign)](steady(left), steady(right))


def _column(owner: Value, name: str) -> Value:
    """Of a row, one value. Of a table, a list, which its first column of words labels."""
    if isinstance(owner, dict):
        if name not in owner:
            raise FormulaError(f"the row has no {quoted(name)}. {suggestion(name, owner)}")
        return owner[name]
    if isinstance(owner, Expression) and owner.value.ndim and name in owner.labels[0]:
        return owner[name]
    if not (owner and isinstance(owner, tuple) and all(type(row) is dict for row in owner)):
        raise FormulaError(f"{described(owner)} has no column {quoted(name)}.")
    column = as_list([_column(row, name) for row in owner])
    labels = [next((v for v in row.values() if isinstance(v, str)), "") for row in owner]
    if isinstance(column, Expression) and all(labels) and len(set(labels)) == len(labels):
        return column.labelled(labels, *column.labels[1:])
    return column


def require_writable(asked: Expression) -> None:
    """Refuses a formula whose worked lines would be too long for a key.

    Names can be reused, so a short formula may stand for thousands of sums.
    """
    sizes: dict[int, tuple[int, int]] = {}

    def measured(node: Expression, depth: int) -> tuple[int, int]:
        if id(node) not in sizes:
            inner = [measured(p, depth + 1) for p in node._parts if depth <= DEEPEST_EXPRESSION]
            is_fold = isinstance(node, Reduction | Definition)
            times = max(max(p.value.shape, default=1) for p in node._parts) if is_fold else 1
            terms = 1 + times * sum(terms for terms, _ in inner)
            sizes[id(node)] = terms, 1 + max((height for _, height in inner), default=0)
        return sizes[id(node)]

    terms, height = measured(asked, 0)
    if terms * asked.value.size > MOST_TERMS or height > DEEPEST_EXPRESSION:
        raise FormulaError("its working is too long to write out. Split it into several steps.")
