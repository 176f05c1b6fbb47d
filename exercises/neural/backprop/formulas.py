"""The lines of a computation graph, such as "d = 2b", read into trees and evaluated."""

import ast
import operator
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

from exercises.engine.maths import Expression, exp, log, maximum, relu, sigmoid, symbol, tanh
from exercises.errors import quoted, suggestion

NAME = r"[A-Za-z][A-Za-z0-9_]*"
NUMBER = r"[0-9]+\.?[0-9]*|\.[0-9]+"
SPELLINGS = str.maketrans({"×": "*", "·": "*", "−": "-", "–": "-", "²": "^2", "σ": "sigmoid"})
LARGEST_POWER = 9

FUNCTIONS: dict[str, Callable[..., Expression]] = {
    "relu": relu,
    "sigmoid": sigmoid,
    "tanh": tanh,
    "exp": exp,
    "ln": log,
    "max": maximum,
}
OPERATIONS: dict[str, Callable[..., Expression]] = FUNCTIONS | {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "negate": operator.neg,
}
_SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}


@dataclass(frozen=True)
class Apply:
    """An operation on its operands. For "^", the second operand is a whole number."""

    operation: str
    operands: tuple["Term", ...]

    @cached_property
    def names(self) -> list[str]:
        return [name for operand in self.operands for name in names_in(operand)]


# A name, a number, or an operation on terms.
Term = str | float | Apply


def evaluate(term: Term, values: Mapping[str, Expression]) -> Expression:
    match term:
        case str():
            return values[term]
        case Apply("^", (base, float(power))):
            return evaluate(base, values) ** int(power)
        case Apply(operation, operands):
            return OPERATIONS[operation](*(evaluate(each, values) for each in operands))
    return symbol("", term)


def terms_in(term: Term) -> list[Term]:
    """The term itself, and every term inside it."""
    inner = term.operands if isinstance(term, Apply) else ()
    return [term, *(each for operand in inner for each in terms_in(operand))]


def names_in(term: Term) -> list[str]:
    if isinstance(term, Apply):
        return term.names
    return [term] if isinstance(term, str) else []


def operations_in(terms: Iterable[Term]) -> set[str]:
    return {each.operation for term in terms for each in terms_in(term) if isinstance(each, Apply)}


@lru_cache(maxsize=256)
def latex(name: str) -> str:
    if parts := re.fullmatch(r"([A-Za-z])_?([0-9]*)", name):
        return f"{parts[1]}_{{{parts[2]}}}" if parts[2] else parts[1]
    return r"\mathrm{" + name.replace("_", r"\_") + "}"


@lru_cache(maxsize=1024)
def read_line(line: str) -> tuple[str, Term]:
    name, equals, formula = (part.strip() for part in line.translate(SPELLINGS).partition("="))
    if not (equals and re.fullmatch(NAME, name)) or name.lower() in FUNCTIONS:
        raise ValueError(f"{quoted(line)} must name its node first, as in 'd = 2 * b'.")
    try:
        return name, _term(ast.parse(_as_python(formula), mode="eval").body)
    except SyntaxError:
        raise ValueError(
            f"{quoted(line)} cannot be read. Use numbers, names, brackets, + - * / ^ and "
            f"{', '.join(FUNCTIONS)}."
        ) from None


def _as_python(formula: str) -> str:
    """The formula in Python's syntax: "2b^2" becomes "2 * b ** 2", and "c e" becomes "c * e"."""
    tokens, after_value = list[str](), False
    for token in re.findall(rf"{NAME}|{NUMBER}|\*\*|\S", formula):
        is_value = bool(re.fullmatch(f"{NAME}|{NUMBER}", token))
        if not (is_value or token in "**+-/^(),"):
            raise SyntaxError
        if token == "(" and after_value and re.fullmatch("[A-Za-z]{3,}", tokens[-1]):
            raise ValueError(
                f"there is no function {quoted(tokens[-1])}. {suggestion(tokens[-1], FUNCTIONS)}"
            )
        is_function = token.lower() in FUNCTIONS
        tokens += ["*"] * (after_value and (is_value or token == "("))
        tokens.append(token.lower() if is_function else token.replace("^", "**"))
        after_value = (is_value and not is_function) or token == ")"
    return " ".join(tokens)


def _term(node: ast.expr) -> Term:
    match node:
        case ast.Name(name) if name not in FUNCTIONS:
            return name
        case ast.Constant(int() | float() as number) if not isinstance(number, bool):
            return float(number)
        case ast.UnaryOp(ast.USub(), operand):
            return Apply("negate", (_term(operand),))
        case ast.BinOp(base, ast.Pow(), exponent):
            power = _term(exponent)
            if power not in range(2, LARGEST_POWER + 1):
                raise ValueError(f"a power must be a whole number from 2 to {LARGEST_POWER}.")
            return Apply("^", (_term(base), power))
        case ast.BinOp(left, sign, right) if type(sign) in _SIGNS:
            return Apply(_SIGNS[type(sign)], (_term(left), _term(right)))
        case ast.Call(ast.Name(name), operands) if len(operands) == (2 if name == "max" else 1):
            return Apply(name, tuple(map(_term, operands)))
    raise SyntaxError
