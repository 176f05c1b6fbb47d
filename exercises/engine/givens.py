"""The bases and field types from which kinds declare their givens and options."""

import unicodedata
from functools import lru_cache
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    SerializerFunctionWrapHandler,
    model_serializer,
    model_validator,
)

from exercises.engine.arcs import Arc
from exercises.engine.cached import cached_property
from exercises.engine.rounding import plain
from exercises.engine.sizes import require_sizes
from exercises.errors import quoted, suggestion

USUAL_DECIMALS = 2


class Record(BaseModel):
    """Frozen, strict about unknown fields, and dumped without the fields that it lacks."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        defer_build=True,
        arbitrary_types_allowed=True,
        ignored_types=(cached_property,),
    )

    @model_serializer(mode="wrap")
    def _without_absent_fields(self, dump: SerializerFunctionWrapHandler) -> Any:
        return {name: value for name, value in dump(self).items() if value is not None}

    def __getstate__(self) -> dict[Any, Any]:
        """Without cached properties, which may hold expressions that cannot be pickled."""
        fields = {name: vars(self)[name] for name in type(self).model_fields}
        return super().__getstate__() | {"__dict__": fields}


def _as_list(value: object) -> object:
    return value if isinstance(value, list | tuple) else [value]


# For a field that holds a list, so that a single item needs no brackets.
ONE_OR_MORE = BeforeValidator(_as_list)


def _split_names(names: object) -> object:
    """A command line gives a list as one text, as in "scores,output"."""
    return names.replace(",", " ").split() if isinstance(names, str) else names


def _paired(weights: object) -> object:
    if not isinstance(weights, str):
        return weights
    pairs = (pair.replace("=", ":").partition(":") for pair in weights.split(","))
    return {name.strip(): weight for name, _, weight in pairs}


NameList = Annotated[
    tuple[str, ...], BeforeValidator(_split_names), Field(min_length=1, max_length=99)
]
StepWeights = Annotated[
    dict[str, Annotated[float, Field(ge=0, le=1000, allow_inf_nan=False)]], BeforeValidator(_paired)
]


class Conventions(Record):
    """What changes the right answer. A kind's options and its givens both inherit these."""

    decimals: int = Field(USUAL_DECIMALS, ge=2, le=6, description="Decimal places asked for")
    ask: NameList | None = Field(
        None, description="Ask only these steps, and print the earlier ones as given"
    )
    step_weights: StepWeights | None = Field(
        None, description="Your own weights for steps, by which they share the points"
    )

    @model_validator(mode="after")
    def _sizes_agree(self) -> Self:
        require_sizes(self)
        return self

    @classmethod
    def drawn(cls, options: "Conventions", /, **fields: Any) -> Self:
        """Givens made of `fields`, and of whichever options the givens have too."""
        known = cls.model_fields
        shared = {name: value for name, value in chosen(options).items() if name in known}
        return cls(**shared | fields)


def chosen(options: Conventions) -> dict[str, Any]:
    """The options' values. An unset `decimals` is left out, so the givens' own default holds."""
    values = dict(vars(options))
    if options.decimals == USUAL_DECIMALS and "decimals" not in options.model_fields_set:
        del values["decimals"]
    return values


@lru_cache(maxsize=4096)
def _printable(word: str) -> str:
    word = unicodedata.normalize("NFC", word.strip())
    if not word or any(unicodedata.category(letter) in ("Cc", "Cs") for letter in word):
        raise ValueError("a word must be one line of visible text.")
    return word


def _not_a_switch(number: object) -> object:
    if isinstance(number, bool):
        raise ValueError("must be a number, not true or false.")
    return number


def _rectangular(rows: tuple[tuple[float, ...], ...]) -> tuple[tuple[float, ...], ...]:
    for index, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise ValueError(
                f"the matrix is ragged: row 1 has {len(rows[0])} numbers "
                f"and row {index} has {len(row)}."
            )
    return rows


Word = Annotated[str, Field(max_length=40), AfterValidator(_printable)]
Real = Annotated[
    float,
    Field(allow_inf_nan=False, ge=-1e6, le=1e6),
    BeforeValidator(_not_a_switch),
    PlainSerializer(plain, return_type=Any),
]
Row = Annotated[tuple[Real, ...], Field(min_length=1, max_length=64)]
Rows = Annotated[tuple[Row, ...], Field(min_length=1, max_length=64), AfterValidator(_rectangular)]


def _as_words(sentence: object) -> object:
    return sentence.split() if isinstance(sentence, str) else sentence


# A list of words, or a sentence with spaces between them.
Words = Annotated[tuple[Word, ...], Field(min_length=1, max_length=64), BeforeValidator(_as_words)]


def given_arc(text: str, names: tuple[str, ...]) -> Arc:
    """An arc that an instructor wrote. `names` starts with the root."""
    ends = [
        end.strip() for end in unicodedata.normalize("NFC", text).replace("→", "->").split("->")
    ]
    if len(ends) != 2:
        raise ValueError(f"{quoted(text)} is not an arc. Write it as 'head->dependent'.")
    for end in ends:
        if end not in names:
            raise ValueError(
                f"the arc {quoted(text)} names {quoted(end)}, which is not one of the words. "
                + suggestion(end, names)
            )
    arc = Arc(*ends)
    if arc.dependent in (arc.head, names[0]):
        raise ValueError(f"the arc {quoted(text)} is impossible: it enters ROOT or its own head.")
    return arc
