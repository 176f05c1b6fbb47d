"""A written step's rubric as it stands: the exam file's items, with what staff have done to them.

A mark by rubric records which items were ticked. Its score is worked out whenever it is needed, so
a change to an item reaches everyone who has it.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from exercises.engine import open_question
from exercises.engine.markup import as_text
from exercises.engine.plain_text import plain_text
from exercises.engine.problem import Problem, key_steps
from exercises.engine.rounding import printed, rounded
from exercises.engine.rubric import RubricItem, rubric_points
from exercises.engine.shapes import Writing
from stepmark.store.records import Decision


@dataclass(frozen=True)
class Edit:
    """Adds an item, or changes one. None leaves the text or the points as they were.

    `share` is a share of the step's marks, so that it scales with the question's points.
    `filed_share` is the item's share in the exam file when the edit was made. If the file has
    changed that since, the file wins.
    """

    item: str
    text: str | None = None
    share: float | None = None
    filed_share: float | None = None


@dataclass(frozen=True)
class Changes:
    """What staff have done to one step's rubric, oldest first."""

    edits: tuple[Edit, ...] = ()
    is_hidden: bool = False

    def to(self, items: Collection[str]) -> "Changes":
        return replace(self, edits=tuple(each for each in self.edits if each.item in items))


@dataclass(frozen=True)
class Item:
    """One from the exam file has its place there as its `id`, and has a `filed_share`."""

    id: str
    text: str
    share: float
    filed_share: float | None = None

    @property
    def is_comment(self) -> bool:
        return not self.share and not self.filed_share


@dataclass(frozen=True)
class StepRubric:
    items: Sequence[Item]
    out_of: float
    is_hidden: bool

    @property
    def has_points(self) -> bool:
        return any(item.share for item in self.items)

    def points(self, item: Item) -> float:
        return rounded(item.share * self.out_of, 2)

    def signed(self, item: Item) -> str:
        points = self.points(item)
        return f"{'+' if points > 0 else '-'}{printed(abs(points))}" if points else ""

    def score(self, ticked: Collection[str]) -> float:
        """Rounded only at the end, so that three thirds are full marks."""
        share = round(sum(item.share for item in self.items if item.id in ticked), 9)
        return rounded(min(max(share, 0), 1) * self.out_of, 2)

    def told(self, ticked: Collection[str], with_points: bool) -> str:
        """What the student reads."""
        items = [each for each in self.items if each.id in ticked]
        shown = [each for each in items if each.is_comment or not self.is_hidden]
        return " ".join(_sentence(i.text, self.signed(i) if with_points else "") for i in shown)


def _sentence(text: str, points: str) -> str:
    text = " ".join(text.split())
    if points:
        return f"{text.removesuffix('.')} ({points})."
    return text if text.endswith((".", "?", "!")) else f"{text}."


def standing_changes(decisions: Iterable[Decision]) -> dict[tuple[str, str], Changes]:
    """By question and step. Any other step has no changes."""
    standing = defaultdict[tuple[str, str], Changes](Changes)
    for details in (each.details for each in decisions if each.action == "rubric"):
        old = standing[key := (details["question"], details["step"])]
        if "edit" in details:
            standing[key] = replace(old, edits=(*old.edits, Edit(**details["edit"])))
        else:
            standing[key] = replace(old, is_hidden=details["is_hidden"])
    return standing


def filed_rubrics(problem: Problem) -> dict[str, Sequence[RubricItem]]:
    """For each written step. A rubric with no points at all is only a note to those who mark."""
    return {
        name: [_plain(each, problem) for each in shape.rubric]
        if rubric_points(shape.rubric)
        else ()
        for name, asked in key_steps(problem).items()
        if isinstance(shape := asked.step.shape, Writing)
    }


def _plain(item: RubricItem, problem: Problem) -> RubricItem:
    """An open question keeps its items as they were typed, which may be Markdown."""
    if not isinstance(problem.givens, open_question.Givens):
        return item
    text = plain_text(as_text(item.text.strip(), problem.givens.markup or "plain"))
    return item.model_copy(update={"text": text})


def filed_shares(filed: Sequence[RubricItem]) -> list[float]:
    return [(each.points or 0) / rubric_points(filed) for each in filed]


def step_rubric(filed: Sequence[RubricItem], changes: Changes, out_of: float) -> StepRubric:
    items = {
        str(place): Item(str(place), each.text.strip(), share, share)
        for place, (each, share) in enumerate(zip(filed, filed_shares(filed), strict=True), 1)
    }
    for edit in changes.edits:
        item = items.get(edit.item, Item(edit.item, "", 0))
        if edit.share is not None and edit.filed_share == item.filed_share:
            item = replace(item, share=edit.share)
        items[edit.item] = replace(item, text=edit.text or item.text)
    return StepRubric(list(items.values()), out_of, changes.is_hidden)
