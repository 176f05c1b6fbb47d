"""An expression: numbers, with the way in which they were worked out.

Only the value is worked out at once. The formula, the arithmetic and the rest are made on demand,
since marking and drawing replay a problem many times and never look at them.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from exercises.engine.cached import cached_property
from exercises.engine.maths import notation, operations
from exercises.engine.maths.notation import Latex
from exercises.engine.maths.operations import Operation
from exercises.engine.precision import Precision
from exercises.engine.rounding import places_of

if TYPE_CHECKING:
    from exercises.engine.mistakes import Mistake
    from exercises.engine.pictures import Frame

Index = tuple[int, ...]
# For each axis, the names of its entries, or none.
Labels = tuple[tuple[str, ...], ...]
Operand: TypeAlias = "Expression | float | np.ndarray[Any, Any]"


class Expression:
    """A number, vector or matrix that remembers its maths. `value` is a NumPy array or number."""

    value: Any
    _parts: tuple["Expression", ...] = ()

    # With this, NumPy leaves `array * expression` to us.
    __array_ufunc__ = None

    @property
    def formula(self) -> str:
        """In LaTeX."""
        return self._formula().text

    @property
    def places(self) -> float:
        """The decimal places that are sure to hold it: infinite after a division or a rounding."""
        return self._places

    @property
    def labels(self) -> Labels:
        """For each axis, the names of its entries. It is empty where they have none."""
        return self._labels

    def named(self, formula: str) -> "Expression":
        """The same numbers and arithmetic, under another symbol or formula in LaTeX."""
        return Alias(self, formula=formula)

    def labelled(self, *axes: Sequence[str]) -> "Expression":
        """With names for the entries or, in a matrix, for the rows and then the columns."""
        return Alias(self, labels=tuple(map(tuple, axes)))

    @property
    def T(self) -> "Expression":
        return Arrangement(np.transpose, (self,), r"#^\top", lambda: self._labels[::-1])

    def __getitem__(self, where: Any) -> "Expression":
        """As in NumPy. A label, or a list of labels, may stand for a position."""
        axes = where if isinstance(where, tuple) else (where,)
        index = tuple(self._position(axes, at) for at in range(len(axes)))
        return Arrangement(lambda all: all[index], (self,), "#", lambda: self._labels_at(index))

    def __len__(self) -> int:
        return len(self.value)

    def __iter__(self) -> Iterator["Expression"]:
        return (self[at] for at in range(len(self)))

    def __float__(self) -> float:
        return float(self.value)

    def __bool__(self) -> bool:
        return bool(self.value)

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        return np.asarray(self.value, dtype)

    def __repr__(self) -> str:
        return f"<{self.formula} = {np.asarray(self.value).tolist()}>"

    def __neg__(self) -> "Expression":
        return Entrywise(operations.NEGATE, self)

    def __abs__(self) -> "Expression":
        return Entrywise(operations.ABSOLUTE, self)

    def __add__(self, other: Operand) -> "Expression":
        return Entrywise(operations.ADD, self, other)

    def __radd__(self, other: Operand) -> "Expression":
        return Entrywise(operations.ADD, other, self)

    def __sub__(self, other: Operand) -> "Expression":
        return Entrywise(operations.SUBTRACT, self, other)

    def __rsub__(self, other: Operand) -> "Expression":
        return Entrywise(operations.SUBTRACT, other, self)

    def __mul__(self, other: Operand) -> "Expression":
        return Entrywise(operations.MULTIPLY, self, other)

    def __rmul__(self, other: Operand) -> "Expression":
        return Entrywise(operations.MULTIPLY, other, self)

    def __truediv__(self, other: Operand) -> "Expression":
        return Entrywise(operations.DIVIDE, self, other)

    def __rtruediv__(self, other: Operand) -> "Expression":
        return Entrywise(operations.DIVIDE, other, self)

    def __floordiv__(self, other: Operand) -> "Expression":
        """For a quotient that is whole, and so is marked exactly."""
        return Entrywise(operations.DIVIDE_WHOLLY, self, other)

    def __pow__(self, other: Operand) -> "Expression":
        return Entrywise(operations.power(other), self, other)

    def __rpow__(self, other: Operand) -> "Expression":
        return Entrywise(operations.power(self), other, self)

    def __matmul__(self, other: Operand) -> "Expression":
        return Definition(MATRIX_PRODUCT, self, other)

    def __rmatmul__(self, other: Operand) -> "Expression":
        return Definition(MATRIX_PRODUCT, other, self)

    # What each type of expression says for itself. By default it is just its first part.

    def _from(self, *values: Any) -> Any:
        """The value, if the parts had these values."""
        return values[0]

    def _formula(self) -> Latex:
        return self._parts[0]._formula()

    def _arithmetic(self, at: Index, precision: Precision) -> Latex:
        """How one entry is worked out, with numbers in place of symbols."""
        return self._parts[0]._arithmetic(at, precision)

    @cached_property
    def _places(self) -> float:
        """The decimal places that are sure to hold the value: infinite after a division."""
        return max(part._places for part in self._parts)

    @cached_property
    def _labels(self) -> Labels:
        return self._parts[0]._labels

    def _position(self, axes: tuple[Any, ...], at: int) -> Any:
        where = axes[at]
        named = [where] if isinstance(where, str) else where if isinstance(where, list) else []
        if not (named and isinstance(named[0], str)):
            return where
        labels = self._labels[sum(each is not None for each in axes[:at])]
        positions = [labels.index(name) for name in named]
        return positions[0] if isinstance(where, str) else positions

    def _labels_at(self, index: tuple[Any, ...]) -> Labels:
        axes, kept = iter(self._labels), list[tuple[str, ...]]()
        for where in index:
            labels = () if where is None else next(axes)
            if where is None or isinstance(where, slice) or np.ndim(where):
                kept.append(tuple(np.array(labels, object)[where].flat) if labels else ())
        return (*kept, *axes)


def expression(operand: Any) -> Expression:
    return operand if isinstance(operand, Expression) else Numbers(operand)


class Numbers(Expression):
    """Given numbers. With no `symbol`, a single one stands for itself in a formula."""

    def __init__(self, numbers: Any, symbol: str = "", labels: Labels = ()) -> None:
        self.value = np.asarray(numbers, float)[()]
        self._symbol, self._given_labels = symbol, labels

    def _formula(self) -> Latex:
        if self._symbol or self.value.ndim:
            return notation.symbol(self._symbol or r"\ldots")
        return notation.number(float(self.value), Precision(6))

    def _arithmetic(self, at: Index, precision: Precision) -> Latex:
        return notation.number(float(self.value[at]), precision)

    @cached_property
    def _places(self) -> float:
        return places_of(self.value)

    @cached_property
    def _labels(self) -> Labels:
        return self._given_labels or ((),) * self.value.ndim


class Answer(Numbers):
    """What `ask` gives back: the numbers that were written for the expression `asked`.

    They were asked to `precision`, or exactly if it is None. `carried` keeps the range that
    later steps may have gone on from, once it has been worked out.
    """

    carried: tuple[Any, Any] | None = None

    def __init__(
        self, written: Any, symbol: str, asked: Expression, precision: Precision | None
    ) -> None:
        self.value = np.asarray(written, float).reshape(asked.value.shape)[()]
        self._symbol, self.asked, self.precision = symbol, asked, precision

    def _formula(self) -> Latex:
        return notation.symbol(self._symbol) if self._symbol else self.asked._formula()

    @cached_property
    def _places(self) -> float:
        """Taken from the key, so that a student's slip cannot change how later steps are marked."""
        if self.precision:
            return math.inf
        return self.asked._places if math.isfinite(self.asked._places) else places_of(self.value)

    @cached_property
    def _labels(self) -> Labels:
        return self.asked._labels


