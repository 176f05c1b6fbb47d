"""What two texts have in common: n-grams, and an alignment of their words."""

from collections import Counter
from collections.abc import Sequence
from functools import reduce
from operator import or_

from exercises.authoring import Mistake, Text, say

NO_CLIPPING = Mistake(
    "no-clipping",
    "You credited every repeat. An n-gram matches only as often as the reference has it.",
    main=True,
)

Tokens = Sequence[str]
Grams = Counter[tuple[str, ...]]
# A reference's word beside the candidate's. An insertion or a deletion has an empty side.
Alignment = list[tuple[str, str]]


def ngrams(tokens: Tokens, n: int) -> Grams:
    return Counter(tuple(tokens[at : at + n]) for at in range(len(tokens) - n + 1))


def clipped(candidate: Tokens, references: Sequence[Tokens], n: int) -> Grams:
    """Each n-gram matches at most as often as any one reference has it."""
    return ngrams(candidate, n) & reduce(or_, (ngrams(each, n) for each in references))


def unclipped(candidate: Tokens, references: Sequence[Tokens], n: int) -> int:
    grams = ngrams(candidate, n)
    return sum(grams[gram] for gram in clipped(candidate, references, n))


def matches_line(name: str, matches: Grams, joint: str = " ") -> Text:
    listed = [joint.join(gram) + f" ({n} times)" * (n > 1) for gram, n in matches.items()]
    return say("%s: %s", name, ", ".join(listed) or "none")


def alignment(reference: Tokens, candidate: Tokens, substitution: int = 1) -> Alignment:
    """A cheapest alignment of the two texts.

    If a substitution costs 2, the words that it matches are a longest common subsequence.
    """
    cost = [list(range(len(candidate) + 1))]
    for row, word in enumerate(reference, 1):
        above, costs = cost[-1], [row]
        for at, other in enumerate(candidate):
            paired = above[at] + substitution * (word != other)
            costs.append(min(paired, above[at + 1] + 1, costs[at] + 1))
        cost.append(costs)

    pairs: Alignment = []
    row, column = len(reference), len(candidate)
    while row or column:
        if row and cost[row][column] == cost[row - 1][column] + 1:
            row -= 1
            pairs.append((reference[row], ""))
        elif column and cost[row][column] == cost[row][column - 1] + 1:
            column -= 1
            pairs.append(("", candidate[column]))
        else:
            row, column = row - 1, column - 1
            pairs.append((reference[row], candidate[column]))
    return pairs[::-1]


def common_subsequence(reference: Tokens, candidate: Tokens) -> list[str]:
    return [word for word, other in alignment(reference, candidate, 2) if word == other]
