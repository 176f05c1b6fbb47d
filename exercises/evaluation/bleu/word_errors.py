"""Word error rate, over one utterance or several."""

from itertools import zip_longest
from random import Random
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from exercises.authoring import Ask, Block, Difficulty, Lines, Mistake, Size, Step, Task, Text, say
from exercises.engine.maths import symbol, total
from exercises.evaluation.bleu import edits
from exercises.evaluation.bleu.options import Options
from exercises.evaluation.bleu.overlap import Alignment, alignment, common_subsequence
from exercises.evaluation.bleu.texts import Sentence, Texts

BY_POSITION = Mistake(
    "compares-by-position",
    "You compared the words position by position. Align them first, so that a missing word is "
    "one error.",
    main=True,
)
SUBSTITUTION_TWICE = Mistake(
    "substitution-costs-two",
    "You counted a substitution as a deletion and an insertion. It is one error.",
    main=True,
)
CANDIDATE_LENGTH = Mistake(
    "divides-by-candidate",
    "You divided by the number of the candidate's words. Divide by the reference's.",
    main=True,
)
MEAN_OF_RATES = Mistake(
    "mean-of-rates", "You averaged the utterances' rates. Divide all the errors by all the words."
)
ACCURACY = Mistake(
    "gives-accuracy", "You gave 1 minus the error rate. That is word accuracy.", main=True
)

ERRORS = Step(
    "errors",
    "The fewest word errors in each candidate.",
    weight=4,
    symbol="E",
    hints=(
        "Line up the words that match, and leave gaps where a word is missing or extra.",
        "Add up the substitutions, deletions and insertions.",
    ),
)
RATE = Step(
    "rate",
    "The word error rate, as a proportion and not a percentage.",
    role="final",
    hints=("Errors are measured against the reference.", "Divide them by its number of words."),
)

Utterances = Annotated[tuple[Sentence, ...], Field(min_length=1), Size("n", most=6)]


class WordErrors(Texts):
    task: Literal["wer"] = "wer"
    candidates: Utterances
    references: Utterances

    @model_validator(mode="after")
    def _have_words(self) -> Self:
        self.require_words(*self.references)
        return self


def statement(given: WordErrors) -> list[Block]:
    several, texts = len(given.references) > 1, []
    for at, (reference, words) in enumerate(
        zip(given.references, given.candidates, strict=True), 1
    ):
        number = f" {at}" * several
        texts += [(f"Reference{number}", reference), (f"Candidate{number}", words)]
    aim = f"Find the word error rate{' of the whole test set' * several}."
    return [*given.blocks(texts), say(f"{aim} A substitution, deletion or insertion is one error.")]


def _errors_line(name: str, pairs: Alignment) -> Text:
    errors = [
        f"{word} → {other}" if word and other else f"delete {word}" if word else f"insert {other}"
        for word, other in pairs
        if word != other
    ]
    return say("%s: %s", name, ", ".join(errors) or "none")


def work(given: WordErrors, ask: Ask) -> None:
    references = [given.words(each) for each in given.references]
    candidates = [given.words(each) for each in given.candidates]
    pairs = list(zip(references, candidates, strict=True))
    names = [f"candidate {at + 1}" for at in range(len(pairs))]
    aligned = [alignment(*pair) for pair in pairs]
    errors = ask(
        ERRORS,
        symbol("E", [sum(word != other for word, other in each) for each in aligned], names),
        lambda: {
            BY_POSITION: [sum(one != other for one, other in zip_longest(*p)) for p in pairs],
            SUBSTITUTION_TWICE: [len(r + c) - 2 * len(common_subsequence(r, c)) for r, c in pairs],
        },
        working=lambda: [Lines(list(map(_errors_line, names, aligned)))],
    )
    lengths = symbol("N", [len(each) for each in references])
    rate = total(errors) / total(lengths)
    ask(
        RATE,
        rate,
        {
            CANDIDATE_LENGTH: errors.value.sum() / np.sum([len(each) for each in candidates]),
            MEAN_OF_RATES: np.mean(errors.value / lengths.value),
            ACCURACY: 1 - rate,
        },
    )


def _misheard(random: Random, reference: list[str]) -> list[str]:
    words = edits.reworded(random, reference, random.randint(0, 3))
    words = edits.shortened(random, words, random.randint(0, 3))
    if random.randrange(2):
        words = edits.stuttered(words, random.randrange(len(words)))
    return edits.extended(random, words) if random.randrange(3) == 0 else words


def draw(random: Random, difficulty: Difficulty, options: Options) -> WordErrors | None:
    count = {"easy": 2, "medium": 3, "hard": 5}[difficulty]
    references = [edits.draw_reference(random, random.randint(6, 10)) for _ in range(count)]
    candidates = [_misheard(random, each) for each in references]
    if any(one == other for one, other in zip(references, candidates, strict=True)):
        return None
    return WordErrors.drawn(options, candidates=candidates, references=references)


WER = Task(WordErrors, statement, work, draw)
