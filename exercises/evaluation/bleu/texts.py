"""The texts that are compared: how they are cut into words, and printed."""

import unicodedata
from collections.abc import Iterable, Sequence
from typing import Annotated, Literal

from pydantic import Field

from exercises.authoring import Block, Lines, Words, say
from exercises.errors import quoted
from exercises.three_decimals import ThreeDecimals

MOST_WORDS = 25

Sentence = Annotated[Words, Field(max_length=MOST_WORDS)]

PUNCTUATION_RULES = {
    "attached": "Punctuation is part of the word that it touches.",
    "separate": "Each punctuation mark is a word of its own.",
    "dropped": "Ignore punctuation.",
}


def _is_punctuation(character: str) -> bool:
    return unicodedata.category(character).startswith("P")


class Texts(ThreeDecimals):
    lowercase: bool = False
    punctuation: Literal["attached", "separate", "dropped"] = "attached"

    def words(self, sentence: Sequence[str]) -> tuple[str, ...]:
        text = " ".join(sentence)
        if self.punctuation != "attached":
            form = " {} " if self.punctuation == "separate" else ""
            text = "".join(form.format(each) if _is_punctuation(each) else each for each in text)
        return tuple((text.lower() if self.lowercase else text).split())

    def require_words(self, *sentences: Sequence[str]) -> None:
        for sentence in sentences:
            if not self.words(sentence):
                raise ValueError(f"{quoted(' '.join(sentence))} has nothing but punctuation.")

    def blocks(self, named: Iterable[tuple[str, Sequence[str]]]) -> list[Block]:
        """The texts under their names, and the rules for any capitals or punctuation in them."""
        texts = {name: " ".join(sentence) for name, sentence in named}
        everything, rules = " ".join(texts.values()), []
        if everything != everything.lower():
            rules.append("Ignore capitals." if self.lowercase else "Capitals make words differ.")
        if any(map(_is_punctuation, everything)):
            rules.append(PUNCTUATION_RULES[self.punctuation])
        lines = Lines([say("%s: %s", name, text) for name, text in texts.items()])
        return [lines, say(" ".join(rules))] if rules else [lines]
