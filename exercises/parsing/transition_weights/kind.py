"""Learning a transition parser's weights: score the moves, choose one, and update."""

from functools import cache, cached_property, lru_cache
from random import Random
from typing import NamedTuple, Self

import numpy as np
from pydantic import Field, model_validator

from exercises.authoring import (
    Ask,
    Beside,
    Block,
    Choice,
    Conventions,
    Difficulty,
    Frame,
    Grid,
    Kind,
    Mistake,
    Parse,
    Rows,
    Step,
    Table,
    Variation,
    printed,
    say,
)
from exercises.engine.maths import symbol, total, worked
from exercises.errors import counted
from exercises.parsing.eager_system import EagerOracle, eager_rules
from exercises.parsing.sentence_givens import TaggedGivens, arcs_between, require_projective_tree
from exercises.parsing.supply import Need, Supply, pick_sentence, supply_notes
from exercises.parsing.transition_pictures import pile, piles
from exercises.parsing.transition_weights import mistakes, move_model
from exercises.parsing.transition_weights.lessons import Plan, draw_lesson, stretches
from exercises.parsing.transition_weights.move_model import BLOCKS, Argmax, Array, Route
from exercises.parsing.transitions import Configuration
from exercises.parsing.word_names import naming_note

SHARES = {"conditions": 0.5, "scores": 1, "move": 0.25, "weights": 0.75}
MOVE = Choice(BLOCKS)


class Rules(Conventions):
    root_on_stack: bool = Field(False, description="Start with [ROOT], not with an empty stack")
    argmax: Argmax = Field(
        "all",
        description="Whether the parser chooses the best of all four moves, or the best legal one",
    )


class Options(Rules, Supply):
    pass


class Givens(TaggedGivens, Rules):
    heads: tuple[int, ...] = Field(max_length=12)
    conditions: tuple[move_model.Condition, ...] = Field(min_length=1, max_length=12)
    weights: move_model.Weights
    configurations: int = Field(ge=1, le=12)
    skip: int = Field(0, ge=0)

    @cached_property
    def columns(self) -> tuple[str, ...]:
        return tuple(f"c{number}" for number in range(1, len(self.conditions) + 1))

    @cached_property
    def route(self) -> Route:
        return list(EagerOracle(self.heads, self.root_on_stack).route())

    @property
    def run(self) -> Route:
        return self.route[self.skip : self.skip + self.configurations]

    @cached_property
    def is_exact(self) -> bool:
        return self.are_exact(np.ravel(self.weights.rows), decimals=4)

    def vector(self, state: Configuration) -> Array:
        return move_model.condition_vector(self.conditions, state, self.tags)

    @cached_property
    def outcomes(self) -> list[list[Rows]]:
        vectors = [self.vector(state) for state, _ in self.run]
        return move_model.outcomes(self.weights.rows, self.run, vectors, self.argmax)

    @model_validator(mode="after")
    def _can_be_worked(self) -> Self:
        require_projective_tree(self.names[1:], self.heads)
        for move, row in zip(BLOCKS, self.weights.rows, strict=True):
            if len(row) != len(self.conditions):
                raise ValueError(
                    f"there are {counted(len(self.conditions), 'condition')}, but {move} has "
                    f"{counted(len(row), 'weight')}."
                )
        if len(self.outcomes) <= self.configurations:
            raise ValueError(
                f"the oracle parses this sentence in {counted(len(self.route), 'move')}, so `skip` "
                "and `configurations` may add up to that at most."
            )
        return self


def _piles(given: Givens, state: Configuration) -> str:
    stack, buffer = pile(given.names, state.stack), pile(given.names, state.buffer)
    return f"the stack {stack} and the buffer {buffer}"


ROOT_NOTE = "ROOT stands just before the first word. It has no head, and its only tag is ROOT."


