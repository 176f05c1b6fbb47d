"""Blocks as Rich renderables. Users' text is never read as markup."""

from collections.abc import Iterable, Iterator

from rich import box
from rich.columns import Columns
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table as RichTable
from rich.text import Text as RichText

from exercises.engine.arcs import ROOT
from exercises.engine.blocks import (
    Beside,
    Block,
    Code,
    Formula,
    Graph,
    Image,
    Items,
    Lines,
    Matrix,
    Parse,
    Quote,
    Span,
    Styled,
    Table,
    Text,
    TextTable,
    Tree,
)
from exercises.engine.plain_text import plain_blocks, plain_text
from exercises.engine.problem import Problem, form, kind_of, rounding_rule, statement
from exercises.engine.rounding import printed
from exercises.engine.step import Step
from grader.reading.typed_text import blank_lines
from templates.terminal.arcs import FittedParse
from templates.terminal.line_breaks import Wrapped
from templates.terminal.tables import FittedMatrix, FittedTable

STYLES = {"emphasis": "italic", "strong": "bold", "code": "cyan"}


def drawn(block: Block) -> RenderableType:
    match block:
        case Lines(lines):
            return indented(Group(*(Wrapped(plain_text(line)) for line in lines)))
        case Table():
            return indented(FittedTable(block))
        case Matrix():
            return indented(FittedMatrix(block))
        case Parse():
            return indented(FittedParse(block))
        case Tree():
            return indented(Wrapped(str(block)))
        case Graph(scores=scores):
            arcs = (f"{'*' * (a in block.stressed)}{a.shown} {printed(scores[a])}" for a in scores)
            return indented(Wrapped(",  ".join(arcs)))
        case Beside(blocks):
            has_table = any(isinstance(each, Table) for each in blocks)
            if has_table:
                blocks = [kept for each in blocks for kept in _beside_its_table(each)]
            return Columns(map(drawn, blocks), padding=(1, 4 if has_table else 1))
        case Formula():
            return indented(Wrapped(plain_text(block)))
        case Items():
            return _listed(block)
        case Quote(blocks):
            return Padding(Group(*map(drawn, blocks)), (0, 0, 0, 4), expand=False)
        case Code(text):
            return indented(RichText(text, overflow="fold"))
        case TextTable():
            return indented(_text_table(block))
        case Image():
            return indented(RichText(plain_blocks([block]), "dim"))
        case Text():
            return styled(block.spans)


def styled(spans: Iterable[Span]) -> RichText:
    return RichText.assemble(
        *(
            RichText.assemble(styled(span.spans), style=STYLES[span.style])
            if isinstance(span, Styled)
            else plain_text(Text((span,)))
            for span in spans
        )
    )


def _listed(items: Items) -> RenderableType:
    grid = RichTable.grid(padding=(0, 1))
    grid.add_column(justify="right", no_wrap=True)
    grid.add_column(overflow="fold")
    for marker, blocks in zip(items.markers, items.items, strict=True):
        grid.add_row(RichText(marker), Group(*map(drawn, blocks)))
    return indented(grid)


def _text_table(table: TextTable) -> RenderableType:
    grid = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for title, side in zip(table.rows[0], table.alignments, strict=True):
        grid.add_column(styled(title.spans), justify=side, overflow="fold")
    for row in table.rows[1:]:
        grid.add_row(*(styled(cell.spans) for cell in row))
    return grid


def _beside_its_table(block: Block) -> list[Block]:
    """The table has a graph's scores, so draw only its stressed arcs, over the words."""
    if not isinstance(block, Graph):
        return [block]
    words = [node for node in block.nodes if node != ROOT]
    return [Parse(words, block.stressed)] if block.stressed else []


def indented(content: RenderableType) -> RenderableType:
    return Padding(content, (0, 0, 0, 2), expand=False)


def _title(step: Step, label: str = "") -> RichText:
    lead = label or f"{step.name}:"
    return RichText.assemble((f"{lead} ", "bold"), styled(step.prompt.spans))


def step_view(step: Step, label: str = "") -> RenderableType:
    """Its prompt and any options, led by a `label` such as "2(b)", or else by its name."""
    if not step.shape.options_spelt_out:
        return _title(step, label)
    # Imported late, here and below: it brings the layout of a page, and a drill must start fast.
    from templates.print.views import option_blocks

    return Group(_title(step, label), *map(drawn, option_blocks(step)))


def _box_labels(step: Step) -> Iterator[RenderableType]:
    """The labels that a sheet prints beside and above the boxes, if they say more than 1, 2, 3."""
    rows = [label.removesuffix(":") for label in blank_lines(step.shape)]
    columns = step.shape.form.header if step.shape.is_matrix else ()
    leads = ("rows:", "columns:") if rows and columns else ("for", "for")
    for lead, labels in zip(leads, (rows, columns), strict=True):
        if not all(map(str.isdigit, labels)) and (columns or len(labels) > 1):
            yield indented(RichText(f"{lead} {', '.join(labels)}", "dim"))


def working_view(blocks: Iterable[Block]) -> RenderableType:
    return Group(*(indented(drawn(b)) if isinstance(b, Text) else drawn(b) for b in blocks))


def answer_view(block: Block) -> RenderableType:
    answer = drawn(block)
    if isinstance(answer, RichText):
        return indented(RichText.assemble(("Answer: ", "bold"), answer))
    return Group(indented(RichText("Answer:", "bold")), answer)


def problem_view(problem: Problem, solved: bool) -> Iterator[RenderableType]:
    yield RichText(kind_of(problem).title, "bold underline")
    yield from map(drawn, statement(problem))
    if rule := rounding_rule(problem):
        yield RichText(rule)
    if not solved:
        steps = form(problem)
        yield Group(*(part for step in steps for part in (step_view(step), *_box_labels(step))))
        return
    from templates.print.views import worked_steps

    for each in worked_steps(problem):
        yield Group(_title(each.step), working_view(each.working), answer_view(each.answer))
