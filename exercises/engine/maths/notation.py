"""LaTeX with just the brackets that it needs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from exercises.engine.precision import Precision, typeset

# How tightly a piece of maths holds together. A looser piece needs brackets inside a tighter one.
SUM, QUOTIENT, PRODUCT, POWER, ATOM = range(5)

# A worked line shows so many more digits than the answer, so that it adds up to its result.
SPARE_DIGITS = 2


class Latex(NamedTuple):
    text: str
    tightness: int = ATOM


@lru_cache(maxsize=4096)
def number(value: float, precision: Precision) -> Latex:
    """As an operand in a worked line. A class's keys repeat the same few numbers."""
    finer = precision.finer(SPARE_DIGITS)
    if 0 < abs(value) < 1 and not finer.significant and abs(value) > 1e-12:
        # Dividing by 0.0003, or taking its logarithm, needs more than its first digit.
        finer = max(finer, Precision(finer.digits, True), key=lambda each: -each.unit(value))
    elif abs(value) < 1e6 and value == int(value):
        finer = Precision(0)  # A count keeps all its digits.
    text = typeset(finer.text(float(value), padded=not finer.holds(float(value))))
    return Latex(text, SUM if text.startswith("-") else QUOTIENT if "times" in text else ATOM)


@lru_cache(maxsize=512)
def symbol(text: str) -> Latex:
    """An author's own LaTeX, which may be a whole formula."""
    outside, inner = text, re.compile(r"\{[^{}]*\}|\([^()]*\)")
    while inner.search(outside):
        outside = inner.sub("", outside)
    if re.search(r"[+-]", outside):
        return Latex(text, SUM)
    if "/" in outside:
        return Latex(text, QUOTIENT)
    return Latex(text, PRODUCT if " " in outside else POWER if "^" in outside else ATOM)


def listed(pieces: Sequence[Latex]) -> Latex:
    return Latex(f"[{', '.join(piece.text for piece in pieces)}]")


@dataclass(frozen=True)
class Form:
    """`template` has a # for each part, and `needs` says how tight each must be to go bare."""

    template: str
    tightness: int = ATOM
    needs: tuple[int, ...] = ()

    def filled(self, parts: Sequence[Latex]) -> Latex:
        text, *after = self.template.split("#")
        for at, (part, following) in enumerate(zip(parts, after, strict=False)):
            needs = self.needs[at] if self.needs else SUM
            follows_sign = part.text.startswith("-") and text.rstrip().endswith(("+", "-"))
            is_bare = part.tightness >= needs and not follows_sign
            text += (part.text if is_bare else f"({part.text})") + following
        return Latex(text, self.tightness)
