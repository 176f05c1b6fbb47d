"""The single misreadings that could turn a right value into the one that we read."""

from collections.abc import Iterator
from contextlib import suppress
from difflib import SequenceMatcher
from functools import lru_cache
from string import digits
from typing import Any

from exercises.engine.shapes import Shape
from exercises.engine.step import near, show_cell
from grader.reading.numbers import LONGEST, read_number
from grader.reading.outcome import UnreadableError

# What was written, and what it was read as. ("1", "7") is a 1 read as 7, and ("-", "") is a minus
# sign that was missed.
Confusion = tuple[str, str]
Confusions = frozenset[Confusion]


def differences(shape: Shape, read: Any, right: Any, text: str, within: float) -> list[Confusions]:
    """For each box in which `read` differs from `right`, the misreadings that would explain it.

    With 17 for 11, that is one box with {("1", "7")}. A box's set is empty if no single misreading
    explains it. `text` is a number as we read it, and `within` allows for the student's rounding.
    """
    if isinstance(read, float) and isinstance(right, float):
        return [_of_number(text or show_cell(read), right, within)]
    if "tick" in shape.form.holds:
        ticked, due = (set(each) if shape.scoring == "ticks" else {each} for each in (read, right))
        return [_only("", "tick")] * len(ticked - due) + [_only("tick", "")] * len(due - ticked)
    if shape.form.has_vectors and right is not None:
        pairs = zip(read, right, strict=True)
        return [_of_number(show_cell(a), b, 0) for a, b in pairs if not near(a, b, 0)]
    if isinstance(read, tuple) and isinstance(right, tuple):
        return [_of_list(read, right)]
    return [_only(str(right), str(read))]


def _only(written: str, read: str) -> Confusions:
    return frozenset([(written, read)])


def _of_number(text: str, right: float, within: float) -> Confusions:
    return frozenset(
        how for how, number in _one_misreading_from(text) if near(number, right, within)
    )


@lru_cache(maxsize=512)
def _one_misreading_from(text: str) -> list[tuple[Confusion, float | None]]:
    found = []
    for confusion, written in _edits(text[:LONGEST]):
        with suppress(UnreadableError):
            found.append((confusion, read_number(written)))
    return found


def _edits(text: str) -> Iterator[tuple[Confusion, str]]:
    """Each text that is one changed, missed or extra character away, with that misreading."""
    for at in range(len(text) + 1):
        before, read, after = text[:at], text[at : at + 1], text[at + 1 :]
        # A slash passes for a 1, a power loses its minus sign, and 10^3 is read as 103.
        for written in digits + "./-^":
            yield (written, ""), before + written + read + after
            if read and written != read:
                yield (written, read), before + written + after
        if read:
            yield ("", read), before + after


def _of_list(read: tuple[Any, ...], right: tuple[Any, ...]) -> Confusions:
    """A list is explained by one item misread, missed or added, or by one change throughout.

    An example of the second is a ## that is missed before every word piece.
    """
    ours, theirs = ([show_cell(item) for item in each] for each in (right, read))
    if len(by_letter := set(_changes(" ".join(ours), " ".join(theirs)))) == 1:
        return frozenset(by_letter)
    by_item = list(_changes(ours, theirs))
    is_one_item = len(by_item) == 1 and all(len(part) < 2 for part in by_item[0])
    return _only(" ".join(ours), " ".join(theirs)) if is_one_item else frozenset()


def _changes(written: Any, read: Any) -> Iterator[tuple[Any, Any]]:
    for tag, a, b, c, d in SequenceMatcher(None, written, read, autojunk=False).get_opcodes():
        if tag != "equal":
            yield written[a:b], read[c:d]
