"""The exam file's [[section]] tables, and the rule for which questions count towards a total."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Annotated, Any, Protocol, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from exercises.errors import InputError, counted, quoted, suggestion

# What joins a question's id to the number of a further try at it, as in q1-try2.
TRY = "-try"

Count = Annotated[int, Field(ge=1, strict=True)]


class Member(Protocol):
    """What a section needs to know of a question."""

    @property
    def points(self) -> float: ...
    @property
    def bonus(self) -> bool: ...
    @property
    def dropped(self) -> bool: ...


class Section(BaseModel):
    """Each sheet has `draw` of the questions, and of those the best `choose` count."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    title: Annotated[str, Field(max_length=150)] = ""
    """Printed above the section's first question."""
    instructions: Annotated[str, Field(max_length=5000)] = ""
    """Your text, printed under the title."""
    questions: Annotated[tuple[str, ...], Field(min_length=1)]
    """The ids of its questions. They are printed together and in this order, where the first of
    them stands in the file."""
    choose: Count | None = None
    """How many of the questions count. With `choose = 2`, a student's best two do."""
    draw: Count | None = None
    """How many of the questions each student is given. With `choose` too, the best of those
    count."""

    @model_validator(mode="after")
    def _within_reach(self) -> Self:
        size = len(self.questions)
        for name, count in (("draw", self.draw), ("choose", self.choose)):
            if count and count > size:
                raise ValueError(f"{name} = {count}, but there are only {size} to {name} from.")
            size = count or size
        return self

    @property
    def counting(self) -> int | None:
        """How many of its questions count, if not simply all."""
        return self.choose or self.draw

    @property
    def further_tries(self) -> tuple[str, ...]:
        """Its other questions, if they are all further tries at its first."""
        first, others = self.questions[0], self.questions[1:]
        are_tries = self.choose == 1 and all(name.startswith(first + TRY) for name in others)
        return others if are_tries else ()

    @property
    def name(self) -> str:
        return quoted(self.title) if self.title else f"of {', '.join(self.questions)}"


def undrawn(sections: Sequence[Section], lot: Callable[[str], Any]) -> set[str]:
    """The questions that one sheet lacks. Each pool gives it those with the lowest `lot`."""
    pools = (section for section in sections if section.draw)
    return {name for pool in pools for name in sorted(pool.questions, key=lot)[pool.draw :]}


def surplus(
    sections: Sequence[Section], scores: Mapping[str, float], pending: Collection[str] = ()
) -> tuple[str, ...]:
    """The questions that do not count, since others of their section have earned as much.

    The score of a `pending` question is the most that it could earn. While it might be among the
    best, its section is undecided and leaves out nothing, so the total waits too.
    """
    left_out: list[str] = []
    for section in sections:
        marked = [name for name in section.questions if name in scores]
        marked.sort(key=lambda name: (-scores[name], name in pending))
        if section.counting and not {*marked[: section.counting]} & {*pending}:
            left_out += marked[section.counting :]
    return tuple(name for name in scores if name in left_out)


def passed_over(sections: Sequence[Section], answered: Collection[str]) -> set[str]:
    """The questions that a student did not choose.

    If they must answer two of q4, q5 and q6, and answered q4 and q6, that is q5.
    """
    made = (s for s in sections if s.choose and len({*s.questions} & {*answered}) >= s.choose)
    return {name for section in made for name in section.questions if name not in answered}


def best_total(sections: Sequence[Section], scores: Mapping[str, float]) -> float:
    left_out = surplus(sections, scores)
    return round(sum(score for name, score in scores.items() if name not in left_out), 2)


def with_exact_ids(
    sections: Sequence[Section], questions: Mapping[str, Member], place: str
) -> Iterator[Section]:
    """Refuses a section that names no question, or that would give students unequal maxima."""
    ids, taken = {name.lower(): name for name in questions}, set[str]()
    for number, section in enumerate(sections, 1):
        here, names = f"{place}, section {number}", []
        for typed in section.questions:
            if (name := ids.get(typed.strip().lower())) is None:
                hint = suggestion(typed, questions)
                raise InputError(f"{here}: there is no question {quoted(typed)}. {hint}")
            if name in taken:
                raise InputError(f"{here}: {name} is listed twice. A question has one section.")
            taken.add(name)
            names.append(name)
        if section.counting:
            _require_one_maximum(section, {name: questions[name] for name in names}, here)
        yield section.model_copy(update={"questions": tuple(names)})


def _require_one_maximum(section: Section, members: Mapping[str, Member], place: str) -> None:
    live = {name: each for name, each in members.items() if not each.dropped}
    if len({(each.points, each.bonus) for each in live.values()}) > 1:
        worth = (
            f"{name} has {counted(each.points, 'bonus point' if each.bonus else 'point')}"
            for name, each in live.items()
        )
        raise InputError(
            f"{place}: its questions stand in for one another, so they need the same points, but "
            f"{', '.join(worth)}."
        )
    dropped = [name for name in members if name not in live]
    fewest = (section.draw or len(members)) - len(dropped)
    if live and fewest < (section.counting or 0):
        lower = f"Set choose = {fewest}, or drop" if fewest > 0 else "Drop"
        raise InputError(
            f"{place}: without {', '.join(dropped)}, a student may have fewer than the "
            f"{counted(section.counting or 0, 'question')} that the maximum is made of. {lower} "
            "the whole section, or keep the question and set its marks with `stepmark override`."
        )


def gathered(order: Sequence[str], sections: Sequence[Section]) -> list[str]:
    """The order of printing. A section's questions come together, where its first one stood."""
    groups = {name: section.questions for section in sections for name in section.questions}
    return list(dict.fromkeys(each for name in order for each in groups.get(name, [name])))
