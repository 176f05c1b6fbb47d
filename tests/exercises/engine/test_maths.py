"""One expression gives a step its value, shape, wording, working and allowance."""

import math
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal
from random import Random
from typing import Annotated, Literal

import numpy as np
import pytest
from scipy.spatial import distance
from scipy.special import softmax as scipy_softmax

import stepmark
from exercises.engine.problem import key_steps, rounding_rule
from stepmark import ArcRows, Conventions, InputError, Kind, Mistake, Row, Rows, Size, Step, Task
from stepmark.maths import (
    affine,
    cosine,
    exp,
    largest,
    log,
    product,
    softmax,
    sqrt,
    stack,
    symbol,
    tanh,
    total,
    where,
)


def kind_of(work, givens=Conventions, draw=lambda *_: None):
    return Kind(
        name="k", title="", summary="", givens=givens, draw=draw, statement=lambda _: [], work=work
    )


def problem_of(work, **givens):
    return stepmark.problem(kind_of(lambda _, ask: work(ask)), givens)


def asked_for(value, **fields):
    return key_steps(problem_of(lambda ask: ask(Step("s", "It", **fields), value)))["s"]


def plain(text):
    return "".join(getattr(span, "latex", span) for span in text.spans)


def lines(asked):
    return [plain(line) for block in asked.working() for line in block.lines]


def verdict(problem, answers):
    return stepmark.mark(problem, answers).steps[list(answers)[-1]].verdict


def test_one_expression_gives_the_shape_the_prompt_the_hints_and_the_working():
    f, old = symbol("f", [0.5, 0.25], ["a", "b"]), symbol("c_0", [-2, 4])
    asked = asked_for(f * old + 1, symbol="c_1")
    assert (asked.step.shape, asked.step.slack) == (stepmark.Grid(("a", "b")), 0)
    assert plain(asked.step.prompt) == r"It, c_1 = f \odot c_0 + 1."
    assert asked.step.hints[1] == r"$c_1 = f \odot c_0 + 1$."
    assert lines(asked) == [r"a:  0.5 \times (-2) + 1 = 0", r"b:  0.25 \times 4 + 1 = 2"]


a, b, c = symbol("a", 2), symbol("b", -3), symbol("c", 4)


@pytest.mark.parametrize(
    ("value", "formula", "line"),
    [
        (a - (b + c), "a - (b + c)", "2 - (-3 + 4) = 1"),
        (a / (b * c), r"a / (b \times c)", r"2 / ((-3) \times 4) \approx -0.17"),
        (a / c * b, r"(a / c) \times b", r"(2 / 4) \times (-3) = -1.5"),
        (-(b**2), "-b^{2}", "-(-3)^{2} = -9"),
        (c + b, "c + b", "4 + (-3) = 1"),
        (exp(-b), "e^{-b}", r"e^{-(-3)} \approx 20.09"),
        (exp(a) ** 2, "(e^{a})^{2}", r"(e^{2})^{2} \approx 54.60"),
        (total(stack([a, b])) * c, r"(\sum [a, b]) \times c", r"(2 + (-3)) \times 4 = -4"),
    ],
)
def test_brackets_stand_just_where_they_are_needed(value, formula, line):
    assert (value.formula, lines(asked_for(value))) == (formula, [line])


def test_named_operations_agree_with_scipy_and_with_their_own_spelling_out():
    numbers = np.random.default_rng(0)
    for _ in range(20):
        x, w, v = numbers.normal(size=(2, 3)) * 9, numbers.normal(size=(3, 3)), numbers.random(3)
        rows, weights, vector = symbol("x", x), symbol("W", w), symbol("v", v)
        for made, expected in [
            (softmax(rows), scipy_softmax(x, axis=1)),
            (cosine(rows, vector), [1 - distance.cosine(row, v) for row in x]),
            (affine(rows, weights, vector), x @ w + v),
            (vector @ weights, v @ w),
            (weights @ vector, w @ v),
            (product(rows), x.prod(axis=1)),
            (log(vector, 2), [math.log(each, 2) for each in v]),
        ]:
            assert made.value == pytest.approx(np.array(expected))
            assert made.expanded.value == pytest.approx(made.value)


def test_labels_pick_entries_and_follow_them():
    table = symbol("A", [[1, 2], [3, 4]], ["N", "V"], ["go", "dog"])
    assert float(table["V", "go"]) == 3
    assert asked_for(largest(table, axis=0)).step.shape.columns == ("go", "dog")
    assert lines(asked_for(where(table.value > 3, table * 2, 0))) == [r"V, dog:  4 \times 2 = 8"]


