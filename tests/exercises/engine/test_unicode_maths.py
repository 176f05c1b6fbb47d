"""A worked line takes a short cut to Unicode, which must end where the library would."""

import pytest

import stepmark
from exercises.engine.block_changes import every
from exercises.engine.blocks import Formula
from exercises.engine.problem import key_steps
from exercises.engine.unicode_maths import unicode_maths


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"(-1) \times 2 + 3 = 1", "(-1) × 2 + 3 = 1"),
        (r"3 / \sqrt{3} \approx 1.73, \quad e^{0} = 1", "3 / √3 ≈ 1.73,   e⁰ = 1"),
        (r"-\ln(0.64) + e^{-1.5} \times 10^{-6}", "-ln(0.64) + e^(-1.5) × 10⁻⁶"),
    ],
)
def test_a_worked_line_in_unicode(latex, text):
    assert unicode_maths(latex) == text


@pytest.mark.parametrize("kind", stepmark.kinds())
def test_the_short_cut_agrees_with_the_library(kind):
    steps = key_steps(stepmark.generate(kind, 0)).values()
    for formula in every([asked.working() for asked in steps if asked.working], Formula):
        # The library ignores empty braces, and the short cut takes no formula that has them.
        assert unicode_maths(formula.latex) == unicode_maths("{}" + formula.latex)
