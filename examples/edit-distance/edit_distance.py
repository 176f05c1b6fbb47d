"""Minimum edit distance, one row at a time. docs/how-to/own-kinds.md explains this file."""

from stepmark import Conventions, Formula, Grid, InputError, Kind, Mistake, Number, Step, say

SWAPS = Mistake("swaps-costs", "You swapped the costs. Down deletes; right inserts.", main=True)
NO_MATCH = Mistake("charges-match", "You paid to keep a letter. A match is free.", main=True)
NO_EDGE = Mistake("zero-edges", "You started from 0s. The edges add up their costs.", main=True)
HINTS = ("Take the cheapest of three ways in.", "Come from above, the left or the diagonal.")
WORDS = {
    "easy": "tree word noun verb stem root head text rule node mask span form tone".split(),
    "medium": "parse token vowel tense label query model sense topic layer score".split(),
    "hard": "corpus phrase syntax clause plural vector accent object prefix tagger".split(),
}


class Givens(Conventions):
    source: str
    target: str
    insert: int = 1
    delete: int = 1
    substitute: int = 2


def draw(random, difficulty, options):
    target = random.choice(WORDS[difficulty])
    source = "".join(random.choices(target + "aeiost", k=len(target) - 1))
    insert, delete = random.sample(range(1, 6), 2)  # Own costs make a neighbour's table useless.
    costs = {"insert": insert, "delete": delete, "substitute": random.randint(2, insert + delete)}
    return Givens.drawn(options, source=source, target=target, **costs)


def statement(given):
    costs = "Deleting a letter costs $a$ = %s, inserting $b$ = %s, and substituting $c$ = %s."
    return [
        say("Turn “%s” into “%s” at the least cost.", given.source, given.target),
        say(costs + " For a match, $c = 0$.", given.delete, given.insert, given.substitute),
        say("$D(i, j)$ turns the first $i$ letters of the one into the first $j$ of the other:"),
        Formula(r"D(i, j) = \min(D(i-1, j) + a, D(i, j-1) + b, D(i-1, j-1) + c)"),
        say(r"The edges are $D(i, 0) = i \times a$ and $D(0, j) = j \times b$."),
    ]


def work(given, ask):
    def next_row(above, edge, letter, insert=given.insert, delete=given.delete, match=0):
        row = [edge]
        for j, wanted in enumerate(given.target):
            change = match if letter == wanted else given.substitute
            row.append(min(above[j + 1] + delete, row[j] + insert, above[j] + change))
        return row[1:]

    if not (0 < len(given.source) <= 12 and 0 < len(given.target) <= 12):
        raise InputError("`source` and `target` must each have 1 to 12 letters.")
    shape = Grid(tuple(f"{j}. {letter}" for j, letter in enumerate(given.target, 1)))
    above = [j * given.insert for j in range(len(given.target) + 1)]
    for i, letter in enumerate(given.source, 1):
        edge, prompt = i * given.delete, say("Row %s of $D$, for “%s”.", i, letter)
        mistakes = {
            SWAPS: next_row(above, edge, letter, insert=given.delete, delete=given.insert),
            NO_MATCH: next_row(above, edge, letter, match=given.substitute),
            NO_EDGE: next_row([0, *above[1:]] if i > 1 else [0] * len(above), 0, letter),
        }
        step = Step(f"row{i}", prompt, shape, hints=HINTS)
        above = [edge, *ask(step, next_row(above, edge, letter), mistakes)]  # The student's row.
    hints = ("Which cell covers both strings in full?", "Read the last cell of the last row.")
    ask(Step("distance", say("The edit distance."), Number(), role="final", hints=hints), above[-1])


KIND = Kind(
    name="edit-distance",
    title="Minimum edit distance",
    summary="The table of least costs, row by row, and the distance",
    givens=Givens,
    draw=draw,
    statement=statement,
    work=work,
)
