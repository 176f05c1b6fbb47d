"""A practice problem's address: its kind, difficulty, seed and variation, and no other option."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, cast

from fastapi import HTTPException

from exercises.catalogue import find_kind, kind_names
from exercises.engine.difficulty import DIFFICULTIES, Difficulty
from exercises.engine.kind import AnyKind, Variation
from exercises.engine.problem import Problem
from exercises.errors import quoted, suggestion
from stepmark.options import as_typed
from stepmark.practice.recipe import Recipe, practice_link, variation_name

# An exam's seeds are hashes of 52 characters, so no address can draw from one.
SEED = re.compile(r"[0-9]{1,9}")


@dataclass(frozen=True)
class Address:
    """`variation` is one of the kind's own, or empty. With no seed, it stands for any problem."""

    name: str
    difficulty: Difficulty = "medium"
    variation: str = ""
    seed: int | None = None

    @property
    def kind(self) -> AnyKind:
        return find_kind(self.name)

    @property
    def recipe(self) -> Recipe:
        assert self.seed is not None
        options = as_typed(variations(self.kind)[self.variation])
        return Recipe(self.kind, self.name, self.seed, self.difficulty, options)

    @property
    def problem(self) -> Problem:
        return _drawn(self)

    @property
    def title(self) -> str:
        """The variation in words. One with no title goes by its options."""
        options = variations(self.kind)[self.variation]
        if isinstance(options, Variation):
            return options.title
        return ", ".join(_in_words(*option) for option in options.items()) or "standard"

    @property
    def siblings(self) -> list["Address"]:
        """Any problem of each variation, with the standard one first."""
        return [self.another(variation=variation) for variation in variations(self.kind)]

    def another(self, **changes: Any) -> "Address":
        return replace(self, seed=None, **changes)

    def link(self, page: str = "") -> str:
        parts = [self.name, self.difficulty]
        parts += [] if self.seed is None else [str(self.seed), *filter(None, [page])]
        return practice_link(parts, self.variation)


@lru_cache(maxsize=256)
def _drawn(address: Address) -> Problem:
    return address.recipe.problem


def variations(kind: AnyKind) -> dict[str, Mapping[str, Any]]:
    """Each variation, named by its options, so that a link still works if they are reordered."""
    return {variation_name(as_typed(options)): options for options in ({}, *kind.variations)}


def _in_words(name: str, value: Any) -> str:
    name = name.replace("_", " ")
    if isinstance(value, bool):
        return name if value else f"no {name}"
    return f"{name}: {as_typed({name: value}).get(name, 'none')}"


def address_of(kind: str, difficulty: str, variation: str, seed: str | None = None) -> Address:
    _require("kind", kind, kind_names())
    _require("difficulty", difficulty, list(DIFFICULTIES))
    if variation:
        _require("variation", variation, [each for each in variations(find_kind(kind)) if each])
    if seed is not None and not SEED.fullmatch(seed):
        raise HTTPException(404, f"A problem's number has 1 to 9 digits, unlike {quoted(seed)}.")
    return Address(kind, cast(Difficulty, difficulty), variation, int(seed) if seed else None)


def _require(what: str, given: str, known: list[str]) -> None:
    if given not in known:
        way_out = suggestion(given[:80], known) if known else "Leave it out."
        raise HTTPException(404, f"There is no {what} {quoted(given)}. {way_out}")
