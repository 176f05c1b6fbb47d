"""Greedy search and beam search."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import isclose, prod

from exercises.language_models.decoding.next_words import Output, Rows, choices, is_finished

Scores = Mapping[Output, float]


def factors(rows: Rows, output: Output) -> list[float]:
    return [choices(rows, output[:at]).get(word, 0) for at, word in enumerate(output)]


def probability(rows: Rows, output: Output) -> float:
    return prod(factors(rows, output))


def is_possible(rows: Rows, output: Output, length: int) -> bool:
    """Whether a search can hold this output after `length` rounds."""
    fits = len(output) == length or (is_finished(output) and len(output) < length)
    return fits and all(factors(rows, output))


def greedy(rows: Rows, length: int, preferred: Sequence[str] = ()) -> Output:
    """Takes the most probable token each time. In a tie, it follows the output `preferred`."""
    output: Output = ()
    while len(output) < length and not is_finished(output):
        row, wanted = choices(rows, output), preferred[len(output) : len(output) + 1]
        output += (max(row, key=lambda word: (row[word], word in wanted)),)
    return output


def best_first(scores: Scores) -> list[Output]:
    """Ties keep their order, whatever the binary noise in the scores."""
    return sorted(scores, key=lambda each: -float(f"{scores[each]:.12g}"))


@dataclass(frozen=True)
class Round:
    """`settled` hypotheses keep their places, and the other `candidates` compete for the rest."""

    candidates: Scores
    settled: Sequence[Output]
    width: int

    @property
    def rivals(self) -> list[Output]:
        return [each for each in best_first(self.candidates) if each not in self.settled]

    @property
    def places(self) -> int:
        return self.width - len(self.settled)

    @property
    def beam(self) -> list[Output]:
        return self.beam_like(())

    def beam_like(self, preferred: Sequence[Output]) -> list[Output]:
        """The new beam, best first. A tie for its last place goes to a `preferred` hypothesis."""
        rivals, scores = self.rivals, self.candidates
        kept = rivals[: self.places]
        tied = [each for each in rivals if isclose(scores[each], scores[kept[-1]])]
        tied.sort(key=lambda each: each not in preferred)
        kept = [*(each for each in kept if each not in tied), *tied][: self.places]
        return best_first({each: scores[each] for each in (*self.settled, *kept)})

    def beam_by(self, scores: Scores) -> list[Output]:
        """The beam that would be kept if the candidates had these scores instead."""
        rivals = best_first({each: scores[each] for each in self.rivals})
        return best_first({each: scores[each] for each in (*self.settled, *rivals[: self.places])})


def next_round(rows: Rows, beam: Scores, width: int, shrinks: bool) -> Round:
    """`beam` holds each hypothesis's probability."""
    candidates = {}
    for output, so_far in beam.items():
        if is_finished(output):
            candidates[output] = so_far
        else:
            candidates |= {(*output, word): so_far * p for word, p in choices(rows, output).items()}
    return Round(candidates, [each for each in beam if shrinks and is_finished(each)], width)


def beam_search(rows: Rows, width: int, length: int, shrinks: bool) -> list[Round]:
    rounds: list[Round] = []
    beam: Scores = {(): 1}
    for _ in range(length):
        rounds.append(latest := next_round(rows, beam, width, shrinks))
        beam = {each: latest.candidates[each] for each in latest.beam}
    return rounds
