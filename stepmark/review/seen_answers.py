"""A row of a mark sheet says which answer it was made for, so that its mark lands on no other."""

import re
from contextlib import suppress
from typing import NamedTuple

from exercises.engine.rounding import printed
from exercises.errors import InputError
from grader.reading.essays import shown_part
from grader.reading.numbers import read_number
from grader.reading.outcome import UnreadableError
from stepmark.exam.sheet_draws import digest
from stepmark.exam.standing_decisions import answers_digest
from stepmark.store.records import Attempt, Sheet


class Seen(NamedTuple):
    """Cells of the row. Older mark sheets have no `version`, so their `answer` is compared."""

    version: str
    answer: str
    out_of: str


def written(attempt: Attempt | None, question: str, step: str = "") -> str:
    answers = attempt.answers.get(question, {}) if attempt else {}
    return shown_part("\n".join(str(answers[name]) for name in answers if step in ("", name)))


def answer_version(question: str, sheet: Sheet | None, attempt: Attempt | None) -> str:
    """It starts with a letter, or a spreadsheet might take it for a number."""
    answers = answers_digest(attempt, question) if attempt else ""
    return "v" + digest(question, sheet and sheet.code, answers)[:10].lower()


def is_version(cell: str) -> bool:
    return bool(re.fullmatch(r"v\w{10}", cell))


def require_seen(
    seen: Seen, student: str, question: str, out_of: float, sheet: Sheet, attempt: Attempt | None
) -> None:
    if not _is_same_answer(seen, question, sheet, attempt):
        raise InputError(
            f"student {student}'s answer to {question} is not the one that this row was made for. "
            "List the answers again, or set this mark by itself."
        )
    with suppress(UnreadableError):
        if read_number(seen.out_of) not in (None, out_of):
            raise InputError(
                f"the mark is out of {seen.out_of}, but {question} is now worth {printed(out_of)}."
            )


def _is_same_answer(seen: Seen, question: str, sheet: Sheet, attempt: Attempt | None) -> bool:
    # A row with no answer was marked from the paper, which may have been scanned since.
    possible = [attempt, None] if attempt and attempt.is_scanned else [attempt]
    if seen.version:
        return any(seen.version == answer_version(question, sheet, each) for each in possible)
    return any(_letters(seen.answer) == _letters(written(each, question)) for each in possible)


def _letters(text: str) -> str:
    """Only the letters and digits, since a spreadsheet may change line ends, quotes and accents."""
    return re.sub(r"[^A-Za-z0-9]", "", text) or "".join(filter(str.isalnum, text))
