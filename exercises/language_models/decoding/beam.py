"""Greedy search against beam search, with length normalisation."""

from collections.abc import Mapping, Sequence
from math import isclose
from typing import Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from exercises.authoring import (
    Ask,
    Block,
    Frame,
    Lists,
    Mistake,
    Names,
    Step,
    Table,
    printed,
    say,
)
from exercises.engine.maths import Expression, log, product, stack, symbol, total
from exercises.errors import counted
from exercises.language_models.decoding.next_words import (
    END,
    START,
    NextWords,
    Output,
    choices,
    is_finished,
    model_blocks,
    require_rows,
    words_of,
)
from exercises.language_models.decoding.options import BeamRules, Exponent
from exercises.language_models.decoding.search import (
    Round,
    Scores,
    best_first,
    factors,
    greedy,
    is_possible,
    next_round,
)
from exercises.language_models.probabilities import ADDS_PROBABILITIES
from exercises.log_base import BASE_VALUES, LOG_SIGNS, likeliest_wrong_base

LAST_STEP_RANKS = Mistake(
    "ranks-by-last-step",
    "You ranked the candidates by their last token alone. Rank them by the whole hypothesis.",
)
CHILD_OF_EACH = Mistake(
    "best-child-of-each",
    "You kept each hypothesis's own best extension. All extensions compete for the same places.",
    title="Keeps the best extension of each hypothesis",
)
LAST_STEP_SCORES = Mistake(
    "scores-last-step",
    "You scored the last token alone. A score covers every token of the hypothesis.",
    main=True,
)
MISCOUNTS_END = Mistake(
    "miscounts-end-token",
    f"The question says whether the length counts {END}. You did the opposite.",
    main=True,
)
NO_LOG = Mistake(
    "divides-probability",
    "You divided the probability by the length. Take its logarithm first.",
    main=True,
)
NO_EXPONENT = Mistake("no-alpha", "You divided by the length itself. Raise it to α first.")
NOT_NORMALISED = Mistake(
    "not-normalised", "You chose the most probable output. Go by the normalised scores.", main=True
)
GREEDY_IS_BEST = Mistake(
    "greedy-is-best", "That is greedy search's output. Beam search takes the best in its last beam."
)

RANKS = ("1st", "2nd", "3rd", "4th")


class Beam(BeamRules):
    task: Literal["beam"] = "beam"
    next_word: NextWords
    width: int = Field(2, ge=1, le=len(RANKS))
    length: int = Field(ge=1, le=5)
    alpha: Exponent = 0

    @model_validator(mode="after")
    def _can_be_searched(self) -> Self:
        require_rows(self.next_word, self.length)
        first = choices(self.next_word, ())
        if len(first) < self.width:
            raise ValueError(f"a beam of {self.width} needs at least as many first words.")
        if self.alpha and END in first and not self.counts_end:
            raise ValueError(f"{END} can come first, and would have no length. Set `counts_end`.")
        return self

    @property
    def ranks(self) -> tuple[str, ...]:
        return RANKS[: self.width]

    @property
    def has_logs(self) -> bool:
        return self.scores == "logs"


def length_of(output: Output, counts_end: bool) -> int:
    return len(output) - (is_finished(output) and not counts_end)


def statement(given: Beam) -> list[Block]:
    logarithm = f"${LOG_SIGNS[given.log_base]}$ of its probability"
    score = logarithm if given.has_logs else "its probability"
    rules = [
        f"Decode for {counted(given.length, 'round')}, greedily and then with a beam of width "
        f"{given.width}. A hypothesis's score is {score}."
    ]
    if END in words_of(given.next_word):
        rules.append(
            f"One that ends with {END} is finished: it is set aside, and the beam shrinks by one. "
            "Go on listing it with the beam."
            if given.finished == "shrinks"
            else f"One that ends with {END} is finished: it is not extended, but competes for a "
            "place in later beams with the score that it has."
        )
    if given.alpha:
        divisor = "L" if given.alpha == 1 else f"L^{{{printed(given.alpha)}}}"
        rules.append(
            f"Only at the end, normalise each hypothesis: divide {logarithm} by ${divisor}$, where "
            f"$L$ counts its tokens, {'with' if given.counts_end else 'without'} {END}."
        )
    else:
        rules.append("Do not normalise for length.")
    return [*model_blocks(given.next_word), say(" ".join(rules))]


