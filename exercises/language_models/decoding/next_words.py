"""A language model that is given as a table of what may come next."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated

from pydantic import AfterValidator, Field

from exercises.authoring import Block, say
from exercises.errors import quoted
from exercises.language_models.probabilities import Probability, next_word_table, require_total

START, END = "<s>", "EOS"
MOST_WORDS = 12

Output = tuple[str, ...]
Rows = Mapping[str, Mapping[str, float]]


def require_plain_words(words: Iterable[str]) -> None:
    """Students write these words in lists, which are read without regard to capitals."""
    spellings: dict[str, str] = {}
    for word in words:
        if not re.fullmatch(r"[^\W_]{1,20}", word):
            raise ValueError(
                f"{quoted(word)} must be up to 20 letters and digits. The end token is {END}."
            )
        if spellings.setdefault(word.casefold(), word) != word:
            raise ValueError(f"{quoted(word)} differs from another word only in its capitals.")
    if len(spellings) > MOST_WORDS:
        raise ValueError(f"there are {len(spellings)} words; the limit is {MOST_WORDS}.")


def words_of(rows: Rows) -> Output:
    return tuple(dict.fromkeys(word for row in rows.values() for word in row))


def _checked(rows: Rows) -> Rows:
    rows = {" ".join(history.split()) or START: row for history, row in rows.items()}
    words = words_of(rows)
    require_plain_words(words)
    for history, row in rows.items():
        require_total(row.values(), f"the probabilities after {quoted(history)}", is_whole=False)
        for word in history.removeprefix(START).split():
            if word not in words:
                raise ValueError(f"there is a row for {quoted(word)}, which no row predicts.")
    return rows


NextWords = Annotated[
    dict[str, dict[str, Probability]], Field(max_length=30), AfterValidator(_checked)
]


def history_of(rows: Rows, output: Sequence[str]) -> str:
    """The longest ending of the output that has a row in the table, or "" if none has."""
    tokens = (START, *output)
    endings = (" ".join(tokens[at:]) for at in range(len(tokens)))
    return next((ending for ending in endings if ending in rows), "")


def choices(rows: Rows, output: Sequence[str]) -> dict[str, float]:
    return {word: p for word, p in rows.get(history_of(rows, output), {}).items() if p}


def is_finished(output: Sequence[str]) -> bool:
    return END in output[-1:]


def require_rows(rows: Rows, length: int) -> None:
    """Every output must be able to go on until it ends, or has `length` tokens."""
    memory = max((len(history.split()) for history in rows), default=1)
    outputs: Iterable[Output] = [()]
    for _ in range(length):
        for output in outputs:
            if not choices(rows, output):
                after = quoted(" ".join(output) or START)
                raise ValueError(f"`next_word` does not say what may come after {after}.")
        longer = ((*each, word) for each in outputs for word in choices(rows, each) if word != END)
        outputs = list({each[-memory:]: each for each in longer}.values())


def model_blocks(rows: Rows) -> list[Block]:
    lead = f"A language model gives these probabilities for the next token. {START} is the start"
    lead += f", and {END} ends an output." if END in words_of(rows) else "."
    if any(" " in history for history in rows):
        lead += " Use the longest row that matches the end of the output so far."
    return [say(lead), next_word_table(rows)]
