"""Short sentences whose words could take several tags, and models or corpora for them."""

from itertools import pairwise
from random import Random
from typing import Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from exercises.authoring import Conventions, Difficulty
from exercises.tagging.hmm.estimation import AddK, TaggedText
from exercises.tagging.hmm.model import Direction, Scores
from exercises.tagging.hmm.one_tagging import OneTagging
from exercises.tagging.hmm.trellis import Trellis


class Options(Conventions):
    task: Literal["viterbi", "forward", "tagging", "estimate"] = Field(
        "viterbi",
        description="The best tagging by Viterbi, a sentence's probability by the forward "
        "algorithm, one tagging's probability, or estimates of a model from tagged text",
    )
    stop: bool = Field(False, description="Each path ends with a transition to a stop state")
    scores: Scores = Field(
        "probabilities",
        description="In the tasks viterbi and tagging, multiply probabilities, add their "
        "logarithms, or add given weights",
    )
    transition_rows: Direction = Field(
        "from",
        description="Whether each row of the printed table is the tag that a transition goes "
        "from, or the one that it goes to",
    )
    count_final_tags: bool = Field(
        False,
        description="In the task estimate with no stop, a sentence's last tag counts in the "
        "divisor of that tag's transitions",
    )
    add_k: AddK = Field(
        0, description="In the task estimate, the number that smoothing adds to each count"
    )

    @model_validator(mode="after")
    def _scores_suit_the_task(self) -> Self:
        if self.task in ("forward", "estimate") and self.scores != "probabilities":
            raise ValueError(f'the task "{self.task}" takes only scores = "probabilities".')
        return self


WORDS = {
    "Adj": "calm quiet brown brave warm light".split(),
    "Subject": "guards judges cooks coaches nurses guides".split(),
    "Verb": "watch spot film sketch chase paint".split(),
    "Object": "ducks bears seals flies fish boats".split(),
}
PATTERNS = {
    3: ["Subject Verb Object"],
    4: ["Adj Subject Verb Object", "Subject Verb Adj Object"],
    5: ["Adj Subject Verb Adj Object"],
}
TAGS = ("N", "V", "A")
# The tags and the words.
SIZES = {"easy": (2, 3), "medium": (3, 4), "hard": (3, 5)}
# Probabilities are drawn as whole twentieths, so that no float decides a draw.
PARTS = 20


def _sentence(random: Random, length: int) -> list[str]:
    unused = {slot: random.sample(words, 2) for slot, words in WORDS.items()}
    return [unused[slot].pop() for slot in random.choice(PATTERNS[length]).split()]


def _whole_tables(random: Random, tags: int, words: int, options: Options) -> tuple[Any, Any, Any]:
    """The start, the transitions with a last column for any stop, and a row for each word."""

    def row(size: int) -> list[int]:
        if options.scores == "weights":
            return [-weight for weight in random.sample(range(1, 10), size)]
        cuts = sorted(random.sample(range(1, PARTS), size - 1))
        return [after - before for before, after in pairwise([0, *cuts, PARTS])]

    transitions = np.array([row(tags + options.stop) for _ in range(tags)])
    # One share of each tag's emissions is left for the other words of the language.
    emissions = np.array([row(words + 1)[:words] for _ in range(tags)]).T
    return np.array(row(tags)), transitions, emissions


def _is_instructive(start: Any, transitions: Any, emissions: Any, adds: bool) -> bool:
    """Whether each maximum has a clear winner, and the columns' best cells miss the best path."""
    along = np.add if adds else np.multiply
    tags, columns, pointers = len(start), [along(start, emissions[0])], []

    def is_clear(scores: Any) -> bool:
        second, best = np.sort(scores, axis=0)[-2:]
        return bool(np.all(best > second if adds else 10 * best > 11 * second))

    for emitted in emissions[1:]:
        arriving = along(columns[-1][:, None], transitions[:, :tags])
        if not (is_clear(arriving) and is_clear(columns[-1])):
            return False
        pointers.append(arriving.argmax(axis=0))
        columns.append(along(arriving.max(axis=0), emitted))
    endings = (
        along(columns[-1], transitions[:, tags]) if transitions.shape[1] > tags else columns[-1]
    )
    path = [endings.argmax()]
    for back in reversed(pointers):
        path.insert(0, back[path[0]])
    is_missed = path != [column.argmax() for column in columns]
    return is_missed and is_clear(endings) and is_clear(columns[-1])


def _model(tables: tuple[Any, Any, Any], sentence: list[str], options: Options) -> dict[str, Any]:
    start, leaving, emissions = (t if options.scores == "weights" else t / PARTS for t in tables)
    transitions = leaving[:, : len(start)]
    return {
        "tags": TAGS[: len(start)],
        "sentence": sentence,
        "start": start.tolist(),
        "transitions": (
            transitions if options.transition_rows == "from" else transitions.T
        ).tolist(),
        "emissions": dict(zip(sentence, emissions.tolist(), strict=True)),
        "stop": leaving[:, -1].tolist() if options.stop else None,
    }


def draw_trellis(random: Random, difficulty: Difficulty, options: Options) -> Trellis | None:
    tags, words = SIZES[difficulty]
    tables = _whole_tables(random, tags, words, options)
    if options.task == "viterbi" and not _is_instructive(*tables, options.scores == "weights"):
        return None
    return Trellis.drawn(options, **_model(tables, _sentence(random, words), options))


def draw_tagging(random: Random, difficulty: Difficulty, options: Options) -> OneTagging:
    _, words = SIZES[difficulty]
    sentence = _sentence(random, words)
    tagging = ["A" if w in WORDS["Adj"] else "V" if w in WORDS["Verb"] else "N" for w in sentence]
    model = _model(_whole_tables(random, len(TAGS), words, options), sentence, options)
    return OneTagging.drawn(options, tagging=tagging, **model)


# What people can do, and also what they can need or like.
ACTIVITIES = "work study research help paint fish travel exercise".split()
CORPUS_PATTERNS = [
    *("people/N act/V", "people/N want/V act/N", "kind/A people/N act/V", "want/V good/A act/N"),
    *(
        "people/N want/V good/A act/N",
        "kind/A people/N want/V act/N",
        "act/V",
        "act/N people/N act/V",
    ),
    *("people/N seem/V kind/A", "stay/V kind/A", "good/A act/N helps/V people/N"),
]


def draw_corpus(random: Random, difficulty: Difficulty, options: Options) -> TaggedText | None:
    size = {"easy": 4, "medium": 5, "hard": 7}[difficulty]
    activities = random.sample(ACTIVITIES, 2)
    slots = {
        "act": activities,
        "people": random.sample(["people", "staff", "students", "teams"], 2),
        "want": ["need", "like"],
        "kind": ["calm", "busy"],
        "good": ["good", "free"],
    }

    def filled(token: str) -> str:
        slot, tag = token.split("/")
        return f"{random.choice(slots.get(slot, [slot]))}/{tag}"

    corpus = [[*map(filled, line.split())] for line in random.sample(CORPUS_PATTERNS, size)]
    tokens = [token for line in corpus for token in line]
    is_varied = all(
        f"{word}/{tag}" in tokens for word, tag in zip(activities * 2, "NVV", strict=False)
    )
    followed = {token.split("/")[1] for line in corpus for token in line[:-1]}
    if not (is_varied and followed.issuperset(TAGS)):
        return None
    tags = random.sample(TAGS, len(TAGS))  # So that a neighbour's boxes are no guide.
    return TaggedText.drawn(options, corpus=corpus, tags=tags, words=sorted(activities))
