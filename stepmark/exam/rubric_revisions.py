"""How an edit to the exam file bears on its rubrics. Ticks name an item by its place there."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from pathlib import Path

from exercises.engine.rubric import RubricItem
from exercises.errors import quoted
from stepmark.exam.definition import Definition, Question
from stepmark.exam.rubrics import filed_rubrics, filed_shares

Filed = Sequence[RubricItem]

# How alike two texts must be, from 0 to 1, to count as one item.
SAME_ITEM = 0.6


def _rubrics(question: Question) -> dict[str, Filed]:
    """Empty for a kind in Python, since any change to its code needs a regrade anyway."""
    is_in_toml = question.own_kind and not question.own_kind.is_python
    return filed_rubrics(question.drawn("", Path())) if question.is_open or is_in_toml else {}


def _revisions(old: Definition, new: Definition) -> Iterator[tuple[str, Filed, Filed]]:
    """A question's id, with one of its rubrics before and after."""
    before = {question.id: question for question in old.questions}
    for question in new.questions:
        was = before[question.id]
        if (was.givens, was.own_kind) != (question.givens, question.own_kind):
            now = _rubrics(question)
            for step, filed in _rubrics(was).items():
                if filed and step in now:
                    yield question.id, filed, now[step]


def changed_rubric_points(old: Definition, new: Definition) -> Iterator[str]:
    for name, before, after in _revisions(old, new):
        if filed_shares(before) != filed_shares(after)[: len(before)]:
            yield f"the points of the rubric of question {name} changed"


def moved_rubric_items(old: Definition, new: Definition) -> Iterator[str]:
    """Finds items that have moved: those that now read more like another of the old items."""
    for name, before, after in _revisions(old, new):
        if len(after) < len(before):
            yield f"the rubric of {name} has lost an item, or all of its points"
            continue
        for place, item in enumerate(after):
            likeness = [SequenceMatcher(None, each.text, item.text).ratio() for each in before]
            source = likeness.index(max(likeness))
            has_left = after[source].text != before[source].text
            is_own = place < len(before) and likeness[place] == likeness[source]
            if has_left and not is_own and likeness[source] >= SAME_ITEM:
                yield f"the item {quoted(item.text)} has moved in the rubric of {name}"
