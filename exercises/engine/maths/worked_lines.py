"""An expression's arithmetic, as the lines of a worked key."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby

from exercises.engine.blocks import Block, Formula, Lines, Text
from exercises.engine.maths import notation
from exercises.engine.maths.expression import (
    Definition,
    Either,
    Expression,
    Index,
    Labels,
    Stage,
    indices,
)
from exercises.engine.precision import Precision, typeset

# Sums share a line while their LaTeX is no longer than this.
LINE = 96


def worked(arithmetic: Expression) -> list[Block]:
    """Its lines, for the `working` of a step whose value is plain because it is replayed often."""
    return worked_lines(arithmetic, Precision(6))


def worked_lines(
    asked: Expression,
    precision: Precision,
    symbol: str = "",
    labels: Labels = (),
    is_shown: Callable[[Index], bool] = lambda _: True,
) -> list[Block]:
    """Its stages first, and then each entry that takes any work."""
    labels = labels or asked._labels
    lines = []
    for stage in dict.fromkeys(_stages(asked)):
        own = _borrowed(stage, asked, labels)
        lines += _lines(stage._parts[0], precision, stage._name, own, lambda _: True, is_stage=True)
    lines += _lines(asked, precision, symbol, labels, is_shown)
    return [Lines(lines)] if lines else []


def _stages(node: Expression) -> Iterator[Stage]:
    if isinstance(node, Definition):
        yield from _stages(node.expanded)
    else:
        for part in node._parts[: 1 if isinstance(node, Either) else None]:
            yield from _stages(part)
    if isinstance(node, Stage):
        yield node


def _borrowed(stage: Stage, asked: Expression, labels: Labels) -> Labels:
    """A stage with one entry for each of the answer's entries or rows takes their labels."""
    sizes = stage.value.shape
    if any(stage._labels) or sizes != asked.value.shape[: len(sizes)]:
        return stage._labels
    return labels[: len(sizes)]


def _lines(
    node: Expression,
    precision: Precision,
    symbol: str,
    labels: Labels,
    is_shown: Callable[[Index], bool],
    is_stage: bool = False,
) -> list[Text]:
    sums = {}
    for at in filter(is_shown, indices(node.value.shape)):
        value, left = float(node.value[at]), node._arithmetic(at, precision).text
        if math.isfinite(value) and left != notation.number(value, precision).text:
            sums[at] = f"{left} {_result(value, precision, is_stage)}"
    lines = []
    for row, in_row in groupby(sums, key=lambda at: at[:-1]):
        entries = list(in_row)
        is_whole_row = node.value.ndim and 1 < len(entries) == node.value.shape[-1]
        if is_whole_row and row and sum(len(sums[at]) for at in entries) <= LINE:
            lines.append(_line(row, labels, symbol, [sums[at] for at in entries]))
        else:
            lines += [_line(at, labels, symbol, [sums[at]]) for at in entries]
    return lines


@lru_cache(maxsize=4096)
def _result(value: float, precision: Precision, is_stage: bool) -> str:
    """The end of a line, such as "= 12". A stage keeps the digits that the next line uses."""
    if is_stage:
        is_exact = precision.finer(notation.SPARE_DIGITS).holds(value)
        text = notation.number(value, precision).text
    else:
        is_exact = precision.holds(value)
        text = typeset(precision.text(value, padded=not is_exact))
    return f"= {text}" if is_exact else rf"\approx {text}"


def _line(at: Index, labels: Labels, symbol: str, sums: Sequence[str]) -> Text:
    """It is led by its labels if it has any, as in "cat, 2:", and otherwise by its symbol."""
    joined, axes = r", \quad ".join(sums), list(zip(at, labels, strict=False))
    names = [each[index] if each else str(index + 1) for index, each in axes]
    is_numbered = names == [str(index + 1) for index in at]
    if symbol and is_numbered and len(sums) == 1:
        entry = f"[{', '.join(names)}]" if at else ""
        return Text((Formula(f"{symbol}{entry} = {joined}"),))
    if is_numbered and at:
        words = ("row", "column") if len(labels) > 1 else ("entry",)
        names = [f"{word} {name}" for word, name in zip(words, names, strict=False)]
    return Text((f"{', '.join(names)}:  ", Formula(joined)) if at else (Formula(joined),))
