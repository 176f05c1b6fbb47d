"""Two strings and the costs of editing, as an instructor gives them or as they are drawn."""

import unicodedata
from dataclasses import replace
from random import Random
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from exercises.authoring import Conventions, Difficulty
from exercises.text.edit_distance.table import KEEP, SWAP, Editor

MOST_ITEMS = 10

Cost = Annotated[int, Field(ge=1, le=20)]
Unit = Literal["letters", "words"]
Side = Literal["source", "target"]


def _one_line(text: str) -> str:
    text = " ".join(unicodedata.normalize("NFC", text).split())
    if not text.isprintable():
        raise ValueError("must be visible text.")
    return text


Line = Annotated[str, Field(max_length=200), AfterValidator(_one_line)]


class Givens(Conventions):
    # The costs are not called `insert`, `delete` and `substitute` on purpose. The instructor's kind
    # in examples/edit-distance uses those names, and an exam built with a copy of it must be
    # refused here, not marked by these steps.
    source: Line
    target: Line
    insertion_cost: Cost = 1
    deletion_cost: Cost = 1
    substitution_cost: Cost
    transposition: bool = False
    unit: Unit = "letters"
    rows: Side = "source"

    def items(self, text: str) -> tuple[str, ...]:
        return tuple(text.split() if self.unit == "words" else text.replace(" ", "␣"))

    @property
    def editor(self) -> Editor:
        """With the target down the side, a step down inserts and a step across deletes."""
        texts, gaps = [self.source, self.target], [self.insertion_cost, self.deletion_cost]
        order = 1 if self.rows == "source" else -1
        (down, across), (right, below) = map(self.items, texts[::order]), gaps[::order]
        return Editor(
            down, across, right, below, self.substitution_cost, 1 if self.transposition else None
        )

    @model_validator(mode="after")
    def _fits_a_page(self) -> Self:
        if not all(0 < len(self.items(text)) <= MOST_ITEMS for text in (self.source, self.target)):
            raise ValueError(f"`source` and `target` must each have 1 to {MOST_ITEMS} {self.unit}.")
        return self


class Options(Conventions):
    substitution_cost: Cost | None = Field(
        None,
        description="The cost of a substitution. If you set none of the three costs, they are "
        "drawn for each problem; if you set any, the others are 1",
    )
    insertion_cost: Cost | None = Field(
        None, description="The cost of an insertion; see substitution_cost for its default"
    )
    deletion_cost: Cost | None = Field(
        None, description="The cost of a deletion; see substitution_cost for its default"
    )
    transposition: bool = Field(
        False, description="Swapping two neighbours is an edit too, and costs 1"
    )
    unit: Unit = Field(
        "letters", description="Edit a word letter by letter, or a sentence word by word"
    )
    rows: Side = Field("source", description="Which string runs down the side of the table")


WORDS = {
    3: "art ear era eat tea sea set net ten tan ant rat tar are ore toe one son ton not rot oat "
    "ale let lie tie sit its air ran red den end pet pen pat tap sat car arc",
    4: "rate tear seat east star rest nest sent note tone rose sore tale late real lane lean near "
    "earn rain line tile site tire rise iron into sort salt last care race cart read dare pear "
    "part trap step pest nose lose sale neat rent",
    5: "stare rates least steal stone notes store train later alert learn aisle raise arise trace "
    "crate react cause parse spare paste tense enter trees reset rinse siren liner trail trial "
    "snore onset score coast actor trade dream plant plane leant",
    6: "listen silent tinsel retain strain trains master stream rental antler senior reason "
    "orient resist sister insert nearer eraser create secret carpet parent planet pastel "
    "select centre castle rescue detail tailor",
}
SENTENCES = [
    "the/a/this old/young/tall dog/cat/fox ran/came/went back/straight home/inside",
    "we/they/you often/never/also read/write/buy very/rather long/short books/letters",
    "she/he/Kim saw/found/drew the/a/one big/small red/blue boat/house",
]
# The source's length. The target is one longer.
LENGTHS = {"easy": 3, "medium": 4, "hard": 5}


def _strings(random: Random, length: int, options: Options) -> tuple[str, str]:
    if options.unit == "words":
        slots = [slot.split("/") for slot in random.choice(SENTENCES).split()]
        slots = slots[:3] + slots[len(slots) - (length - 2) :]
        target = [random.choice(slot) for slot in slots]
        source = [random.choice([word, *slot]) for word, slot in zip(target, slots, strict=True)]
    elif options.transposition:
        target = list(random.choice(WORDS[length + 1].split()))
        source = list(target)
        source[random.randrange(length + 1)] = random.choice("aeiorst")
    else:
        return random.choice(WORDS[length].split()), random.choice(WORDS[length + 1].split())
    # The source is the target as it might be misheard or mistyped.
    del source[random.randrange(length)]
    if options.transposition:
        at = random.randrange(length - 1)
        source[at : at + 2] = source[at + 1], source[at]
    gap = " " * (options.unit == "words")
    return gap.join(source), gap.join(target)


def _costs(random: Random, options: Options) -> dict[str, int]:
    names = ("insertion_cost", "deletion_cost", "substitution_cost")
    if any(getattr(options, name) for name in names):
        return {name: getattr(options, name) or 1 for name in names}
    # Each student gets different costs, so that a neighbour's table is of no use.
    insert, delete = random.sample(range(1, 6), 2)
    return dict(zip(names, (insert, delete, random.randint(2, insert + delete)), strict=True))


def draw_strings(random: Random, difficulty: Difficulty, options: Options) -> Givens | None:
    """Two strings whose best alignment is cheaper than comparing them position by position."""
    source, target = _strings(random, LENGTHS[difficulty], options)
    given = Givens.drawn(options, source=source, target=target, **_costs(random, options))
    editor = given.editor
    if len(set(editor.down) & set(editor.across)) < 2:
        return None
    table = editor.table()
    moves, distance = [move.name for move in editor.way_back(table)], table[-1][-1]
    unlike = sum(one != other for one, other in zip(editor.down, editor.across, strict=False))
    by_place = unlike * given.substitution_cost + given.insertion_cost
    needs_swap = SWAP in moves and replace(editor, swap=None).table()[-1][-1] > distance
    is_worthwhile = KEEP in moves and given.insertion_cost < distance < by_place
    return given if is_worthwhile and needs_swap == given.transposition else None
