"""How finely a number is asked for: to so many decimals, or to so many significant figures."""

import math
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Any, NamedTuple

import numpy as np

from exercises.engine.rounding import fit_in, printed, rounded
from exercises.errors import counted

# Smaller and larger numbers are printed with a power of ten.
PLAIN_POWERS = range(-3, 6)


class Relative(float):
    """A tolerance for numbers from 1 to 10, which shrinks and grows with their power of ten."""

    def __mul__(self, factor: float) -> "Relative":
        return Relative(float(self) * factor)

    __rmul__ = __mul__

    def __truediv__(self, divisor: float) -> "Relative":
        return Relative(float(self) / divisor)


def power_of(number: float) -> int:
    """The power of ten of the first digit: -3 for 0.0045."""
    if not (number and math.isfinite(number)):
        return 0
    return math.floor(math.log10(abs(number)) + 1e-12)


def reach(tolerance: float, number: float) -> float:
    """How far a tolerance stretches on either side of this number."""
    return float(tolerance) * (10.0 ** power_of(number) if type(tolerance) is Relative else 1)


class Precision(NamedTuple):
    digits: int
    significant: bool = False

    def __str__(self) -> str:
        return counted(self.digits, "significant figure" if self.significant else "decimal place")

    def finer(self, extra_digits: int) -> "Precision":
        return Precision(self.digits + extra_digits, self.significant)

    def tolerance(self, units: float) -> float:
        """So many units of the last digit, for `near`."""
        if self.significant:
            return Relative(units / 10.0 ** (self.digits - 1))
        return units / 10.0**self.digits

    def unit(self, number: float) -> float:
        """What the last digit of this number is worth."""
        return 10.0 ** (power_of(number) + 1 - self.digits if self.significant else -self.digits)

    def round(self, number: float, mode: str = ROUND_HALF_UP) -> float:
        if not self.significant:
            return rounded(number, self.digits, mode)
        if not math.isfinite(number):
            return number
        return float(Context(self.digits, mode).plus(Decimal(f"{number:.13g}")))

    def round_all(self, numbers: Any, mode: str = ROUND_HALF_UP) -> Any:
        """Of one number, or of an array."""
        exact = np.asarray(numbers)
        short = [self.round(each, mode) for each in exact.ravel().tolist()]
        return np.array(short).reshape(exact.shape)[()]

    def holds(self, number: float) -> bool:
        """Whether the number can be written to this precision with nothing lost."""
        if self.significant:
            return math.isclose(self.round(number), number, rel_tol=1e-11)
        return fit_in([number], self.digits)

    def text(self, number: float, padded: bool = True) -> str:
        """As it can be typed back: 0.00450 or 4.50e-6. Unless `padded`, 0.0045 or 4.5e-6."""
        if not (self.significant and number and math.isfinite(number)):
            is_padded = padded and not self.significant
            return printed(self.round(number), self.digits if is_padded else None)
        power = power_of(number := self.round(number))
        if power in PLAIN_POWERS:
            digits, suffix = f"{number:.{max(self.digits - 1 - power, 0)}f}", ""
        else:
            digits, suffix = f"{number / 10.0**power:.{self.digits - 1}f}", f"e{power}"
        return (digits if padded or "." not in digits else digits.rstrip("0").rstrip(".")) + suffix


def typeset(text: str) -> str:
    """The LaTeX for what `Precision.text` gives."""
    digits, _, power = text.partition("e")
    return rf"{digits} \times 10^{{{power}}}" if power.lstrip("-").isdigit() else text
