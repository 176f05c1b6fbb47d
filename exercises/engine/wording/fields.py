"""The table [question.wording] of an exam file."""

from collections.abc import Iterator
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from exercises.engine.givens import ONE_OR_MORE, Record
from exercises.engine.markup import Passage, as_text
from exercises.engine.wording.phrases import BLANK, Phrase
from exercises.errors import quoted

MOST_BLANKS = 4


def _markdown(source: str) -> str:
    as_text(source)
    return source


def _phrase(source: str) -> str:
    if not BLANK.sub("", source).strip():
        raise ValueError("a phrase needs some of the sheet's own words.")
    if len(Phrase(source).blanks) > MOST_BLANKS:
        raise ValueError(f"a phrase can have up to {MOST_BLANKS} blanks.")
    return source


def _symbol(source: str) -> str:
    if not (latex := source.strip("$ ")):
        raise ValueError("must not be empty.")
    as_text(f"${latex}$")
    return latex


Markdown = Annotated[str, Field(max_length=2000), AfterValidator(_markdown)]
Sought = Annotated[str, Field(max_length=1000), AfterValidator(_phrase)]
Symbol = Annotated[str, Field(max_length=100), AfterValidator(_symbol)]


class Wording(Record):
    """Phrases are sought in the kind's own words and symbols. What replaces them is not renamed."""

    replace: dict[Sought, Markdown] = Field(default_factory=dict, max_length=50)
    """Your phrase for each of the kind's, wherever the statement, a prompt or the key has it."""
    prompts: dict[str, Annotated[Markdown, Field(min_length=1)]] = Field(default_factory=dict)
    """Your prompt for a step, by the step's name."""
    symbols: dict[str, Symbol] = Field(default_factory=dict, max_length=50)
    """Your LaTeX for each of the kind's symbols, as in `{ d_k = "n" }`. Renaming `h` also renames
    the `h` of `h_t`."""
    hide: Annotated[tuple[Sought, ...], ONE_OR_MORE, Field(max_length=50)] = ()
    """Phrases, such as a definition, to move from the statement to the worked key. They are also
    cut from prompts."""
    hide_formulas: bool = False
    """Moves the statement's displayed formulas to the key, and cuts the formula from the end of
    each prompt."""

    @model_validator(mode="after")
    def _fills_only_its_own_blanks(self) -> Self:
        for old, new in self.replace.items():
            outside_maths = Phrase(new).blanks
            if stray := [name for name in outside_maths if name not in Phrase(old).blanks]:
                raise ValueError(f"{{{{ {stray[0]} }}}} is no blank of the phrase {quoted(old)}.")
        return self

    def passages(self) -> Iterator[Passage]:
        maths = {old: f"${new}$" for old, new in self.symbols.items()}
        for field, written in {
            "replace": self.replace,
            "prompts": self.prompts,
            "symbols": maths,
        }.items():
            for source in written.values():
                yield Passage(f"field 'wording.{field}'", source, is_one_paragraph=True)