def test_an_operation_brings_its_mistakes_and_the_step_says_which_are_main():
    scores = symbol("s", [1, 3])
    asked = asked_for(2 * softmax(scores), main=("skips-exp",), without=("no-softmax",))
    assert [(each.name, each.main) for each in asked.mistakes] == [
        ("skips-exp", True),
        ("stops-at-exp", False),
    ]
    assert next(iter(asked.mistakes.values())) == pytest.approx([0.5, 1.5])


def test_a_later_step_follows_from_the_students_own_value():
    def work(ask):
        root = ask(Step("root", "The root", symbol="r"), sqrt(symbol("x", 2)))
        ask(Step("double", "Twice that"), 2 * root)

    assert verdict(problem_of(work), {"root": 1.71, "double": 3.42}) == "follow-through"


def test_rounding_on_the_way_is_allowed_for_and_nothing_wider():
    problem = problem_of(lambda ask: ask(Step("y", "It"), 9 * tanh(symbol("x", 0.3))))
    # tanh 0.3 is 0.2913, so the key is 2.62, and 9 × 0.29 is 2.61.
    assert [verdict(problem, {"y": y}) for y in (2.61, 2.63, 2.60, 2.64)] == [
        *("correct", "correct", "wrong", "wrong")
    ]
    steep = problem_of(lambda ask: ask(Step("y", "It"), 9 * tanh(symbol("x", 0.31)) ** 0.5 * 1))
    assert verdict(steep, {"y": round(9 * 0.54, 2)}) == "correct"


def test_any_mixture_of_rounding_by_hand_earns_full_marks():
    random = Random(0)

    def by_hand(number):
        mode = random.choice([ROUND_DOWN, ROUND_HALF_UP, None])
        return float(Decimal(f"{number:.12f}").quantize(Decimal("0.01"), mode)) if mode else number

    for _ in range(60):
        x, y = random.randint(3, 15) / 10, random.randint(3, 15) / 10

        def work(ask, x=x, y=y):
            u = ask(Step("u", "u"), exp(symbol("x", x)))
            v = ask(Step("v", "v"), tanh(symbol("y", y)))
            ask(Step("w", "w"), u * v + sqrt(u))

        u, v = math.exp(x), math.tanh(y)
        written = {"u": round(u, 2), "v": round(v, 2)}
        u, v = random.choice([u, written["u"]]), random.choice([v, written["v"]])
        written["w"] = by_hand(by_hand(u * v) + by_hand(math.sqrt(u)))
        assert verdict(problem_of(work), written) == "correct", (x, y)


def cancelling(mistakes=None):
    """20 × 0.4621 − 20 × 0.3969 is 1.30. By hand it is 20 × 0.46 − 20 × 0.40, which is 1.20."""
    gap = 20 * tanh(symbol("a", 0.5)) - 20 * tanh(symbol("b", 0.42))
    return problem_of(lambda ask: ask(Step("y", "It"), gap, mistakes))


def test_honest_rounding_is_right_where_large_terms_cancel():
    exact, rounded, truncated, with_three_decimals = 1.30, 1.20, 1.40, 1.32
    for y in (exact, rounded, truncated, with_three_decimals):
        assert verdict(cancelling(), {"y": y}) == "correct", y


def test_cancelling_terms_do_not_excuse_numbers_that_no_rounding_gives():
    assert {verdict(cancelling(), {"y": y}) for y in (1.19, 1.21, 1.25, 1.36, 1.5)} == {"wrong"}


def test_cancelling_terms_do_not_excuse_a_known_mistake():
    problem = cancelling({Mistake("other-way", "Not so."): 1.2})
    step = stepmark.mark(problem, {"y": 1.2}).steps["y"]
    assert (step.verdict, step.mistake) == ("wrong", "other-way")


def test_a_mistake_is_marked_after_a_slip_that_makes_the_right_value_undefined():
    def work(ask):
        p = ask(Step("p", "p"), symbol("x", 1) / 4)
        ask(Step("y", "y"), log(p), {Mistake("adds-one", "Take the log.", main=True): p + 1})

    step = stepmark.mark(problem_of(work), {"p": -2, "y": -1}, method_cost=0.25).steps["y"]
    assert (step.verdict, step.mistake) == ("wrong", "adds-one")


@pytest.mark.parametrize(
    ("value", "figures", "guesses"),
    [
        (1 - 1 / (1 + exp(-symbol("z", 8))), 3, (0, 0.001)),
        ((tanh(symbol("a", 0.501)) - tanh(symbol("b", 0.5))) / 0.001, None, (0, 1)),
        (1000 * log(1 + symbol("x", 0.004)), None, (0,)),
        (exp(50 * log(1 - symbol("p", 0.001))), None, (1, 0.61)),
        (0.1 / (1 - exp(12 * log(symbol("b", 0.999)))), None, (10,)),
    ],
    ids=["0.000335", "0.79", "3.99", "0.95", "8.38"],
)
def test_rounding_that_loses_the_answer_is_wrong(value, figures, guesses):
    problem = problem_of(lambda ask: ask(Step("y", "It", figures=figures), value))
    assert verdict(problem, problem.key()) == "correct"
    assert {verdict(problem, {"y": y}) for y in guesses} == {"wrong"}


