"""How a question is set on a compact sheet. Lengths are in millimetres."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from math import ceil

from exercises.engine.blocks import Beside, Block, Formula, Graph, Lines, Matrix, Parse, Table, Text
from exercises.engine.cached import cached_property
from exercises.engine.plain_text import plain_text
from templates.print.boxes import BoxTable
from templates.print.figures import PAGE_WIDTH, text_width
from templates.print.page_fit import shares_a_row
from templates.print.views import Field, Paper, Part, QuestionView

PROMPT_COLUMN = 54
LINE = 4.4
# A part whose boxes are taller than this may be cut between its steps.
TALLEST_WHOLE_PART = 70
# No less of a question's boxes than this goes over to another page.
SMALLEST_REMAINDER = 55
# Measuring is slow, so Typst does it only for what might be taller than this.
SURE_TO_FIT = 230
HEADINGS = 35


@dataclass(frozen=True)
class Band:
    """One part, or two side by side. A page may end only between bands.

    One that `continues` a part does not repeat its prompt. One that `sticks` stays with the next.
    """

    parts: Sequence[Part]
    continues: bool = False
    sticks: bool = False

    @cached_property
    def height(self) -> float:
        return max(map(_height, self.parts))

    @property
    def may_be_tall(self) -> bool:
        own = [field for part in self.parts for field in part.fields]
        words = sum(len(plain_text(field.step.prompt)) for field in own)
        return (
            self.height > SURE_TO_FIT - HEADINGS
            or words > 500
            or any(field.options for field in own)
        )


@dataclass(frozen=True)
class CompactQuestion(QuestionView):
    @cached_property
    def statement(self) -> Sequence[Block]:
        """A table, matrix or formula stands beside the figure before it, if both fit."""
        blocks: list[Block] = []
        for block in super().statement:
            if (
                blocks
                and isinstance(blocks[-1], Parse | Table | Matrix | Beside)
                and isinstance(block, Table | Matrix | Formula)
                and shares_a_row(pair := Beside([blocks[-1], block]))
            ):
                blocks[-1] = pair
            else:
                blocks.append(block)
        return blocks

    @cached_property
    def parts(self) -> list[Part]:
        return list(map(_squeezed, super().parts))

    @property
    def may_be_tall(self) -> bool:
        """Whether the statement and the first band might not fit on one page."""
        is_own = self.intro or self.picture or (self.opens and self.opens.instructions)
        most = HEADINGS + sum(map(_most_height, self.statement))
        # Too low a guess at the two together would only leave a gap, so it need not be generous.
        likely = 0.7 * most + self.bands[0].height
        return bool(is_own) or max(most, likely) > SURE_TO_FIT

    @cached_property
    def bands(self) -> list[Band]:
        found = [band for parts in self.rows_of_parts for band in _cut(Band(parts))]
        return [
            replace(band, sticks=0 < sum(b.height for b in found[at + 1 :]) < SMALLEST_REMAINDER)
            for at, band in enumerate(found)
        ]

    @staticmethod
    def fits_beside(field: Field) -> bool:
        """Whether its prompt takes less room to the left of the boxes than above them."""
        if field.options or _box_width(field) > PAGE_WIDTH - PROMPT_COLUMN:
            return False
        width = text_width(f"(a) {plain_text(field.step.prompt)} [1.5 marks]")
        return LINE * width / PROMPT_COLUMN <= _box_height(field) + LINE


def as_laid_out(paper: Paper) -> Paper:
    """A compact paper's questions become compact ones, once: they keep what they work out."""
    if not paper.is_compact:
        return paper
    return replace(paper, questions=list(map(_compacted, paper.questions)))


def _compacted(question: QuestionView) -> CompactQuestion:
    if isinstance(question, CompactQuestion):
        return question
    return CompactQuestion(*(getattr(question, each.name) for each in fields(question)))


def _most_height(block: Block) -> float:
    """On the generous side, and too much for any block whose height is hard to guess."""
    match block:
        case Text():
            lines = plain_text(block).split("\n")
            return 2 + sum(LINE * ceil(text_width(line + " ") / PAGE_WIDTH) for line in lines)
        case Formula() if "\\\\" not in block.latex:
            return 15
        case Lines(inner) | Beside(inner):
            return sum(map(_most_height, inner))
        case Matrix() | Table():
            lengths = (len("".join(map(str, row))) for row in block.rows)
            return 8 + sum(5.5 * (1 + length // 70) for length in lengths)
        case Parse() if len(block.words) < 10:
            return 12 + 5 * max(block.levels.values(), default=0)
        case Graph() if len(block.nodes) < 7:
            return 70
    return SURE_TO_FIT


class _SnugField(Field):
    @cached_property
    def tables(self) -> list[BoxTable]:
        return [table.snug() for table in super().tables]


def _squeezed(part: Part) -> Part:
    """One long word among a matrix's labels should not cost its sheet another page."""
    if part.is_narrow:
        return part
    snug = replace(part, fields=[_SnugField(field.step, field.arithmetic) for field in part.fields])
    return snug if snug.is_narrow else part


def _cut(band: Band) -> Iterator[Band]:
    if len(band.parts) > 1 or band.height <= TALLEST_WHOLE_PART:
        yield band
        return
    (part,) = band.parts
    for at, row in enumerate(part.rows_of_fields):
        yield Band([replace(part, fields=row)], continues=at > 0)


def _height(part: Part) -> float:
    return sum(max(map(_box_height, row)) for row in part.rows_of_fields)


def _box_width(field: Field) -> float:
    return max(table.width for table in field.tables)


def _box_height(field: Field) -> float:
    return sum(table.height for table in field.tables)
