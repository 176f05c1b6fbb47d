"""Judging a derivation: which move lost which arc, and what belief lay behind it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import ClassVar

from exercises.authoring import Block, Frame, Lines, Mistake, Parse, Run, say
from exercises.parsing.sentence_givens import arcs_between
from exercises.parsing.transition_pictures import move_frames, pile
from exercises.parsing.transitions import (
    LEFT_ARC,
    PREFERENCE,
    REDUCE,
    RIGHT_ARC,
    Configuration,
    Oracle,
)


def swapped(moves: Sequence[str]) -> list[str]:
    return [{LEFT_ARC: RIGHT_ARC, RIGHT_ARC: LEFT_ARC}.get(move, move) for move in moves]


@lru_cache(maxsize=1024)
def _key(oracle: Oracle) -> tuple[str, ...]:
    """A class's sentences have few different trees."""
    return tuple(oracle.derivation())


@dataclass(frozen=True)
class Derivations(ABC):
    """The machine behind a `transitions` step. `names` starts with ROOT.

    Each kind's subclass knows what its students believe.
    """

    # The belief that LA and RA each do what the other does.
    swaps: ClassVar[Mistake]

    oracle: Oracle
    names: tuple[str, ...]

    @abstractmethod
    def belief(self, state: Configuration, move: str) -> Mistake | None:
        """What would lead to this move, given that it is illegal or loses an arc."""

    @abstractmethod
    def rival_system(self, moves: Sequence[str]) -> Mistake | None:
        """Another belief under which the whole list of moves would be right."""

    @abstractmethod
    def mistaken(self) -> dict[Mistake, list[str]]:
        """What a student with each belief writes: the key, if this tree gives it no chance."""

    @cached_property
    def key(self) -> list[str]:
        return list(_key(self.oracle))

    @property
    def parts(self) -> int:
        return len(self.oracle.gold)

    def key_without(self, left_out: str) -> list[str]:
        return [move for move in self.key if move != left_out]

    def _after(self, moves: Sequence[str]) -> Configuration:
        state = self.oracle.start
        for move in moves:
            state = state.after(move) if state.is_possible(move) else state
        return state

    def scene(self, moves: Sequence[str]) -> list[Block]:
        state = self._after(moves)
        stack, buffer = pile(self.names, state.stack), pile(self.names, state.buffer)
        piles = Lines([say("stack:  %s", stack), say("buffer: %s", buffer)])
        arcs = arcs_between(self.names, state.heads)
        return [Parse(self.names[1:], arcs), piles] if arcs else [piles]

    def frame(self, moves: Sequence[str]) -> Frame:
        return move_frames(self.names, self.oracle.start, moves)[-1]

    def trying(self, moves: Sequence[str], move: str) -> Run:
        state, words = self._after(moves), len(self.oracle.gold)
        lost = self.oracle.losses(state, move) if state.is_possible(move) else []
        if state.is_legal(move) and not lost:
            return Run(1)
        fault = self._fault(len(moves) + 1, state, move, lost if state.is_legal(move) else [])
        return Run(1 - max(len(lost), 1) / words, (fault,), self.belief(state, move))

    def costs(self, moves: Sequence[str]) -> dict[str, int]:
        state = self._after(moves)
        legal = filter(state.is_legal, () if state.is_finished else PREFERENCE)
        return {move: len(self.oracle.losses(state, move)) for move in legal}

    def is_right(self, moves: Sequence[str]) -> bool:
        state = self.oracle.start
        for move in moves:
            if not state.is_legal(move):
                return False
            state = state.after(move)
        return len(self.oracle.attached_rightly(state)) == len(self.oracle.gold)

    def run(self, moves: Sequence[str]) -> Run:
        """Scores the moves twice, with illegal ones carried out and skipped. The better counts."""
        if self.is_right(moves):
            return Run(1.0)
        run, has_illegal = self._run(moves, carry_out_illegal=True)
        if has_illegal:
            skipping, _ = self._run(moves, carry_out_illegal=False)
            if skipping.share > run.share:
                run = replace(skipping, mistake=run.mistake or skipping.mistake)
        rival = self.swaps if self.is_right(swapped(moves)) else self.rival_system(moves)
        return replace(run, mistake=rival or run.mistake)

    def _run(self, moves: Sequence[str], carry_out_illegal: bool) -> tuple[Run, bool]:
        """The result of the moves, and whether any of them was illegal."""
        state, faults, beliefs, illegal = self.oracle.start, [], set(), 0
        for number, move in enumerate(moves, 1):
            legal = state.is_legal(move)
            happens = legal or (carry_out_illegal and state.is_possible(move))
            lost = self.oracle.losses(state, move) if happens else []
            if lost or not legal:
                faults.append(self._fault(number, state, move, lost))
                beliefs.add(self.belief(state, move))
                illegal += not legal
            state = state.after(move) if happens else state
        built, length = self.oracle.attached_rightly(state), len(self.oracle.gold)
        if unbuilt := sorted(self.oracle.within_reach(state) - built):
            faults.append(f"The moves stop before they build {self._arcs(unbuilt)}.")
        # An illegal move costs an arc even if it loses none.
        share = max(0, min(len(built), length - illegal)) / length
        # A belief must explain every fault. Arcs that point the right way speak against `swaps`.
        is_borne_out = len(beliefs) == 1 and self.swaps not in beliefs
        return Run(share, tuple(faults), beliefs.pop() if is_borne_out else None), illegal > 0

    def _fault(self, number: int, state: Configuration, move: str, lost: Sequence[int]) -> str:
        causes = [] if state.is_legal(move) else [f"is illegal ({self._objection(state, move)})"]
        causes += [f"loses {self._arcs(lost)}"] if lost else []
        return f"Move {number}, {move} {self._where(state)}, {' and '.join(causes)}."

    def _arcs(self, words: Sequence[int]) -> str:
        gold = self.oracle.gold
        return ", ".join(f"{self.names[gold[word - 1]]}->{self.names[word]}" for word in words)

    def _where(self, state: Configuration) -> str:
        top = f"“{self.names[state.stack[-1]]}” on top" if state.stack else "an empty stack"
        front = f"“{self.names[state.buffer[0]]}” next" if state.buffer else "an empty buffer"
        return f"with {top} and {front}"

    def _objection(self, state: Configuration, move: str) -> str:
        if state.is_possible(move):
            top = f"“{self.names[state.stack[-1]]}”"
            return f"{top} has no head yet" if move == REDUCE else f"{top} already has a head"
        if move in (LEFT_ARC, REDUCE) and state.pair[0] == 0:
            return "ROOT stays on the stack"
        return "there is no word for it to act on"

    def straying(self, mistake: Mistake, move: str) -> list[str]:
        """The moves of a student with this `mistake`.

        They follow the key until `move` first shows the mistake, make it, and then finish as well
        as they can.
        """
        state = self.oracle.start
        for done, sound in enumerate(self.key):
            if self.belief(state, move) == mistake and self.oracle.losses(state, move):
                return [*self.key[:done], move, *self.oracle.derivation(state.after(move))]
            state = state.after(sound)
        return self.key


@lru_cache(maxsize=1024)
def mistaken_moves(machine: type[Derivations], oracle: Oracle) -> Mapping[Mistake, list[str]]:
    """What each belief gives, where that is not the key. It depends on the tree, not the words."""
    wordless = machine(oracle, ())
    return {each: moves for each, moves in wordless.mistaken().items() if moves != wordless.key}
