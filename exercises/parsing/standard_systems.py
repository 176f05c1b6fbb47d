"""The two transition systems that are called arc-standard, and their oracle."""

from functools import cached_property
from typing import ClassVar

from exercises.parsing.transitions import (
    LEFT_ARC,
    MOVES,
    NO_WORD,
    RIGHT_ARC,
    SHIFT,
    Configuration,
    Oracle,
)


class Standard(Configuration):
    """An arc takes its dependent away for good, so there is no RE."""

    moves = MOVES[:3]

    def is_possible(self, move: str) -> bool:
        if move not in (LEFT_ARC, RIGHT_ARC):
            return move == SHIFT and bool(self.buffer)
        head, dependent = self.arc(move)
        return head != NO_WORD and dependent not in (NO_WORD, 0)


class TopTwo(Standard):
    """Jurafsky and Martin's, and Stanford's: arcs join the top two words of the stack."""

    @property
    def pair(self) -> tuple[int, int]:
        return (self.stack[-2], self.stack[-1]) if len(self.stack) > 1 else (NO_WORD, NO_WORD)

    def after(self, move: str) -> "TopTwo":
        if move == SHIFT:
            return TopTwo((*self.stack, self.buffer[0]), self.buffer[1:], self.heads)
        head, dependent = self.arc(move)
        return TopTwo((*self.stack[:-2], head), self.buffer, self.heads | {dependent: head})


class TopAndFront(Standard):
    """Eisenstein's, and NLTK's: arcs join the top of the stack and the front of the buffer."""

    @property
    def unread(self) -> tuple[int, ...]:
        return self.buffer[1:]

    def after(self, move: str) -> "TopAndFront":
        if move == SHIFT:
            return TopAndFront((*self.stack, self.buffer[0]), self.buffer[1:], self.heads)
        head, dependent = self.arc(move)
        buffer = (head, *self.buffer[1:])
        return TopAndFront(self.stack[:-1], buffer, self.heads | {dependent: head})


class TopTwoOracle(Oracle):
    """Finds a move's cost by parsing on to the end, since reachable arcs may exclude each other.

    That is exact while the whole tree can be built. After a wrong move, a cleverer recovery may
    exist. Marks never depend on it, since they count the arcs that a student builds.
    """

    system: ClassVar[type[Configuration]] = TopTwo

    @cached_property
    def dependents(self) -> dict[int, set[int]]:
        words = range(1, len(self.gold) + 1)
        return {head: {word for word in words if self.gold[word - 1] == head} for head in words}

    def best_move(self, state: Configuration) -> str:
        """A gold arc, once its dependent has all its own dependents or nothing is left to read."""
        for move in filter(state.is_legal, (LEFT_ARC, RIGHT_ARC)):
            head, word = state.arc(move)
            is_ready = self.dependents[word] <= state.heads.keys() or not state.unread
            if self.gold[word - 1] == head and is_ready:
                return move
        return SHIFT if state.unread else RIGHT_ARC

    def within_reach(self, state: Configuration) -> set[int]:
        while not state.is_finished:
            state = state.after(self.best_move(state))
        return self.attached_rightly(state)

    def losses(self, state: Configuration, move: str) -> list[int]:
        if move == self.best_move(state):
            return []
        before, after = self.within_reach(state), self.within_reach(state.after(move))
        return sorted(before - after) if len(after) < len(before) else []


class TopAndFrontOracle(TopTwoOracle):
    system = TopAndFront