def statement(given: Givens) -> list[Block]:
    def moves(route: Route) -> str:
        return ", ".join(move for _, move in route)

    arcs = arcs_between(given.names, dict(enumerate(given.heads, 1)))
    meanings = [
        [name, c.in_words()] for name, c in zip(given.columns, given.conditions, strict=True)
    ]
    rows = [
        [move, *map(printed, row)] for move, row in zip(BLOCKS, given.weights.rows, strict=True)
    ]
    after = (
        f"After {moves(given.route[: given.skip])}, configuration"
        if given.skip
        else "Configuration"
    )
    return [
        say("An arc-eager parser learns its weights from this gold tree."),
        Parse(given.names[1:], arcs, given.tags),
        *naming_note(given.words),
        *eager_rules(given.root_on_stack),
        Beside(
            [
                Table(["", "holds when"], meanings, wordy=True),
                Table(["weights", *given.columns], rows),
            ]
        ),
        *([say(ROOT_NOTE)] if given.root_on_stack else []),
        *move_model.training_blocks(given.argmax),
        say(
            "%s 1 has %s. From there the oracle's moves are %s. Write out all the weights each "
            "time. In a vector the 1s earn the marks, and in an update the weights that change; "
            "the other boxes cost marks if wrong.",
            after,
            _piles(given, given.run[0][0]),
            moves(given.run),
        ),
    ]


class Turn(NamedTuple):
    """One configuration, with the oracle's move from it."""

    number: int
    state: Configuration
    oracle: str


def _step(given: Givens, turn: Turn, name: str, prompt: str, shape: Grid | Choice) -> Step:
    is_last = (name, turn.number) == ("weights", given.configurations)
    return Step(
        f"{name}{turn.number}",
        say(prompt, turn.number),
        shape,
        weight=SHARES[name],
        slack=3,
        exact=given.is_exact or name in ("conditions", "move"),
        role="final" if is_last else "working",
        part=f"Configuration {turn.number}.",
        hints=mistakes.HINTS[name],
    )


def work(given: Givens, ask: Ask) -> None:
    weights, strayed = np.array(given.weights.rows), given.run[0][0]
    for number, (state, oracle) in enumerate(given.run, 1):
        turn = Turn(number, state, oracle)
        vector = _read_conditions(given, turn, strayed, ask)
        scores = _score_moves(given, turn, weights, vector, ask)
        chosen = _choose(given, turn, scores, ask)
        weights = _update(given, turn, weights, vector, chosen, ask)
        made = chosen if strayed.is_possible(chosen) else oracle
        strayed = strayed.after(made) if strayed.is_possible(made) else strayed


def _differing(right: Array, wrong: dict[Mistake, Array]) -> dict[Mistake, Array]:
    return {mistake: value for mistake, value in wrong.items() if (value != right).any()}


def _read_conditions(given: Givens, turn: Turn, strayed: Configuration, ask: Ask) -> Array:
    def misread() -> dict[Mistake, Array]:
        either = [any(each.tests(turn.state, given.tags) or [True]) for each in given.conditions]
        astray = given.vector(strayed) if strayed.buffer else vector
        return {mistakes.FOLLOWS_PREDICTION: astray, mistakes.AND_AS_OR: np.array(either, float)}

    vector, prompt = given.vector(turn.state), r"The vector $\mathbf{c}$ of configuration %s."
    caption = say("Test each condition on these.")
    return ask(
        _step(given, turn, "conditions", prompt, Grid(given.columns, baseline=0)),
        vector,
        lambda: _differing(vector, misread()),
        working=lambda: [say("The parser has %s.", _piles(given, turn.state))],
        pictures=lambda: [Frame(caption, [piles(given.names, turn.state)])],
    )


def _score_moves(given: Givens, turn: Turn, weights: Array, vector: Array, ask: Ask) -> Array:
    def sums() -> list[Block]:
        return worked(total(symbol("w", weights * vector, BLOCKS, ()), among=vector != 0))

    scores, tables = weights @ vector, given.outcomes[turn.number - 1]
    return ask(
        _step(given, turn, "scores", "The moves' scores in configuration %s.", Grid(BLOCKS)),
        scores,
        lambda: _differing(scores, {mistakes.STALE_WEIGHTS: np.array(given.weights.rows) @ vector}),
        also=[np.array(table) @ given.vector(turn.state) for table in tables[1:]],
        working=sums,
    )


