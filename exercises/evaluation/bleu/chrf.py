"""chrF: an F-score over character n-grams."""

from collections.abc import Sequence
from random import Random
from typing import Literal, Self

from pydantic import Field, model_validator

from exercises.authoring import Ask, Block, Difficulty, Lines, Mistake, Step, Task, printed, say
from exercises.engine.maths import mean, stack, symbol
from exercises.errors import counted
from exercises.evaluation.bleu import edits
from exercises.evaluation.bleu.f_scores import ARITHMETIC_MEAN, ask_precision, ask_recall, f_score
from exercises.evaluation.bleu.options import ChrfRules, Options
from exercises.evaluation.bleu.overlap import NO_CLIPPING, clipped, matches_line, ngrams, unclipped
from exercises.evaluation.bleu.texts import Sentence, Texts

OTHER_SPACES = Mistake(
    "spaces",
    "The question says whether a space is a character. You did the opposite.",
    main=True,
    title="Another rule for spaces",
)
NO_BETA = Mistake("no-beta", "You found F1. Weight recall by β, as the question says.", main=True)
BETA_ON_RECALL = Mistake(
    "beta-favours-precision", "In the denominator you multiplied R by β². Multiply P by it instead."
)

MATCHES = Step(
    "matches",
    "The matching character n-grams of each order.",
    weight=5,
    symbol="m",
    hints=(
        "Write each text as one string, and list its n-grams.",
        "Count each n-gram in both texts, and take the smaller count.",
    ),
)


class Chrf(Texts, ChrfRules):
    task: Literal["chrf"] = "chrf"
    candidate: Sentence
    reference: Sentence
    order: int = Field(2, ge=1, le=6)

    @model_validator(mode="after")
    def _are_long_enough(self) -> Self:
        for text in (self.candidate, self.reference):
            if len(self.characters(text, self.keeps_spaces)) < self.order:
                raise ValueError(f"each text needs {counted(self.order, 'character')} or more.")
        return self

    def characters(self, sentence: Sequence[str], with_spaces: bool) -> str:
        return (" " * with_spaces).join(self.words(sentence))


def statement(given: Chrf) -> list[Block]:
    spaces = "A space is a character." if given.keeps_spaces else "Remove the spaces first."
    aim = (
        rf"Find chrF, with character n-grams up to $n = {given.order}$ and $\beta = "
        f"{printed(given.beta)}$. {spaces} Average precision and recall over the orders, and then "
        "combine them."
    )
    texts = [("Candidate", given.candidate), ("Reference", given.reference)]
    return [*given.blocks(texts), say(aim)]


def work(given: Chrf, ask: Ask) -> None:
    orders, texts = range(1, given.order + 1), (given.candidate, given.reference)
    candidate, reference = (given.characters(each, given.keeps_spaces) for each in texts)
    other, other_reference = (given.characters(each, not given.keeps_spaces) for each in texts)
    names = [f"{n}-grams" for n in orders]
    found = [clipped(candidate, [reference], n) for n in orders]
    matches = ask(
        MATCHES,
        symbol("m", [each.total() for each in found], names),
        {
            NO_CLIPPING: [unclipped(candidate, [reference], n) for n in orders],
            OTHER_SPACES: [clipped(other, [other_reference], n).total() for n in orders],
        },
        working=lambda: [
            Lines([matches_line(name, each, "") for name, each in zip(names, found, strict=True)])
        ],
    )

    wanted, offered = ([ngrams(text, n).total() for n in orders] for text in (reference, candidate))
    recalls = ask_recall(ask, matches, wanted, offered, is_final=False)
    precisions = ask_precision(ask, matches, wanted, offered)
    hints = ("Each order counts equally.", "Add them up, and divide by the number of orders.")
    step = Step(
        "means", "The mean recall $R$, and the mean precision $P$.", weight=0.5, hints=hints
    )
    means = ask(step, stack({"R": mean(recalls), "P": mean(precisions)}))

    R, P, beta = means["R"].named("R"), means["P"].named("P"), given.beta
    mistakes = {ARITHMETIC_MEAN: (P + R) / 2}
    if beta != 1:
        mistakes |= {NO_BETA: f_score(P, R), BETA_ON_RECALL: f_score(R, P, beta)}
    hints = (
        r"chrF is a harmonic mean in which recall weighs $\beta$ times as much.",
        r"$(1 + \beta^2) P R / (\beta^2 P + R)$.",
    )
    ask(Step("chrf", "The chrF score.", role="final", hints=hints), f_score(P, R, beta), mistakes)


def draw(random: Random, difficulty: Difficulty, options: Options) -> Chrf:
    reference = edits.draw_reference(random, 3 if difficulty == "easy" else 4)
    candidate = edits.reworded(random, edits.shortened(random, reference, 1), 1)
    order = options.order or (3 if difficulty == "hard" else 2)
    return Chrf.drawn(options, candidate=candidate, reference=reference, order=order)


CHRF = Task(Chrf, statement, work, draw)
