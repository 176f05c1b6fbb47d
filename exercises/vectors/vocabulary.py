"""Words to draw problems from, and tables of numbers for words."""

from collections.abc import Iterable, Mapping, Sequence
from random import Random
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator, Field

from exercises.authoring import Row, Table, Token, Words, printed
from exercises.errors import quoted
from exercises.numbering import numbered


class Theme(NamedTuple):
    words: list[str]
    contexts: list[str]


THEMES = [
    Theme(words.split(), contexts.split())
    for words, contexts in (
        ("tea coffee juice soup milk cocoa", "hot cup sweet drink fresh pour cold bowl warm sip"),
        ("cat dog horse rabbit goat fox", "pet farm wild run feed fur small tail tame field"),
        ("bus train ferry taxi tram plane", "ticket late fast driver stop seat fare city ride map"),
        ("piano violin drum flute harp cello", "play loud tune solo band old wood soft case note"),
        ("river lake sea pond canal stream", "deep boat swim fish bank calm wide blue cross shore"),
        (
            "novel poem letter diary essay song",
            "write read long page love short ink draft sad line",
        ),
    )
]


def _all_differ(words: Any) -> Any:
    """A student's typing cannot be trusted to tell capitals from small letters."""
    folded = [word.casefold() for word in words]
    for word in words:
        if folded.count(word.casefold()) > 1:
            raise ValueError(f"{quoted(word)} is listed twice.")
    return words


def _can_be_written(words: Any) -> Any:
    for word in words:
        if any(letter.isspace() or letter in ",;:'\"[]()" for letter in word):
            raise ValueError(
                f"students could not write {quoted(word)} in a list of words. "
                "Leave out its spaces and punctuation, or use _ for them."
            )
    return words


def _of_one_size(vectors: dict[str, Row]) -> dict[str, Row]:
    (first, model), *others = vectors.items()
    for word, vector in others:
        if len(vector) != len(model):
            raise ValueError(
                f"{quoted(first)} has {len(model)} entries, but {quoted(word)} has {len(vector)}."
            )
    return vectors


ALL_DIFFER = AfterValidator(_all_differ)
CAN_BE_WRITTEN = AfterValidator(_can_be_written)
DistinctWords = Annotated[Words, ALL_DIFFER]
Vectors = Annotated[
    dict[Token, Row],
    Field(min_length=2, max_length=12),
    ALL_DIFFER,
    CAN_BE_WRITTEN,
    AfterValidator(_of_one_size),
]


def require_directions(vectors: Mapping[str, Row]) -> None:
    for word, vector in vectors.items():
        if max(map(abs, vector)) < 1e-6:
            raise ValueError(f"the vector of {quoted(word)} is all zeros, so it has no cosine.")


def require_listed(words: Iterable[str], listed: Iterable[str], field: str) -> None:
    for word in words:
        if word not in listed:
            raise ValueError(f"{quoted(word)} is not in `{field}`.")


def table_of(rows: Mapping[str, Sequence[float]], columns: Sequence[str] = ()) -> Table:
    """A row of numbers for each word. The columns are numbered unless `columns` names them."""
    lines = [[word, *map(printed, row)] for word, row in rows.items()]
    return Table(["", *(columns or numbered(len(lines[0]) - 1))], lines)


def drawn_vectors(
    random: Random, words: Sequence[str], size: int, entries: Sequence[float]
) -> dict[str, list[float]]:
    """No vector repeats an entry, so none is all zeros."""
    return {word: random.sample(entries, size) for word in words}
