"""Banks of single- and multiple-choice questions: the built-in one, and instructors' own."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from exercises.authoring import Difficulty, Material, Record, Token
from exercises.engine.givens import ONE_OR_MORE
from exercises.engine.markup import Passage
from exercises.engine.pasted_text import toml_fields
from exercises.engine.validation import validated
from exercises.errors import counted, quoted

LETTERS = tuple("ABCDEFGH")
MOST_QUESTIONS = 5000

_BY_POSITION = re.compile(r"\b(all|none|both|neither|any) of the (above|below)\b", re.IGNORECASE)


def _as_text(value: object) -> object:
    return str(value) if type(value) in (int, float) else value


def _one_paragraph(text: str) -> str:
    if not (text := " ".join(text.split())):
        raise ValueError("must not be empty.")
    if re.search(r"[\x00-\x1f\x7f\ud800-\udfff]", text):
        raise ValueError("holds a control character. In TOML, write a backslash as two.")
    return text


def _lowered(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


Prose = Annotated[
    str, Field(max_length=1000), BeforeValidator(_as_text), AfterValidator(_one_paragraph)
]
Tag = Annotated[Token, BeforeValidator(_lowered), BeforeValidator(_as_text)]


class Option(Record):
    """Written as a table, or as its text alone."""

    text: Prose
    why: Prose | None = None
    mistake: Tag | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, written: Any) -> Any:
        return written if isinstance(written, dict | Option) else {"text": written}


def check_options(options: Sequence[Option]) -> None:
    if not 2 <= len(options) <= len(LETTERS):
        raise ValueError(
            f"it has {counted(len(options), 'option')}, where 2 to {len(LETTERS)} are allowed."
        )
    texts = [option.text for option in options]
    if twice := [text for text in texts if texts.count(text) > 1]:
        raise ValueError(f"the option {quoted(twice[0])} is listed twice.")


def passages_of(place: str, prompt: str, options: Sequence[Option]) -> Iterator[Passage]:
    for text in (prompt, *(each for option in options for each in (option.text, option.why))):
        yield Passage(place, text or "", is_one_paragraph=True)


class Entry(Record):
    """One question of a bank. With several right options, it is multiple choice."""

    id: Annotated[Prose, Field(max_length=80)] | None = None
    topic: Tag | None = None
    difficulty: Annotated[Difficulty | None, BeforeValidator(_lowered)] = None
    prompt: Prose
    right: Annotated[tuple[Option, ...], ONE_OR_MORE]
    wrong: Annotated[tuple[Option, ...], ONE_OR_MORE]

    @property
    def multiple(self) -> bool:
        return len(self.right) > 1

    @model_validator(mode="after")
    def _can_be_shuffled(self) -> Self:
        if not (self.right and self.wrong):
            raise ValueError("`right` and `wrong` each need at least one option.")
        check_options(self.right + self.wrong)
        for option in self.right + self.wrong:
            if _BY_POSITION.search(option.text):
                raise ValueError(
                    f"the option {quoted(option.text)} would make no sense once the options are "
                    "shuffled. Reword it, or list several options as right."
                )
        return self


@dataclass(frozen=True, eq=False)
class Bank(Material):
    entries: tuple[Entry, ...]

    @classmethod
    def parse(cls, text: str) -> Self:
        entries: list[Entry] = []
        first_seen: dict[object, int] = {}
        for number, table in enumerate(_tables(text), 1):
            name = table.get("id") if isinstance(table, dict) else None
            place = f"question {number}" + (f" ({quoted(name)})" if name else "")
            entries.append(entry := validated(Entry, table, place))
            content = (entry.prompt, frozenset(each.text for each in entry.right + entry.wrong))
            if (earlier := first_seen.setdefault(content, number)) != number:
                raise ValueError(f"{place}: it repeats question {earlier}. Remove one of them.")
            if entry.id and (earlier := first_seen.setdefault(entry.id, number)) != number:
                raise ValueError(f"{place}, field 'id': question {earlier} has the same id.")
        return cls(tuple(entries))

    def passages(self) -> Iterator[Passage]:
        for number, entry in enumerate(self.entries, 1):
            yield from passages_of(f"question {number}", entry.prompt, entry.right + entry.wrong)


def _tables(text: str) -> list[Any]:
    fields = toml_fields(text)
    tables = fields.pop("question", None)
    if fields or not tables or not isinstance(tables, list):
        stray = f", not {quoted(next(iter(fields)))}" if fields else ""
        raise ValueError(f"a bank holds only questions that each start with [[question]]{stray}.")
    if len(tables) > MOST_QUESTIONS:
        raise ValueError(f"it has {len(tables):,} questions; the limit is {MOST_QUESTIONS:,}.")
    return tables


@cache
def built_in_bank(name: Literal["usual_topics", "further_topics"]) -> Bank:
    return Bank.parse(files(__package__).joinpath(f"{name}.toml").read_text("utf-8"))
