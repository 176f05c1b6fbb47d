"""A step of the working, and when two of its cells agree."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from exercises.engine.blocks import Text, say
from exercises.engine.precision import Precision, Relative, reach
from exercises.engine.rounding import printed
from exercises.engine.shapes import Cells, Shape

# Where working is optional, right `final` steps earn everything, unless a `claim` is written
# and wrong.
Role = Literal["working", "claim", "final"]

# Numbers this close differ only by binary noise.
NOISE = 1e-7
EXACT = Precision(9)


@dataclass(frozen=True, init=False)
class Step:
    """One thing that a student writes down. docs/reference/kind-api.md describes each field.

    When its value is an expression, `ask` fills in what was left out: the shape, the formula that
    ends the prompt, the hints, and how much rounding to allow.

    `slack` is how far a number may be off, in units of its last digit. A step that sets none is
    exact if its numbers need no rounding. Otherwise it has a slack of 1, and `allows_rounding`
    accepts whatever honest rounding inside the expression leads to.
    """

    name: str
    prompt: Text
    shape: Shape
    weight: float = 1
    slack: float = 0
    role: Role = "working"
    part: str = ""
    hints: tuple[str, ...] = ()
    symbol: str = ""
    figures: int | None = None
    decimals: int | None = None
    exact: bool = False
    allows_rounding: bool = False
    main: tuple[str, ...] = ()
    without: tuple[str, ...] = ()

    def __init__(
        self,
        name: str,
        prompt: Text | str,
        shape: Shape | None = None,
        weight: float = 1,
        slack: float = 0,
        role: Role = "working",
        part: str = "",
        hints: Sequence[str] = (),
        *,
        symbol: str = "",
        figures: int | None = None,
        decimals: int | None = None,
        exact: bool = False,
        allows_rounding: bool = False,
        main: Sequence[str] = (),
        without: Sequence[str] = (),
    ) -> None:
        # One update is several times quicker than a frozen dataclass's own way, field by field.
        vars(self).update(
            name=name,
            prompt=say(prompt) if isinstance(prompt, str) else prompt,
            shape=shape,
            weight=weight,
            slack=0 if exact else slack,
            role=role,
            part=part,
            hints=hints,
            symbol=symbol,
            figures=figures,
            decimals=decimals,
            exact=exact,
            allows_rounding=allows_rounding,
            main=main,
            without=without,
        )

    @property
    def has_own_precision(self) -> bool:
        return bool(self.figures) or self.decimals is not None

    def precision(self, decimals: int) -> Precision:
        """How its numbers are rounded, if they are, in a problem that asks for `decimals`."""
        if self.figures:
            return Precision(self.figures, significant=True)
        return Precision(decimals if self.decimals is None else self.decimals)

    def tolerance(self, decimals: int, margin: float = 0) -> float:
        """How far a number may be off, for `near`. `margin` adds units of the last digit."""
        return self.precision(decimals).tolerance(self.slack + margin) if self.slack else 0

    def round_cells(self, cells: Cells, decimals: int) -> Cells:
        """The cells, rounded as the key prints them."""
        precision = self.precision(decimals) if self.slack else EXACT
        return {key: round_cell(cell, precision) for key, cell in cells.items()}

    def print_cell(self, cell: Any, decimals: int | None) -> str:
        """A cell as text. With `decimals=None` it is not rounded, as for a student's own answer."""
        if self.figures and isinstance(cell, float):
            is_rounded = decimals is not None
            return Precision(self.figures if is_rounded else 12, True).text(cell, padded=is_rounded)
        if decimals is None or not self.slack:
            return show_cell(cell)
        return show_cell(cell, self.precision(decimals).digits)


def show_cell(cell: Any, decimals: int | None = None) -> str:
    if isinstance(cell, tuple):
        return " ".join(show_cell(each, decimals) for each in cell) or "empty"
    if isinstance(cell, str):
        return cell
    if decimals is None and 1e-14 < abs(cell) < 1e-6:
        return Precision(12, significant=True).text(cell, padded=False)
    return printed(cell, decimals)


def round_cell(cell: Any, precision: Precision) -> Any:
    if isinstance(cell, tuple):
        return tuple(round_cell(each, precision) for each in cell)
    return precision.round(cell) if isinstance(cell, float) else cell


def near(first: Any, second: Any, tolerance: float) -> bool:
    """Whether two cells agree. NaN, which absurd working can produce, agrees with nothing."""
    if isinstance(first, float) and isinstance(second, float):
        if type(tolerance) is Relative:
            larger = max(abs(first), abs(second))
            return abs(first - second) <= reach(Relative(tolerance + NOISE), larger)
        return abs(first - second) <= tolerance + NOISE
    if tolerance and isinstance(first, tuple) and isinstance(second, tuple):
        return len(first) == len(second) and all(
            near(one, other, tolerance) for one, other in zip(first, second, strict=True)
        )
    return bool(first == second)
