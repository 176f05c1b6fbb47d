"""The kind, seed, difficulty and options that draw a problem again."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import quote

from exercises.engine.difficulty import Difficulty
from exercises.engine.fair_draw import draw
from exercises.engine.kind import AnyKind
from exercises.engine.problem import Problem
from stepmark.command_lines import command_line
from stepmark.options import read_options

SEEDS = 100_000


@dataclass(frozen=True)
class Recipe:
    """`source` is the kind's name or its Python file. `options` are as typed after -o."""

    kind: AnyKind
    source: str
    seed: int
    difficulty: Difficulty
    options: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def problem(self) -> Problem:
        options = read_options(self.kind, self.options)
        return draw(self.kind, str(self.seed), self.difficulty, options)

    @property
    def command(self) -> str:
        words = ["drill", self.source, "--seed", str(self.seed)]
        words += ["--difficulty", self.difficulty]
        for name, value in self.options.items():
            words += ["-o", f"{name}={value}"]
        return command_line(*words)

    @property
    def link(self) -> str:
        """Its page, if its options are those of one of the kind's variations."""
        path = [self.source, self.difficulty, str(self.seed)]
        return practice_link(path, variation_name(self.options))


def variation_name(options: Mapping[str, str]) -> str:
    return ",".join(f"{name}:{value}" for name, value in options.items())


def practice_link(path: Sequence[str], variation: str) -> str:
    query = f"?variation={quote(variation, ':,')}" if variation else ""
    return quote("/".join(["", "practice", *path])) + query
