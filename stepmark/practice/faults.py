"""Where a wrong answer is off and why, in sentences that never give the right values."""

from collections.abc import Iterable

from exercises.engine.precision import Precision
from exercises.engine.step import near
from exercises.errors import counted
from grader.marking.judgement import Judgement

MOST_LISTED = 6


def advice(judgement: Judgement, decimals: int) -> list[str]:
    """Any further remarks on a wrong answer, such as that it needs more decimals."""
    precision = judgement.asked.step.precision(decimals)
    is_close = not judgement.mistake and _is_coarse(judgement, precision)
    closer = [f"You are close. Give at least {precision}."] * is_close
    return [*judgement.faults, *closer]


def summary(judgement: Judgement) -> list[str]:
    shape, written, right = judgement.asked.step.shape, judgement.reading.cells, judgement.expected
    if shape.scoring == "ticks":
        return _extra_and_missing("choice", set(written[()]), set(right[()]))
    if list(right) == [()] and "words" in shape.form.holds:
        found = _extra_and_missing("word", set(written[()]), set(right[()]))
        return found or ["You have the right words, but not in the right order."]
    if shape.is_matrix:
        count, marked = (sum(map(shape.counts, of)) for of in (judgement.wrong, shape.form.fields))
        return [f"{count} of {marked} cells {_is(count)} off."] if count and marked > 1 else []
    if list(right) == [()]:
        return []
    strays = [key for key in judgement.wrong if key not in right and shape.scoring == "set"]
    off = [key for key in judgement.wrong if key not in strays]
    sentences = _listed("Off", map(shape.label, off))
    sentences += _listed("Should not be there", map(shape.label, strays))
    if missing := len(right.keys() - written.keys()):
        sentences.append(f"{missing} {_is(missing)} missing.")
    return sentences


def _listed(lead: str, found: Iterable[str]) -> list[str]:
    labels = list(dict.fromkeys(found))
    end = ", …" if len(labels) > MOST_LISTED else "."
    return [f"{lead}: {', '.join(labels[:MOST_LISTED])}{end}"] if labels else []


def _extra_and_missing(noun: str, written: set[str], right: set[str]) -> list[str]:
    extra, missing = len(written - right), len(right - written)
    sentences = []
    if extra:
        sentences.append(f"{counted(extra, noun)} {'does' if extra == 1 else 'do'} not belong.")
    if missing:
        sentences.append(f"{counted(missing, noun)} {_is(missing)} missing.")
    return sentences


def _is(count: int) -> str:
    return "is" if count == 1 else "are"


def _is_coarse(judgement: Judgement, asked: Precision) -> bool:
    """Whether the only fault may be that too few digits were given."""
    pairs = [(judgement.reading.cells[k], judgement.expected.get(k)) for k in judgement.wrong]
    coarser = [asked.finer(-fewer) for fewer in range(1, asked.digits)]
    return bool(judgement.asked.step.slack and pairs) and all(
        isinstance(wrote, float)
        and any(each.holds(wrote) and near(wrote, right, each.tolerance(0.5)) for each in coarser)
        for wrote, right in pairs
    )
