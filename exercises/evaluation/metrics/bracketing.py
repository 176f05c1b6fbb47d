"""Trees as labelled brackets: read from text, written back, and made from dependencies."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from exercises.errors import quoted
from exercises.parsing.grammar import Sentence


class Bracket(NamedTuple):
    label: str
    start: int
    end: int


class Tree(NamedTuple):
    """In `brackets`, each bracket comes before those inside it."""

    words: tuple[str, ...]
    brackets: list[Bracket]

    def __str__(self) -> str:
        pieces = []
        for at, word in enumerate(self.words):
            opening = "".join(f"({each.label} " for each in self.brackets if each.start == at)
            pieces.append(opening + word + ")" * sum(b.end == at + 1 for b in self.brackets))
        return " ".join(pieces)


def read_tree(text: str) -> Tree:
    """Reads a text such as (S (NP dogs) (VP bark)), in round or square brackets."""
    opener, closer = "[]" if text.lstrip().startswith("[") else "()"
    signs = re.escape(opener + closer)
    words, brackets, open_at = list[str](), list[Bracket](), list[int]()
    for token in re.findall(rf"\{opener}\s*[^\s{signs}]*|\{closer}|[^\s{signs}]+", text):
        if not open_at and (brackets or token[0] != opener):
            raise ValueError(f"{quoted(token)} stands outside the tree's outermost bracket.")
        if token[0] == opener:
            open_at.append(len(brackets))
            brackets.append(Bracket(token[1:].strip(), len(words), 0))
        elif token == closer:
            at = open_at.pop()
            brackets[at] = brackets[at]._replace(end=len(words))
            if brackets[at].start == len(words):
                raise ValueError(f"the bracket {quoted(brackets[at].label)} holds no word.")
        else:
            words.append(token)
    if open_at or not brackets:
        raise ValueError("a bracket is not closed. Write a tree as in (S (NP dogs) (VP bark)).")
    # The Penn Treebank wraps each tree in a bracket with no label.
    brackets = brackets if brackets[0].label else brackets[1:]
    if not (brackets and all(each.label for each in brackets)):
        raise ValueError("a bracket has no label. Write a tree as in (S (NP dogs) (VP bark)).")
    return Tree(tuple(words), brackets)


def outermost_first(brackets: Sequence[Bracket]) -> list[Bracket]:
    return sorted(brackets, key=lambda each: (each.start, -each.end))


def cross(one: Bracket, other: Bracket) -> bool:
    first, second = outermost_first([one, other])
    return second.start < first.end < second.end


def phrases_of(sentence: Sentence) -> Tree:
    """A word and all that depends on it make a phrase."""
    tags, length = sentence.tags, len(sentence.words)

    def covered(head: int) -> list[int]:
        below = [at for at, each in enumerate(sentence.heads) if each == head + 1]
        return [head, *(word for each in below for word in covered(each))]

    verb = sentence.heads.index(0)
    brackets = [Bracket("S", 0, length), Bracket("VP", verb, length)]
    for at, tag in enumerate(tags):
        start, end = min(covered(at)), max(covered(at)) + 1
        if tag in ("NOUN", "PROPN", "PRON"):
            brackets += [Bracket("PP", start, end)] * (tags[start] == "ADP")
            brackets.append(Bracket("NP", start + (tags[start] in ("ADP", "CCONJ")), end))
        elif tag in ("ADJ", "ADV") and (end - start > 1 or sentence.heads[at] == verb + 1):
            brackets.append(Bracket(f"{tag}P", start, end))
    return Tree(sentence.words, outermost_first(brackets))