class Alias(Expression):
    """Another name or other labels for an expression or, in `ask.aside`, a rounded value."""

    def __init__(
        self, part: Expression, formula: str = "", labels: Labels = (), value: Any = None
    ) -> None:
        self._parts, self._name, self._given_labels = (part,), formula, labels
        self.value = part.value if value is None else value

    def _formula(self) -> Latex:
        return notation.symbol(self._name) if self._name else super()._formula()

    @cached_property
    def _labels(self) -> Labels:
        return self._given_labels or self._parts[0]._labels


class Stage(Alias):
    """Gets lines of its own in a worked key, and is then used as plain numbers."""

    def _arithmetic(self, at: Index, precision: Precision) -> Latex:
        return notation.number(float(self.value[at]), precision)


class Either(Expression):
    """One value by several routes, which round differently. The first is the one shown."""

    def __init__(self, *routes: Expression) -> None:
        self._parts, self.value = routes, routes[0].value


class Entrywise(Expression):
    """An operation on each entry. Parts of different sizes are broadcast, as in NumPy."""

    def __init__(self, operation: Operation, *operands: Operand) -> None:
        self.operation, self._parts = operation, tuple(map(expression, operands))
        self.value = operation.apply(*[part.value for part in self._parts])

    def _from(self, *values: Any) -> Any:
        return self.operation.apply(*values)

    def _formula(self) -> Latex:
        is_paired = all(
            part.value.ndim > 0 and part.value.shape == self.value.shape for part in self._parts
        )
        form = self.operation.between_arrays if is_paired else None
        return (form or self.operation.form).filled([part._formula() for part in self._parts])

    def _arithmetic(self, at: Index, precision: Precision) -> Latex:
        sizes = self.value.shape
        filling = [
            part._arithmetic(at if part.value.shape == sizes else _within(part, at), precision)
            for part in self._parts
        ]
        return self.operation.form.filled(filling)

    @cached_property
    def _places(self) -> float:
        return self.operation.places([part._places for part in self._parts])

    @cached_property
    def _labels(self) -> Labels:
        found: list[tuple[str, ...]] = [()] * self.value.ndim
        for part in reversed(self._parts):
            for axis, labels in enumerate(part._labels, self.value.ndim - part.value.ndim):
                found[axis] = labels if len(labels) == self.value.shape[axis] else found[axis]
        return tuple(found)


