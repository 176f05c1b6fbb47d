"""Reading a formula. Python's parser finds its structure, and Python never runs it."""

import ast
import re
import warnings
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from exercises.errors import quoted, suggestion
from exercises.toml_questions.functions import FUNCTIONS
from exercises.toml_questions.random_functions import RANDOM_FUNCTIONS
from exercises.toml_questions.values import LARGEST_NUMBER, FormulaError

LONGEST_FORMULA = 1000
DEEPEST_FORMULA = 40

# vector(3, integer(1, 9)) works its last part out afresh for each entry.
REPEATERS = {"vector": 1, "matrix": 2}
CONSTANTS = ("e", "pi", "true", "false")

_ALLOWED = (
    *(ast.Constant, ast.Name, ast.List, ast.Tuple, ast.Dict, ast.Attribute, ast.Subscript),
    *(ast.Slice, ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.IfExp, ast.Call),
    *(ast.ListComp, ast.GeneratorExp, ast.DictComp, ast.comprehension, ast.expr_context),
    *(ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.Pow, ast.MatMult),
    *(ast.USub, ast.UAdd, ast.Not, ast.And, ast.Or),
    *(ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.In, ast.NotIn),
)
_QUOTES = str.maketrans("“”‘’", "\"\"''")
# Python keeps the word lambda for itself, but it is a common name for a weight.
_SPELLINGS = {"^": "**", "×": "*", "·": "*", "÷": "/", "−": "-", "–": "-", "lambda": "_lambda"}
_SPELLINGS |= {"≤": "<=", "≥": ">=", "≠": "!=", "²": "**2", "³": "**3"}
_RESPELT = re.compile(r"""'[^']*'|"[^"]*"|\blambda\b|\S""")


@dataclass(frozen=True)
class ParsedFormula:
    tree: ast.expr

    @property
    def reads_as_maths(self) -> bool:
        """Whether its LaTeX would show a method. That of len(words) would be just the answer."""
        nodes = list(ast.walk(self.tree))
        called = {n.func.id for n in nodes if isinstance(n, ast.Call) and type(n.func) is ast.Name}
        names = {node.id for node in nodes if isinstance(node, ast.Name)} - called
        has_logic = any(isinstance(n, ast.comprehension | ast.IfExp | ast.Compare) for n in nodes)
        return bool(names) and not has_logic and not called & {"len", "count"}


def parse(text: str, names: Collection[str], may_draw: bool = False) -> ParsedFormula:
    """`names` are those that it may use."""
    if len(text) > LONGEST_FORMULA:
        raise FormulaError(f"a formula has at most {LONGEST_FORMULA} characters.")
    line = " ".join(text.translate(_QUOTES).split())
    source = _RESPELT.sub(lambda match: _SPELLINGS.get(match[0], match[0]), line)
    try:
        if "#" in re.sub(r"""'[^']*'|"[^"]*\"""", "", source):
            raise SyntaxError  # What follows it would be dropped in silence.
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source, mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise FormulaError(f"{quoted(line, 60)} cannot be read. {_advice(line)}") from None
    _check_parts(tree, 0)
    functions = [*FUNCTIONS, *REPEATERS, *(RANDOM_FUNCTIONS if may_draw else ())]
    _check_names(tree, {*names, *CONSTANTS}, functions)
    return ParsedFormula(tree)


def _advice(line: str) -> str:
    if "{{" in line or "$" in line or "\\" in line:
        return "A formula has bare names, as in r * (d + k), with no {{ }} and no LaTeX."
    if any(line.count(left) != line.count(right) for left, right in ("()", "[]", "{}")):
        return "Its brackets do not match."
    if re.search(r"(?<![=!<>])=(?!=)", line):
        return "Give only what follows the = sign, and compare with ==."
    return "Write * for each product, as in 2 * d, and put words in quotes."


def _check_parts(node: ast.AST, depth: int) -> None:
    if depth > DEEPEST_FORMULA:
        raise FormulaError("the formula is nested too deeply. Name its parts under [let].")
    is_odd = isinstance(node, ast.Constant) and not isinstance(node.value, str | int | float)
    if is_odd or not isinstance(node, _ALLOWED) or (type(node) is ast.Dict and None in node.keys):
        shown = quoted(ast.unparse(node)) if ast.unparse(node) else "that operator"
        raise FormulaError(f"a formula cannot hold {shown}.")
    number = node.value if isinstance(node, ast.Constant) else None
    if isinstance(number, int | float) and not abs(number) < LARGEST_NUMBER:
        raise FormulaError("a number has fewer than 30 digits.")
    if isinstance(node, ast.Name) and node.id == "_lambda":
        node.id = "lambda"
    if isinstance(node, ast.Attribute) and node.attr == "_lambda":
        node.attr = "lambda"
    if isinstance(node, ast.Tuple) and depth == 0:
        raise FormulaError("write a decimal point, not a comma, and put a list in [brackets].")
    for child in ast.iter_child_nodes(node):
        _check_parts(child, depth + 1)


def _check_names(node: ast.AST, names: set[str], functions: list[str]) -> None:
    parts = list(ast.iter_child_nodes(node))
    if isinstance(node, ast.Name) and node.id not in names:
        known = sorted(names.difference(CONSTANTS))
        way_out = suggestion(node.id, known) if known else "Give it a value under [draw]."
        raise FormulaError(f"{quoted(node.id)} has no value here. {way_out}")
    if isinstance(node, ast.Call):
        _check_function(node.func, functions)
        parts.remove(node.func)
    for loop in getattr(node, "generators", ()):
        _check_names(loop.iter, names, functions)
        names = names | set(loop_names(loop.target))
    for part in parts:
        _check_names(part, names, functions)


def _check_function(called: ast.expr, functions: list[str]) -> None:
    if not isinstance(called, ast.Name):
        raise FormulaError(f"{quoted(ast.unparse(called))} is no function. Is a * missing?")
    if called.id == "log":
        raise FormulaError("log could have any base. Write ln, log2 or log10.")
    if called.id in RANDOM_FUNCTIONS and called.id not in functions:
        raise FormulaError(f"{called.id} is random, so it can be used only under [draw].")
    if called.id not in functions:
        advice = "Is a * missing?" if len(called.id) < 3 else suggestion(called.id, functions)
        raise FormulaError(f"there is no function {quoted(called.id)}. {advice}")


def loop_names(target: ast.expr) -> Iterator[str]:
    for each in target.elts if isinstance(target, ast.Tuple) else [target]:
        if not isinstance(each, ast.Name):
            raise FormulaError("`for` takes a name, or names with commas between.")
        yield each.id
