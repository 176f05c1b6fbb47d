"""The two tasks for any transition system: derive the moves for a tree, or run given moves."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Annotated, ClassVar, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from exercises.authoring import (
    Arc,
    ArcSet,
    Ask,
    Block,
    Conventions,
    Mistake,
    Names,
    Parse,
    Step,
    Trace,
    say,
)
from exercises.parsing.derivations import Derivations, mistaken_moves
from exercises.parsing.sentence_givens import (
    LongSentence,
    SentenceGivens,
    arcs_between,
    require_projective_tree,
)
from exercises.parsing.supply import Need, Supply, supply_notes
from exercises.parsing.transition_pictures import move_frames, move_table
from exercises.parsing.transitions import LEFT_ARC, NO_WORD, RIGHT_ARC, Configuration
from exercises.parsing.word_names import naming_note

Move = Annotated[Literal["SH", "LA", "RA", "RE"], BeforeValidator(lambda move: str(move).upper())]

# How someone carries out LA or RA.
ArcRule = Callable[[Configuration, str], Configuration]


def arc_reversed(state: Configuration, move: str) -> Configuration:
    head, dependent = state.arc(move)
    return replace(state.after(move), heads=state.heads | {head: dependent})


def stack_kept_by(faulty: str) -> ArcRule:
    def rule(state: Configuration, move: str) -> Configuration:
        after = state.after(move)
        return replace(after, stack=state.stack) if move == faulty else after

    return rule


class Start(Conventions):
    root_on_stack: bool = Field(True, description="Start with [ROOT], not with an empty stack")


class TaskOptions(Start, Supply):
    task: Literal["derive", "run"] = Field(
        "derive", description="Derive the transitions for a tree, or run given transitions"
    )


class TaskGivens(SentenceGivens, Start):
    """With `transitions` the task is to run them, and otherwise to derive them from `heads`."""

    wrong_arc_rules: ClassVar[Mapping[Mistake, ArcRule]]

    words: LongSentence
    heads: tuple[int, ...] | None = Field(None, max_length=80)
    transitions: tuple[Move, ...] | None = Field(None, min_length=1, max_length=160)

    @abstractmethod
    def machine(self, heads: tuple[int, ...]) -> Derivations:
        """The kind's own, for this tree."""

    @cached_property
    def derivations(self) -> Derivations:
        """To run moves takes no tree, so any will do."""
        return self.machine(self.heads or (0,) * len(self.words))

    @property
    def mistaken(self) -> Mapping[Mistake, list[str]]:
        return mistaken_moves(type(self.derivations), self.derivations.oracle)

    def named(self, words: Sequence[int]) -> list[str]:
        return [self.names[word] for word in words]

    def ending(self, rule: ArcRule | None = None) -> tuple[list[str], list[str], list[Arc]]:
        """The stack, buffer and arcs after the transitions, if arcs are made by `rule`."""
        state, arcs = self.derivations.oracle.start, []
        for move in self.transitions or ():
            if move in (LEFT_ARC, RIGHT_ARC) and NO_WORD not in state.pair:
                state = rule(state, move) if rule else state.after(move)
                arcs += arcs_between(self.names, state.heads)
            elif state.is_possible(move):
                state = state.after(move)
        return self.named(state.stack), self.named(state.buffer), list(dict.fromkeys(arcs))

    def shows_mistakes(self) -> bool:
        """Whether each main mistake gives a result of its own."""
        if self.transitions:
            right = self.ending()
            return all(right) and right not in map(self.ending, self.wrong_arc_rules.values())
        wrong = [tuple(moves) for mistake, moves in self.mistaken.items() if mistake.main]
        return len(set(wrong)) == len(wrong)

    @model_validator(mode="after")
    def _can_be_worked(self) -> Self:
        if self.heads is None and self.transitions is None:
            raise ValueError("give `heads` to have a tree derived, or `transitions` to be run.")
        if self.heads is not None:
            require_projective_tree(self.names[1:], self.heads)
        state = self.derivations.oracle.start
        for number, move in enumerate(self.transitions or (), 1):
            if not state.is_legal(move):
                raise ValueError(
                    f"transition {number}, {move}, is illegal with the stack "
                    f"{self.named(state.stack)} and the buffer {self.named(state.buffer)}."
                )
            state = state.after(move)
        return self


def task_statement(given: TaskGivens, system: str, rules: Sequence[Block], end: str) -> list[Block]:
    """`end` says when a derivation stops."""
    words, rules = given.names[1:], [*naming_note(given.words), *rules]
    if given.transitions:
        return [
            say(f"Run the {system} parser on this sentence, with the transitions below."),
            Parse(words),
            say("Transitions: %s", ", ".join(given.transitions)),
            *rules,
        ]
    root = "" if given.root_on_stack else " The root word gets no arc: it is left without a head."
    return [
        say(f"Give {system} transitions that build this tree. Arcs point from head to dependent."),
        Parse(words, arcs_between(given.names, dict(enumerate(given.heads or (), 1)))),
        *rules,
        say(
            f"{end} Any sequence that builds the tree is right, and each arc that you build earns "
            f"marks.{root}"
        ),
    ]


def work_task(given: TaskGivens, ask: Ask, hints: Mapping[str, Sequence[str]]) -> None:
    (_run if given.transitions else _derive)(given, ask, hints)


def _derive(given: TaskGivens, ask: Ask, hints: Mapping[str, Sequence[str]]) -> None:
    machine, start = given.derivations, given.derivations.oracle.start
    name = "transitions"
    trace = Trace(start.moves, 2 * len(given.words), ("stack", "buffer"), machine)
    ask(
        Step(name, "The transitions, in order.", trace, 4, role="final", hints=hints[name]),
        machine.key,
        lambda: given.mistaken,
        working=lambda: [move_table(given.names, start, machine.key)],
        pictures=lambda: move_frames(given.names, start, machine.key),
    )


def _run(given: TaskGivens, ask: Ask, hints: Mapping[str, Sequence[str]]) -> None:
    words, arcs = Names(given.names, ordered=True), ArcSet(given.names, len(given.words))
    steps = (
        ("stack", "The stack at the end, from bottom to top.", words, 1),
        ("buffer", "The buffer at the end, front first.", words, 0.5),
        ("arcs", "Every arc that was built.", arcs, 2.5),
    )
    start, moves, right = given.derivations.oracle.start, given.transitions or (), given.ending()
    wrong = {mistake: given.ending(rule) for mistake, rule in given.wrong_arc_rules.items()}
    for part, (name, prompt, shape, weight) in enumerate(steps):
        ask(
            Step(name, prompt, shape, weight, role="final", hints=hints[name]),
            right[part],
            {mistake: end[part] for mistake, end in wrong.items() if end[part] != right[part]},
            working=(lambda: [move_table(given.names, start, moves)]) if part == 0 else None,
            pictures=(lambda: move_frames(given.names, start, moves)) if part == 0 else None,
        )


def task_notes(options: TaskOptions, need: Need) -> list[str]:
    counts = supply_notes(options, need)
    return counts and [*counts, "Students who draw the same sentence get the same problem."]