def _score_step(given: Beam, name: str, prompt: str, weight: float, **more: Any) -> Step:
    how = "Add the logarithms of" if given.has_logs else "Multiply"
    return Step(
        name,
        prompt,
        weight=weight,
        symbol="s",
        figures=None if given.has_logs else 3,
        hints=("A score covers the whole hypothesis.", f"{how} the probabilities of its tokens."),
        main=(likeliest_wrong_base(given.log_base),) * given.has_logs,
        **more,
    )


def _score(given: Beam, output: Output, earlier: Mapping[Output, Expression]) -> Expression:
    """A hypothesis's score, built on the one written for it or its parent in the last round."""
    if output in earlier:
        return earlier[output]
    each, parent = factors(given.next_word, output), earlier.get(output[:-1])
    if parent is None:
        p = symbol("p", each)
        return total(log(p, given.log_base)) if given.has_logs else product(p)
    return parent + log(each[-1], given.log_base) if given.has_logs else parent * each[-1]


def _without_end(outputs: Sequence[Output]) -> list[Output]:
    """A search's output is also right with its end token left off."""
    return [each[:-1] for each in outputs if is_finished(each) and len(each) > 1]


def _ask_greedy(given: Beam, ask: Ask) -> Output:
    rows, length = given.next_word, given.length
    hints = ("Greedy search never looks back.", "Take the most probable token, and go to its row.")
    shape, right = Names(words_of(rows), ordered=True), greedy(rows, length)
    written = ask(
        Step("greedy", "The output of greedy search.", shape, role="final", hints=hints),
        right,
        also=_without_end([right]),
        nearest=lambda cells: greedy(rows, length, cells[()]),
    )
    readings = (tuple(written), (*written, END))
    output = next((each for each in readings if is_possible(rows, each, length)), right)
    ask(_score_step(given, "greedyScore", "Its score.", 1), _score(given, output, {}))
    return output


def _candidates_table(given: Beam, latest: Round, kept: Sequence[Output] = ()) -> Table:
    def shown(probability: float) -> str:
        if given.has_logs:
            return printed(float(log(probability, given.log_base)), given.decimals)
        return printed(float(f"{probability:.3g}"))

    outputs = list(latest.candidates)
    return Table(
        ["candidate", "score"],
        [[" ".join(each), shown(latest.candidates[each])] for each in outputs],
        [(row, column) for row, each in enumerate(outputs) if each in kept for column in (0, 1)],
    )


def _frames(given: Beam, latest: Round) -> list[Frame]:
    beam = latest.beam
    keeping = f"Keep the best {latest.places}" + ", and those set aside" * bool(latest.settled)
    new_beam = Round({each: latest.candidates[each] for each in beam}, (), given.width)
    return [
        Frame(say("Extend each unfinished hypothesis."), [_candidates_table(given, latest)]),
        Frame(say(f"{keeping}."), [_candidates_table(given, latest, beam)]),
        Frame(say("This is the new beam."), [_candidates_table(given, new_beam, beam)]),
    ]


def _ask_beam(given: Beam, ask: Ask, number: int, latest: Round) -> list[Output]:
    rows, right = given.next_word, latest.beam

    def by_rank(beam: Sequence[Output]) -> dict[str, Output]:
        return dict(zip(given.ranks, beam, strict=False))

    def in_places(written: Mapping[str, Output], beam: Sequence[Output]) -> list[Output]:
        """Orders `beam` so that each hypothesis the student listed keeps the rank they gave it."""
        rest = [each for each in beam if each not in written.values()]
        first = {each: rank for rank, each in reversed([*written.items()]) if each in beam}
        return [written[r] if r in first.values() else rest.pop(0) for r in given.ranks]

    def mistakes() -> dict[Mistake, dict[str, Output]]:
        last = {each: factors(rows, each)[-1] for each in latest.candidates}
        ranked = best_first(latest.candidates)
        best_child = {each[: number - 1]: each for each in reversed(ranked)}
        children = [each for each in ranked if each in best_child.values()]
        wrong = {LAST_STEP_RANKS: by_rank(latest.beam_by(last))}
        return wrong | ({CHILD_OF_EACH: by_rank(children)} if len(children) == given.width else {})

    step = Step(
        f"beam{number}",
        f"The hypotheses after round {number}, best first. Write every token but {START}.",
        Lists(given.ranks, "tokens", spellings=words_of(rows)),
        weight=1 if number == 1 else 2,
        hints=(
            "Extend every unfinished hypothesis by every token that can follow it.",
            "Score all of these candidates, and keep the best, whichever parent they have.",
        ),
    )
    answer = ask(
        step,
        by_rank(right),
        mistakes,
        nearest=lambda cells: by_rank(in_places(cells, latest.beam_like(list(cells.values())))),
        working=lambda: [_candidates_table(given, latest, right)],
        pictures=lambda: _frames(given, latest),
    )
    # A hypothesis that the model cannot give has no score, so a right one takes its place.
    written = {rank: tuple(each) for rank, each in answer.items()}
    usable = [each for each in written.values() if is_possible(rows, each, number)]
    return in_places(written, list(dict.fromkeys([*usable, *right]))[: given.width])


