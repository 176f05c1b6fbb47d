"""Names in order of their scores, where any order of tied ones is right."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from exercises.authoring import Ask, Mistake, Ranking, Step, Table, printed


def best_first(names: Sequence[str], scores: Any, preferred: Sequence[str] = ()) -> list[str]:
    """Ties go to whichever comes first in `preferred`, and then in `names`."""
    score = dict(zip(names, np.nan_to_num(scores).round(9).tolist(), strict=True))
    return sorted(names, key=lambda name: (-score[name], [*preferred, *names].index(name)))


def are_apart(scores: Any, gap: float) -> bool:
    """Whether all the scores are more than `gap` apart, so that rounding cannot reorder them."""
    return bool(np.diff(np.sort(scores)).round(9).min() > gap)


def ask_ranking(
    ask: Ask,
    prompt: str,
    names: Sequence[str],
    scores: Any,
    wrong_scores: Mapping[Mistake, Any] | None = None,
    top: int = 0,
) -> None:
    """The last step, "ranking". `wrong_scores` gives what each mistake ranks by."""

    def ranked(by: Any, preferred: Sequence[str] = ()) -> list[str]:
        return best_first(names, by, preferred)[: top or None]

    def working() -> list[Table]:
        shown = {
            name: printed(n, ask.asked_decimals) for name, n in zip(names, scores, strict=True)
        }
        return [Table(["", "score"], [[name, shown[name]] for name in best_first(names, scores)])]

    hints = ("Go by the numbers that you have just worked out.", "The highest comes first.")
    ask(
        Step("ranking", prompt, Ranking(tuple(names), top), weight=0.5, role="final", hints=hints),
        ranked(scores),
        {mistake: ranked(by) for mistake, by in (wrong_scores or {}).items()},
        nearest=lambda cells: ranked(scores, [cells[at] for at in sorted(cells)]),
        working=working,
    )