def _within(part: Expression, at: Index) -> Index:
    """The entry of a part that broadcasting brings to `at`."""
    sizes = part.value.shape
    own = at[len(at) - len(sizes) :]
    return tuple([each if size > 1 else 0 for each, size in zip(own, sizes, strict=True)])


@lru_cache(maxsize=256)
def indices(sizes: tuple[int, ...]) -> tuple[Index, ...]:
    """The index of each entry of an array of this size, row after row."""
    return tuple(product(*map(range, sizes)))


class Reduction(Expression):
    """A sum, or the largest or smallest, along one axis. Only entries `among` take part."""

    def __init__(
        self, fold: operations.Fold, part: Expression, axis: int = -1, among: Any = True
    ) -> None:
        self.fold, self._parts, self.among = fold, (part,), among
        self.axis = axis % part.value.ndim
        self.value = self._from(part.value)

    def _from(self, *values: Any) -> Any:
        return self.fold.apply.reduce(
            values[0], self.axis, initial=self.fold.empty, where=self.among
        )

    def _formula(self) -> Latex:
        return self.fold.formula.filled([self._parts[0]._formula()])

    def _arithmetic(self, at: Index, precision: Precision) -> Latex:
        (part,), axis = self._parts, self.axis
        places = [(*at[:axis], each, *at[axis:]) for each in range(part.value.shape[axis])]
        terms = [part._arithmetic(place, precision) for place in places if self._takes[place]]
        return self.fold.joined(terms) if terms else notation.number(0, precision)

    @cached_property
    def _takes(self) -> Any:
        """For each entry of the part, whether it is `among` those that count."""
        return np.full(self._parts[0].value.shape, self.among)

    @cached_property
    def _labels(self) -> Labels:
        labels = self._parts[0]._labels
        return labels[: self.axis] + labels[self.axis + 1 :]