def _choose(given: Givens, turn: Turn, scores: Array, ask: Ask) -> str:
    """Asks for the chosen move, and returns the move that the update is marked from.

    A student who writes the oracle's move when their scores pick another must still make the
    update.
    """
    other: Argmax = "legal" if given.argmax == "all" else "all"
    among = move_model.candidates(turn.state, given.argmax)
    best, *tied = move_model.best_moves(scores.tolist(), among)
    rivals = move_model.best_moves(scores.tolist(), move_model.candidates(turn.state, other))
    chosen = ask(
        _step(given, turn, "move", "The move chosen in configuration %s.", MOVE),
        best,
        {} if rivals[0] in (best, *tied) else {mistakes.OTHER_ARGMAX[other]: rivals[0]},
        also=tied,
        working=lambda: [
            say("Of %s, the best is %s.", ", ".join(among), " or ".join([best, *tied]))
        ],
    )
    is_groundless = chosen == turn.oracle and chosen not in (best, *tied, *rivals)
    return best if is_groundless or chosen not in BLOCKS else chosen


def _update(
    given: Givens, turn: Turn, weights: Array, vector: Array, chosen: str, ask: Ask
) -> Array:
    def working() -> list[Block]:
        if chosen == turn.oracle:
            return [say("The oracle's move is %s too, so no weight changes.", chosen)]
        wording = (
            "The oracle's move is %s. Add 1 to its weights for %s, and take 1 from those of %s."
        )
        active = ", ".join(name for name, on in zip(given.columns, vector, strict=True) if on)
        if not active:
            return [say("No condition holds, so no weight changes.")]
        return [say(wording, turn.oracle, active, chosen)]

    shape = Grid(given.columns, BLOCKS, baseline=tuple(weights.ravel().tolist()))
    new = move_model.updated(weights, vector, chosen, turn.oracle)
    return ask(
        _step(given, turn, "weights", "The weights after configuration %s.", shape),
        new,
        lambda: _differing(new, mistakes.wrong_updates(weights, vector, chosen, turn.oracle)),
        also=[np.array(table) for table in given.outcomes[turn.number][1:]],
        working=working,
    )


PLANS = {"easy": Plan(4, 2, 3, 2), "medium": Plan(5, 3, 4, 2), "hard": Plan(7, 3, 6, 2)}


@cache
def _need(difficulty: Difficulty, root_on_stack: bool, argmax: Argmax) -> Need:
    @lru_cache(maxsize=4096)
    def objection(heads: tuple[int, ...]) -> str:
        runs = stretches(EagerOracle(heads, root_on_stack), PLANS[difficulty], argmax)
        return "" if runs else "without a long enough run of forced moves"

    return Need(PLANS[difficulty].words, tags=True, projective=True, objection=objection)


def draw(random: Random, difficulty: Difficulty, options: Options) -> Givens | None:
    plan, rules = PLANS[difficulty], (options.root_on_stack, options.argmax)
    sentence = pick_sentence(random, options, _need(difficulty, *rules))
    if not (sentence and (lesson := draw_lesson(random, sentence, plan, *rules))):
        return None
    fields = vars(sentence) | lesson._asdict()
    return Givens.drawn(options, configurations=plan.configurations, **fields)


def notes(difficulty: Difficulty, options: Options) -> list[str]:
    return supply_notes(options, _need(difficulty, options.root_on_stack, options.argmax))


KIND = Kind(
    name="transition-weights",
    title="Learning a transition parser's weights",
    summary="Move scores from a configuration's conditions, the chosen move and the update",
    givens=Givens,
    options=Options,
    draw=draw,
    statement=statement,
    work=work,
    keywords=("transition-based dependency parsing", "perceptron", "online learning", "oracle"),
    variations=(
        Variation("legal moves only", argmax="legal"),
        Variation("starting with ROOT on the stack", root_on_stack=True),
    ),
    notes=notes,
)
