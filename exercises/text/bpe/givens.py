"""The conventions on which courses differ, and the words that both tasks take."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from exercises.authoring import Conventions, Text, Words, say
from exercises.errors import quoted
from exercises.text.bpe.merges import MARK, Marker, TieRule, symbols_of

LONGEST_WORD = 16


def _plain(word: str) -> str:
    if not (word.isalpha() and word == word.lower() and len(word) <= LONGEST_WORD):
        raise ValueError(
            f"{quoted(word)} must be up to {LONGEST_WORD} small letters. To mark a word's end or "
            "start, set `marker`."
        )
    return word


def _plain_words(words: tuple[str, ...]) -> tuple[str, ...]:
    if len(set(words)) < len(words):
        raise ValueError("a word is listed twice.")
    return tuple(map(_plain, words))


PlainWord = Annotated[str, AfterValidator(_plain)]
PlainWords = Annotated[Words, Field(max_length=8), AfterValidator(_plain_words)]


class Marking(Conventions):
    marker: Marker = Field(
        "none",
        description="How words are marked: none; a separate end marker (l o w _); one fused to "
        "the last letter (l o w_); or a leading one (_ l o w)",
    )


class Training(Marking):
    ties: TieRule = Field(
        "first-met",
        description="Which of several equally frequent pairs is merged: the first met, the "
        "alphabetically first, or the alphabetically last (greatest)",
    )


class Options(Training):
    task: Literal["learn", "apply"] = Field(
        "learn", description="Learn merges from a corpus, or apply given merges to new words"
    )
    by_size: bool = Field(
        False,
        description="In the task learn, say how large the vocabulary must grow, and not how many "
        "merges to learn",
    )


def marker_rule(marker: Marker, word: str) -> Text:
    rule = {
        "none": "with no marker",
        "separate": f"and then the end marker {MARK}, a symbol of its own",
        "fused": f"with the end marker {MARK} joined to the last",
        "leading": f"after the symbol {MARK}, which stands for the space before it",
    }[marker]
    example = " ".join(symbols_of(word, marker))
    return say("A word starts as its letters, %s: “%s” is “%s”.", rule, word, example)
