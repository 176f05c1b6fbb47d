"""What to tell a student about one step."""

from typing import Any

from exercises.engine.rounding import rounded
from exercises.errors import counted
from grader.marking.judgement import Judgement

MOST_DETAILS = 4

FOLLOWS = "Right, given your own earlier values."
BUILDS_ON = "This step builds on a wrong method"
NOT_NEEDED = "Your route is valid and does not need this step."
OFF_THE_ROUTE = "Your earlier answer led you past this step, so it earns nothing."
FINAL_SUFFICES = "Your final answer is right, which earns this step too."
NOT_CARRIED = "Later steps are marked from the right values, since these are too far from them."


def describe(judgement: Judgement, decimals: int, from_own_values: bool) -> list[str]:
    step, written = judgement.asked.step, judgement.reading.cells
    sentences = [judgement.mistake.explanation] if judgement.mistake else []
    # Once the mistake is named, one cell is enough to show it.
    shown = judgement.wrong[: 1 if judgement.mistake else None]
    cells = [_wrong_cell(judgement, key, decimals, from_own_values) for key in shown]
    is_named_trace = judgement.mistake and step.shape.scoring == "moves"
    sentences += _at_most([*judgement.faults[: 1 if is_named_trace else None], *cells])
    missing = [key for key in step.shape.earning(judgement.expected) if key not in written]
    if written and missing and judgement.share < 1 and not judgement.faults:
        labels = "; ".join(map(step.shape.pointer, missing[:MOST_DETAILS]))
        sentences.append(f"Missing: {labels}{'; …' if len(missing) > MOST_DETAILS else '.'}")
    return sentences + _at_most([f"Not read: {why}." for why in judgement.reading.problems])


def on_method(change: float, is_made_here: bool) -> str:
    marks = counted(rounded(abs(change), 2), "mark")
    if change > 0:
        return f"Your instructor gives back {marks} for this mistake."
    if is_made_here:
        return f"A wrong method costs more than a slip, so it takes {marks} more from this step."
    return f"{BUILDS_ON}, which takes {marks} from it."


def _at_most(details: list[str]) -> list[str]:
    left_out = len(details) - MOST_DETAILS
    if left_out < 2:
        return details
    return [*details[:MOST_DETAILS], f"There are {counted(left_out, 'more fault')} like these."]


def _wrong_cell(judgement: Judgement, key: Any, decimals: int, from_own_values: bool) -> str:
    step = judgement.asked.step
    label = step.shape.pointer(key)
    if key not in judgement.expected:
        return f"{label[:1].upper()}{label[1:]} does not belong."
    wrote = step.print_cell(judgement.reading.cells[key], None)
    right = step.print_cell(judgement.expected[key], decimals)
    if isinstance(judgement.expected[key], str) or "words" in step.shape.form.holds:
        wrote, right = f"“{wrote}”", f"“{right}”"
    if len(step.shape.form.fields) == 1:
        label = ""
    should = "your own earlier values give" if from_own_values else "it should be"
    return f"{f'For {label} you' if label else 'You'} wrote {wrote}; {should} {right}."