def test_a_tiny_divisor_cannot_explain_any_answer():
    problem = problem_of(lambda ask: ask(Step("y", "It"), 0.01 / exp(symbol("x", -5))))
    assert [verdict(problem, {"y": y}) for y in (1.48, 1.0, 9.0)] == ["correct", "wrong", "wrong"]


@pytest.mark.parametrize("scale", [1, 1e-3, 1e-9, 1e20])
def test_significant_figures_hold_at_any_size(scale):
    problem = problem_of(lambda ask: ask(Step("p", "It", figures=3), symbol("x", scale) / 221))
    right = [f"{each * scale:g}" for each in (0.00452, 0.004525, 0.00453)]
    wrong = ["0", *(f"{each * scale:g}" for each in (0.00455, 0.0452, 0.00450))]
    assert {verdict(problem, {"p": each}) for each in right} == {"correct"}
    assert {verdict(problem, {"p": each}) for each in wrong} == {"wrong"}
    assert problem.key()["p"] == pytest.approx(0.00452 * scale, rel=1e-9, abs=0)


def test_figures_are_asked_for_and_printed_and_a_fraction_is_right():
    problem = problem_of(lambda ask: ask(Step("p", "It.", figures=3), symbol("x", 1) / 221000))
    asked = key_steps(problem)["p"]
    assert plain(asked.step.prompt) == "It. Give 3 significant figures."
    assert "decimal" not in rounding_rule(problem)
    assert lines(asked) == [r"1 / 221000 \approx 4.52 \times 10^{-6}"]
    assert {verdict(problem, {"p": p}) for p in ("1/221000", "4.52 x 10^-6")} == {"correct"}
    assert "4.52e-6" in stepmark.mark(problem, {"p": 0}).steps["p"].feedback


def test_a_dict_of_expressions_is_followed_entry_by_entry():
    arc = stepmark.Arc("ROOT", "go")

    def work(ask):
        scores = ask(Step("s", "Scores.", ArcRows(("ROOT", "go"), (arc,))), {arc: a * c})
        ask(Step("t", "Total."), scores[arc] + 1)

    assert verdict(problem_of(work), {"s": {"ROOT->go": 9}, "t": 10}) == "follow-through"


class Layer(Conventions):
    task: Literal["layer"] = "layer"
    x: Annotated[Row, Size("n")]
    W: Annotated[Rows, Size("n", "d", most=3)]


class Root(Conventions):
    task: Literal["root"] = "root"
    decimals: int = 4
    x: float


class Options(Conventions):
    task: Literal["root"] = "root"


TWO_TASKS = Kind(
    name="k",
    title="",
    summary="",
    options=Options,
    tasks=[
        Task(Layer, list, lambda g, ask: ask(Step("y", "y"), symbol("x", g.x) @ symbol("W", g.W))),
        Task(
            Root,
            list,
            lambda g, ask: ask(Step("r", "r"), sqrt(g.x)),
            lambda random, _, options: Root.drawn(options, x=2),
        ),
    ],
)


def test_each_task_has_its_own_givens_and_sizes_are_checked_by_name():
    assert stepmark.problem(TWO_TASKS, {"x": [1, 2], "W": [[1], [3]]}).key() == {"y": [7]}
    assert stepmark.problem(TWO_TASKS, {"x": 4}).key() == {"r": 2}
    with pytest.raises(InputError, match=r"entries of x: 1, rows of W: 2"):
        stepmark.problem(TWO_TASKS, {"x": [1], "W": [[1], [3]]})
    with pytest.raises(InputError, match="4 columns of W; the limit is 3"):
        stepmark.problem(TWO_TASKS, {"x": [1], "W": [[1, 2, 3, 4]]})


def test_the_givens_own_decimals_hold_unless_the_instructor_sets_others():
    assert stepmark.generate(TWO_TASKS).key() == {"r": 1.4142}
    assert stepmark.generate(TWO_TASKS, decimals=2).key() == {"r": 1.41}


def test_a_draw_that_is_never_fair_names_the_clash_and_the_options():
    twins = {Mistake("one", "", main=True): 5, Mistake("other", "", main=True): 5}
    kind = kind_of(lambda _, ask: ask(Step("y", "y"), a * c, twins), draw=lambda *_: Conventions())
    with pytest.raises(InputError, match=r"with decimals = 3: .*'other' .* 'one' at the step 'y'"):
        stepmark.generate(kind, decimals=3)
