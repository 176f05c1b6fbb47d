"""A forward pass through a small computation graph, and the gradients back through it."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial, reduce
from operator import add
from random import Random
from typing import Any

import numpy as np

from exercises.authoring import (
    Ask,
    Block,
    Difficulty,
    Formula,
    Grid,
    Kind,
    Lines,
    Mistake,
    Number,
    Step,
    Text,
    Variation,
    printed,
    say,
)
from exercises.engine.maths import Expression, stack, symbol
from exercises.neural.backprop.chain_rule import MISTAKE_AT, ONE, ChainRule
from exercises.neural.backprop.formulas import evaluate, latex, operations_in
from exercises.neural.backprop.givens import Backprop, Options, draw_graph

LOCAL_ONLY = Mistake(
    "local-only",
    "You gave the local derivative alone. Multiply it by the gradient that comes from above.",
    main=True,
    title="Gives only the local derivative",
)
LAST_BRANCH = Mistake(
    "one-branch",
    "You followed one branch. Add the gradients from every use of a value.",
    main=True,
    title="Follows only one branch",
)
FIRST_BRANCH = replace(LAST_BRANCH, main=False)
ADDS_GRADIENT = Mistake(
    "adds-gradient", "You added the gradient. Subtract it, so that the output falls.", main=True
)
NO_RATE = Mistake("no-rate", "You subtracted the whole gradient. Multiply it by the rate first.")

CHAIN_RULE = "Multiply the gradient of each node that uses it by the local derivative, and add up."

# The slope of each is worked out from its own output, so that is asked to one more decimal.
SMOOTH = {"sigmoid", "tanh", "exp"}

Values = Mapping[str, Expression]


def derivative(given: Backprop, name: str) -> str:
    return rf"\partial {latex(given.output)} / \partial {latex(name)}"


def statement(given: Backprop) -> list[Block]:
    lines = [
        Text((Formula(f"{latex(name)} = {evaluate(term, given.values).formula}"),))
        for name, term in given.nodes.items()
    ]
    inputs = ", ".join(f"${latex(name)} = {printed(x)}$" for name, x in given.inputs.items())
    rules = [f"Run it forward from {inputs}.", f"Then backpropagate from ${latex(given.output)}$."]
    operations = operations_in(given.nodes.values())
    if "relu" in operations:
        rules.append(f"Take the slope of ReLU at 0 as {printed(given.relu_at_zero)}.")
    if "sigmoid" in operations:
        rules.append(r"The sigmoid is $\sigma(x) = 1 / (1 + e^{-x})$.")
    return [say("A computation graph has these nodes:"), Lines(lines), say(" ".join(rules))]


def work(given: Backprop, ask: Ask) -> None:
    values = {name: given.values[name] for name in given.inputs}
    for line, (name, term) in enumerate(given.nodes.items(), 1):
        prompt, idea = f"The value of ${latex(name)}$.", "Use the inputs and the earlier nodes."
        decimals = given.decimals + 1 if operations_in([term]) & SMOOTH else None
        step = Step(
            f"forward{line}",
            prompt,
            Number(),
            weight=0.5,
            hints=(idea,),
            symbol=latex(name),
            decimals=decimals,
        )
        values[name] = ask(step, evaluate(term, values))

    # A large gradient magnifies a rounded slope's error, so ask for figures and not decimals.
    figures = 3 if operations_in(given.nodes.values()) & SMOOTH else None
    rule, gradients = ChainRule(given.nodes, values, given.relu_at_zero), {given.output: ONE}
    for line, name in reversed(list(enumerate(given.nodes, 1))[:-1]):
        sign = derivative(given, name)
        step = Step(
            f"backward{line}",
            f"${sign}$.",
            Number(),
            hints=(CHAIN_RULE,),
            symbol=sign,
            figures=figures,
        )
        branches = {name: rule.branches(name, gradients)}
        wrong = partial(mistakes, rule, {**gradients}, branches)
        gradients[name] = ask(step, reduce(add, branches[name]), wrong)

    step = Step(
        "gradients",
        f"The derivative of ${latex(given.output)}$ with respect to each of these inputs.",
        Grid(given.wanted),
        weight=1.5 * len(given.wanted),
        role="final",
        hints=(CHAIN_RULE,),
        symbol="g",
        figures=figures,
    )
    branches = {name: rule.branches(name, gradients) for name in given.wanted}
    by_input = stack({name: reduce(add, each) for name, each in branches.items()})
    written = ask(step, by_input, partial(mistakes, rule, gradients, branches))
    if given.rate:
        ask_update(given, ask, written)


def mistakes(
    rule: ChainRule, gradients: Values, branches: Mapping[str, list[Expression]]
) -> dict[Mistake, Any]:
    """The mistakes that change the gradient of a name in `branches`, with what each gives."""

    def summed(flows: Iterable[list[Expression]]) -> Any:
        return np.array([sum(flow.value for flow in each) for each in flows])

    ones = dict.fromkeys(gradients, ONE)
    operations = operations_in(rule.nodes[user] for name in branches for user in rule.users(name))
    found = {
        LAST_BRANCH: summed(each[-1:] for each in branches.values()),
        LOCAL_ONLY: summed(rule.branches(name, ones) for name in branches),
    }
    for operation, mistake in MISTAKE_AT.items():
        if operation in operations:
            found[mistake] = summed(rule.branches(name, gradients, mistake) for name in branches)
    found[FIRST_BRANCH] = summed(each[:1] for each in branches.values())
    right = summed(branches.values())
    return {
        each: wrong.squeeze() for each, wrong in found.items() if abs(wrong - right).max() > 1e-9
    }


def ask_update(given: Backprop, ask: Ask, gradients: Expression) -> None:
    old = symbol(r"\theta", [given.inputs[name] for name in given.wanted], given.wanted)
    change = symbol(r"\eta", given.rate) * gradients
    step = Step(
        "updated",
        "Those inputs after one step of gradient descent, with learning rate "
        rf"$\eta = {printed(given.rate or 0)}$.",
        Grid(given.wanted),
        role="final",
        hints=("Move each against its gradient.",),
        symbol=r"\theta'",
    )
    ask(step, old - change, {ADDS_GRADIENT: old + change, NO_RATE: old - gradients})


def draw(random: Random, difficulty: Difficulty, options: Options) -> Backprop | None:
    given = draw_graph(random, difficulty, options)
    if given is None or options.activation == "relu" or "q" not in given.nodes:
        return given
    # Where branches nearly cancel, their rounding would swamp their sum.
    work(given, solver := Ask())
    at_p, at_q, (a, b, c, _) = (
        abs(solver.asked[name].value) for name in ("backward1", "backward2", "gradients")
    )
    through_p = at_p * max(abs(given.inputs[name]) for name in "ab")
    return given if min(a, c) > at_q / 11 and min(a, b) > through_p / 4.1 else None


KIND = Kind(
    name="backprop",
    title="Backpropagation",
    summary="Run a small computation graph forward, and take its gradients by the chain rule",
    givens=Backprop,
    options=Options,
    draw=draw,
    statement=statement,
    work=work,
    variations=[
        Variation("A sigmoid unit", activation="sigmoid"),
        Variation("Half the squared error, and one update", half=True, rate=0.1),
    ],
    keywords=["computation graph", "chain rule", "backward pass", "gradient", "autodiff"],
)
