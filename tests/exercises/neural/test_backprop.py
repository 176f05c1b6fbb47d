"""Backpropagation against published circuits and autograd."""

import re

import autograd.numpy as np
import pytest
from autograd import grad

import stepmark

FUNCTIONS = {"tanh": np.tanh, "exp": np.exp, "ln": np.log, "max": np.maximum}
FUNCTIONS |= {"relu": lambda x: np.maximum(x, 0), "sigmoid": lambda x: 1 / (1 + np.exp(-x))}


def solved(graph, inputs, **more):
    return stepmark.problem("backprop", {"graph": graph, "inputs": inputs, **more}).solution()


def output(inputs, graph):
    """The graph's own lines, run as Python."""
    values = FUNCTIONS | dict(inputs.items())
    for line in graph:
        exec(re.sub(r"(\d) ([a-z(])", r"\1 * \2", line).replace("^", "**"), values)
    return values["L"]


def test_jurafsky_and_martins_graph_in_section_6_6_3():
    found = solved(["d = 2b", "e = a + d", "L = c e"], {"a": 3, "b": 1, "c": -2})
    assert list(found.values()) == [2, 5, -10, -2, -2, [-2, -4, 5]]


def test_the_first_circuit_in_stanfords_cs231n():
    found = solved(["q = x + y", "f = q z"], {"x": -2, "y": 5, "z": -4})
    assert list(found.values()) == [3, -12, -4, [-4, -4, 3]]


@pytest.mark.parametrize("activation", ["relu", "sigmoid", "tanh"])
def test_gradients_agree_with_autograd(activation):
    for seed in range(8):
        problem = stepmark.generate("backprop", seed, "hard", activation=activation, half=seed > 3)
        expected = grad(output)(dict(problem.givens.inputs), problem.givens.graph)
        assert problem.solution()["gradients"] == pytest.approx(
            [float(expected[n]) for n in "abcd"]
        )


def test_the_operations_that_are_never_drawn_agree_with_autograd():
    graph, inputs = ["u = exp(-a) / b", "L = ln(u) * a^3 - 1 / u"], {"a": 0.5, "b": 2.0}
    expected = grad(output)(inputs, graph)
    assert solved(graph, inputs)["gradients"] == pytest.approx([float(expected[n]) for n in "ab"])


@pytest.mark.parametrize("slope", [0, 0.5, 1])
def test_the_slope_of_relu_at_zero_is_a_convention(slope):
    assert solved(["L = 4 ReLU(a)"], {"a": 0}, relu_at_zero=slope)["gradients"] == [4 * slope]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("L = a + z", "not defined before it"),
        ("L = a +", "cannot be read"),
        ("L = log(a)", "no function"),
        ("L = 1 / (a - 2)", "divides by 0"),
        ("L = max(a, 2)", "tied"),
    ],
)
def test_a_graph_with_no_gradient_is_refused(line, cause):
    with pytest.raises(stepmark.InputError, match=cause):
        solved([line], {"a": 2})
