"""The one error that users see, and the wording that its messages share."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Givens, options or a file that cannot be used. The message says where and why."""


def printable(text: str) -> str:
    """With a space for each control character or line break."""
    if text.isprintable():
        return str(text)
    return "".join(letter if letter.isprintable() else " " for letter in text)


def quoted(value: object, longest: int = 40) -> str:
    """Users' text, made short and printable for a message."""
    text = printable(str(value)[: longest + 1])
    return f"'{text[:longest]}…'" if len(text) > longest else f"'{text}'"


def suggestion(word: str, choices: Iterable[str]) -> str:
    """The choice that `word` nearly spells, or else all of them."""
    by_spelling = {choice.casefold(): choice for choice in choices}
    word = word[:60].casefold()
    # One slip in four letters, as in "sead". A short word may also have two letters exchanged.
    near = get_close_matches(word, by_spelling, n=1, cutoff=0.75)
    near = near or [choice for choice in by_spelling if sorted(choice) == sorted(word)]
    if near:
        return f"Did you mean '{by_spelling[near[0]]}'?"
    return f"The choices are {', '.join(by_spelling.values())}."


def counted(number: float, noun: str) -> str:
    return f"{number:g} {noun}{'' if number == 1 else 's'}"
