"""A table of word embeddings, as givens and as a question prints it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated

from pydantic import AfterValidator, Field

from exercises.authoring import Row, Table, Token, printed
from exercises.engine.maths import symbol
from exercises.errors import counted, quoted, suggestion
from exercises.numbering import numbered

Lookup = Mapping[str, Sequence[float]]


def _of_one_width(table: dict[str, Row]) -> dict[str, Row]:
    first, width = next((word, len(row)) for word, row in table.items())
    for word, row in table.items():
        if len(row) != width:
            raise ValueError(
                f"every embedding must be as long as the others, but {quoted(word)} has "
                f"{counted(len(row), 'number')} and {quoted(first)} has {width}."
            )
    return table


Embeddings = Annotated[
    dict[Token, Row], Field(min_length=1, max_length=32), AfterValidator(_of_one_width)
]


def check_known(words: Iterable[str], table: Lookup) -> None:
    for word in words:
        if word not in table:
            raise ValueError(f"the word {quoted(word)} has no embedding. {suggestion(word, table)}")


def lookup_table(heading: str, table: Lookup) -> Table:
    places = symbol("", list(table.values())).places
    shown = int(places) if places <= 6 else None
    rows = [[word, *(printed(each, shown) for each in row)] for word, row in table.items()]
    return Table([heading, *numbered(len(rows[0]) - 1)], rows)
