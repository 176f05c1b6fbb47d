"""A recurrent network by hand: its states over time, a gated cell's step, or a decoder's."""

from collections.abc import Callable
from functools import partial
from typing import Any

from exercises.authoring import Ask, Block, Grid, Kind, Mistake, Step, Task, Variation, say
from exercises.engine.maths import softmax, symbol
from exercises.neural.rnn import decoder, gru, lstm, simple
from exercises.neural.rnn.drawing import Working, draw
from exercises.neural.rnn.givens import Givens, Options
from exercises.neural.rnn.network import TANH
from exercises.numbering import numbered

SKIPS_EXP = Mistake(
    "skips-exp", "You divided each score by their sum. Softmax first raises e to each score."
)


def _statement(opening: Callable[[Any], list[Block]], given: Givens) -> list[Block]:
    blocks = opening(given)
    if given.Wy:
        t = (len(given.x) + 1) // 2 if given.task == "bidirectional" else len(given.x)
        scores = f"h_{t} V" if given.vectors == "rows" else f"V h_{t}"
        blocks += [
            say(
                rf"The output layer gives the scores $s = {scores}$ and the "
                r"probabilities $p = \mathrm{softmax}(s)$%s.",
                f" of “{'”, “'.join(given.vocabulary)}”, in that order" if given.vocabulary else "",
            ),
            given.network.shown(symbol("V", given.Wy)),
        ]
    layout = ", but write each one along a row of boxes" if given.vectors == "columns" else ""
    return [*blocks, say(f"Vectors are {given.vectors}{layout}. For each entry, ${TANH}$.")]


def _work(find_state: Working, given: Givens, ask: Ask) -> None:
    state = find_state(given.network, ask)
    if not given.Wy:
        return
    product = given.network.layers[""].times(state, symbol("V", given.Wy))
    shape = Grid(given.vocabulary or numbered(len(product)))
    hint = "Each score is a weighted sum of the state's entries."
    step = Step("scores", "The output scores $s$.", shape, slack=2, hints=(hint,), symbol="s")
    scores = ask(step, product)

    step = Step(
        "probabilities",
        "The probabilities $p$.",
        shape,
        slack=2,
        role="final",
        hints=(
            "Turn the scores into positive numbers that sum to 1.",
            r"$p_i = e^{s_i} / \sum_j e^{s_j}$.",
        ),
        symbol="p",
        without=("no-softmax", "stops-at-exp"),
    )
    ask(step, softmax(scores, aside=ask.aside), lambda: {SKIPS_EXP: scores / scores.value.sum()})


def _task(model: type[Givens], opening: Callable[[Any], list[Block]], work: Working) -> Task[Any]:
    """Any network may go on from its last state to an output layer."""
    statement = partial(_statement, opening)
    return Task(model, statement, partial(_work, work), partial(draw, model, work), "state")


KIND: Kind[Any, Options] = Kind(
    name="rnn",
    title="Recurrent network",
    summary="Hidden states over time, in both directions, in an LSTM or GRU, or in a decoder",
    keywords=("Elman network", "hidden state", "BiRNN", "LSTM", "GRU", "encoder-decoder"),
    options=Options,
    tasks=[
        _task(simple.States, simple.states_statement, simple.over_time),
        _task(simple.Bidirectional, simple.bidirectional_statement, simple.both_ways),
        _task(lstm.Lstm, lstm.statement, lstm.work),
        _task(gru.Gru, gru.statement, gru.work),
        _task(decoder.Decoder, decoder.statement, decoder.work),
    ],
    variations=(
        Variation("in both directions", task="bidirectional"),
        Variation("an LSTM cell", task="lstm"),
        Variation("a GRU cell", task="gru"),
        Variation("a decoder's step", task="decoder"),
    ),
)