def _ask_scores(
    given: Beam, ask: Ask, number: int, beam: list[Output], earlier: Mapping[Output, Expression]
) -> dict[Output, Expression]:
    each = [factors(given.next_word, output) for output in beam]
    last, mistakes = np.array([row[-1] for row in each]), {}
    if number > 1:
        mistakes[LAST_STEP_SCORES] = log(last, given.log_base).value if given.has_logs else last
    if number > 1 and not given.has_logs:
        mistakes[ADDS_PROBABILITIES] = np.array([sum(row) for row in each])
    scores = stack([_score(given, output, earlier) for output in beam]).labelled(given.ranks)
    step = _score_step(given, f"scores{number}", "Their scores.", 0.5 if number == 1 else 1)
    return dict(zip(beam, ask(step, scores, mistakes), strict=True))


def _ask_normalised(given: Beam, ask: Ask, beam: Mapping[Output, Expression]) -> Scores:
    scores = stack(list(beam.values())).labelled(given.ranks).named("s")
    logs = scores if given.has_logs else log(scores, given.log_base)
    L = symbol("L", [length_of(each, given.counts_end) for each in beam])
    other = np.array([length_of(each, not given.counts_end) for each in beam])
    divisor = L if given.alpha == 1 else L**given.alpha
    mistakes: dict[Mistake, Any] = {MISCOUNTS_END: logs / other**given.alpha, NO_EXPONENT: logs / L}
    if not given.has_logs:
        mistakes[NO_LOG] = scores / divisor
    idea = "Every token lowers a score, so divide by the length to be fair to long outputs."
    step = Step("normalised", "Their normalised scores", symbol="n", hints=(idea,))
    return dict(zip(beam, ask(step, logs / divisor, mistakes).value.tolist(), strict=True))


def _as_probability(given: Beam, score: Expression) -> float:
    if not given.has_logs:
        return float(score)
    return float(np.power(BASE_VALUES[given.log_base], score.value))


def work(given: Beam, ask: Ask) -> None:
    greedy_output = _ask_greedy(given, ask)

    beam: dict[Output, Expression] = {}
    so_far: Scores = {(): 1}
    for number in range(1, given.length + 1):
        latest = next_round(given.next_word, so_far, given.width, given.finished == "shrinks")
        beam = _ask_scores(given, ask, number, _ask_beam(given, ask, number, latest), beam)
        so_far = {each: _as_probability(given, score) for each, score in beam.items()}

    final = _ask_normalised(given, ask, beam) if given.alpha else so_far
    best, *others = best_first(final)
    mistakes = {NOT_NORMALISED: best_first(so_far)[0]} if given.alpha else {}
    step = Step(
        "best",
        "The output of beam search.",
        Names(words_of(given.next_word), ordered=True),
        role="final",
        hints=(
            "Choose among the hypotheses of the last round.",
            f"Take the highest {'normalised ' * bool(given.alpha)}score. Of negative numbers, "
            "that is the nearest to 0.",
        ),
    )
    tied = [each for each in others if isclose(final[each], final[best])]
    ask(
        step,
        best,
        mistakes | {GREEDY_IS_BEST: greedy_output},
        also=[*tied, *_without_end([best, *tied])],
    )
