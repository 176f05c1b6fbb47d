"""Drawing a few configurations in a row, with conditions and weights that learn from them."""

from collections.abc import Sequence
from functools import lru_cache
from random import Random
from typing import Any, NamedTuple

import numpy as np

from exercises.authoring import ROOT
from exercises.parsing.eager_system import EagerOracle
from exercises.parsing.grammar import Sentence
from exercises.parsing.transition_weights import move_model
from exercises.parsing.transition_weights.move_model import BLOCKS, Argmax, Array, Condition, Route
from exercises.parsing.transitions import Configuration, Oracle

WEIGHINGS = 40


class Plan(NamedTuple):
    """A problem's size. The parser errs in `updates` of the configurations, including the first."""

    words: int
    configurations: int
    conditions: int
    updates: int


class Lesson(NamedTuple):
    skip: int
    conditions: list[Condition]
    weights: dict[str, list[int]]


@lru_cache(maxsize=1024)
def stretches(oracle: Oracle, plan: Plan, argmax: Argmax) -> dict[int, Route]:
    """The runs of configurations in which only one move is ever right.

    Each run's key is the number of moves before it.
    """
    route = list(oracle.route())
    plain = [
        sum(not oracle.losses(state, m) for m in move_model.candidates(state, "legal")) == 1
        for state, _ in route
    ]
    found: dict[int, Route] = {}
    for skip in range(len(route) - plan.configurations + 1):
        run = route[skip : skip + plan.configurations]
        can_err = [len(move_model.candidates(state, argmax)) > 1 for state, _ in run]
        if (
            all(plain[skip : skip + plan.configurations])
            and len({move for _, move in run}) > 1
            and can_err[0]
            and sum(can_err) >= plan.updates
        ):
            found[skip] = run
    return found


def draw_lesson(
    random: Random, sentence: Sentence, plan: Plan, with_root: bool, argmax: Argmax
) -> Lesson | None:
    """One attempt. No two moves tie for the best score, whether all or only legal ones count."""
    if not (runs := stretches(EagerOracle(sentence.heads, with_root), plan, argmax)):
        return None
    skip, run = random.choice(list(runs.items()))
    conditions = _conditions(random, run, sentence.tags, plan.conditions)
    vectors = [move_model.condition_vector(conditions, state, sentence.tags) for state, _ in run]
    active = [vector.sum() for vector in vectors]
    if len(conditions) < plan.conditions or min(active) < 2 or max(active) == plan.conditions:
        return None
    if len({vector.tobytes() for vector in vectors}) < len(vectors):
        return None
    for _ in range(WEIGHINGS):
        rows = [random.choices(range(2, 10), k=plan.conditions) for _ in BLOCKS]
        if _teaches(np.array(rows, float), run, vectors, plan, argmax):
            return Lesson(skip, conditions, dict(zip(BLOCKS, rows, strict=True)))
    return None


def _conditions(random: Random, run: Route, tags: Sequence[str], count: int) -> list[Condition]:
    """One condition that several configurations meet, and then some for each configuration."""
    met = [_met_by(state, tags) for state, _ in run]
    shared = [each for each in met[0] if any(each in later for later in met[1:])]
    chosen = [random.choice(shared)] if shared else []
    while len(chosen) < count:
        neediest = min(met, key=lambda own: sum(each in own for each in chosen))
        fresh = [c for c in neediest if c not in chosen and not all(c in own for own in met)]
        if not fresh:
            break
        chosen.append(random.choice(fresh))
    return [Condition(**tests) for tests in random.sample(chosen, len(chosen))]


def _met_by(state: Configuration, tags: Sequence[str]) -> list[dict[str, Any]]:
    front = {"front": tags[state.buffer[0] - 1]}
    if not state.stack:
        return [{"stack_empty": True}, front]
    word = state.stack[-1]
    top = {"top": tags[word - 1] if word else ROOT}
    return [
        top,
        front,
        top | front,
        {"top_has_head": word in state.heads},
        {"adjacent": state.buffer[0] - word == 1},
    ]


def _teaches(
    initial: Array, run: Route, vectors: Sequence[Array], plan: Plan, argmax: Argmax
) -> bool:
    """Whether legality changes some choice, and an update changes some later score."""
    weights, wrong, legality_matters, updates_matter = initial, list[bool](), False, False
    for (state, oracle), vector in zip(run, vectors, strict=True):
        scores = (weights @ vector).tolist()
        of_all = move_model.best_moves(scores, BLOCKS)
        of_legal = move_model.best_moves(scores, move_model.candidates(state, "legal"))
        chosen = (of_all if argmax == "all" else of_legal)[0]
        wrong.append(chosen != oracle)
        if len(of_all) > 1 or len(of_legal) > 1 or not wrong[0]:
            return False
        legality_matters |= of_all != of_legal
        updates_matter |= scores != (initial @ vector).tolist()
        weights = move_model.updated(weights, vector, chosen, oracle)
    return legality_matters and updates_matter and sum(wrong) == plan.updates