class Arrangement(Expression):
    """The parts' entries, moved about by `move` and never changed: picked, joined or turned."""

    def __init__(
        self,
        move: Callable[..., Any],
        parts: Sequence[Expression],
        formula: str,
        labels: Callable[[], Labels],
    ) -> None:
        self.move, self._parts, self.template, self.new_labels = move, tuple(parts), formula, labels
        self.value = move(*[part.value for part in parts])

    def _from(self, *values: Any) -> Any:
        return self.move(*values)

    def _formula(self) -> Latex:
        formulas = list(dict.fromkeys(part._formula() for part in self._parts))
        if self.template == "#":
            return formulas[0] if len(formulas) == 1 else notation.listed(formulas)
        return notation.Form(self.template, notation.POWER, (notation.ATOM,)).filled(formulas)

    def source(self, at: Index) -> tuple[Expression, Index]:
        """The part, and the entry of it, that ends up here."""
        number = int(self._origins[at])
        for part in self._parts:
            if number < part.value.size:
                break
            number -= part.value.size
        return part, indices(part.value.shape)[number]

    def _arithmetic(self, at: Index, precision: Precision) -> Latex:
        part, origin = self.source(at)
        return part._arithmetic(origin, precision)

    @cached_property
    def _origins(self) -> Any:
        """The same move, made on the entries' serial numbers."""
        serials, first = [], 0
        for part in self._parts:
            serials.append(first + np.arange(part.value.size).reshape(part.value.shape))
            first += part.value.size
        return np.asarray(self.move(*serials))

    @cached_property
    def _labels(self) -> Labels:
        labels = self.new_labels()
        fits = len(labels) == self.value.ndim
        return labels if fits else ((),) * self.value.ndim


@dataclass(frozen=True)
class Meaning:
    """A named operation, such as softmax.

    `apply` gives its value quickly from the parts' values, and `expand` spells it out in simpler
    expressions. `mistakes` also takes the parts' values. `idea` serves as a step's first hint.
    `places` is as for an operation, and `labels` gives the result's from the parts.
    """

    form: notation.Form
    apply: Callable[..., Any]
    expand: Callable[..., Expression]
    idea: str = ""
    mistakes: Callable[..., Mapping["Mistake", Any]] | None = None
    pictures: Callable[["Definition", Labels, Precision], Sequence["Frame"]] | None = None
    places: Callable[[Sequence[float]], float] = operations.endless
    labels: Callable[..., Labels] = lambda first, *_: first._labels


class Definition(Expression):
    def __init__(self, meaning: Meaning, *operands: Operand) -> None:
        self.meaning, self._parts = meaning, tuple(map(expression, operands))
        self.value = meaning.apply(*[part.value for part in self._parts])

    @cached_property
    def expanded(self) -> Expression:
        with np.errstate(all="ignore"):
            return self.meaning.expand(*self._parts)

    def _from(self, *values: Any) -> Any:
        return self.meaning.apply(*values)

    def _formula(self) -> Latex:
        return self.meaning.form.filled([part._formula() for part in self._parts])

    def _arithmetic(self, at: Index, precision: Precision) -> Latex:
        return self.expanded._arithmetic(at, precision)

    @cached_property
    def _places(self) -> float:
        return self.meaning.places([part._places for part in self._parts])

    @cached_property
    def _labels(self) -> Labels:
        return self.meaning.labels(*self._parts)


def _sum_of_products(left: Expression, right: Expression) -> Expression:
    if right.value.ndim == 1:
        return Reduction(operations.SUM, left * right)
    columns = left[:, None] if left.value.ndim == 1 else left[:, :, None]
    return Reduction(operations.SUM, columns * right, axis=-2)


MATRIX_PRODUCT = Meaning(
    notation.Form("# #", notation.PRODUCT, (notation.PRODUCT, notation.POWER)),
    np.matmul,
    _sum_of_products,
    "Each entry is a dot product: multiply a row by a column, entry by entry, and add up.",
    places=sum,
    labels=lambda left, right, *_: left._labels[:-1] + right._labels[1:],
)
