"""Taking one answer, line by line, until all of it can be read."""

from dataclasses import dataclass, field
from typing import Any

from rich.cells import cell_len

from exercises.engine.shapes import (
    Cells,
    Shape,
)
from exercises.engine.step import show_cell
from grader.reading.answers import read_answer
from grader.reading.arithmetic import read_with_arithmetic
from grader.reading.outcome import Reading
from stepmark.practice.dialogue import Back, Dialogue
from stepmark.practice.rows import read_rows, row_labels

PROMPT = "> "
LONGEST_LABEL = 30
LONGEST_KEPT = 36


def refuse(dialogue: Dialogue, line: str, reading: Reading) -> None:
    """Says why a line must be typed again."""
    if reading.problems and (value := dialogue.value_if_arithmetic(line)):
        dialogue.screen.remark(f"That comes to {value}. Type your answer as a number.", "yellow")
    elif reading.problems:
        dialogue.screen.remark(f"Not read: {reading.problems[0]}. Type it again.", "yellow")
    else:
        dialogue.screen.remark("Type an answer, ? for a hint, or help.", "dim")


@dataclass
class Entry:
    """One answer as it grows.

    `expected` holds the right cells, which tell when an open list is complete. In an exam
    there are none, and an empty line leaves the rest blank. `kept` holds rows that were right
    in the last try, which an empty line keeps.
    """

    dialogue: Dialogue
    shape: Shape
    expected: Cells | None = None
    kept: Cells = field(default_factory=dict)
    cells: Cells = field(default_factory=dict)
    arithmetic: bool = False

    @property
    def is_exam(self) -> bool:
        return self.expected is None

    def take(self) -> Cells:
        self.dialogue.answer_words = self.shape.form.words
        while True:
            try:
                if labels := row_labels(self.shape):
                    self._take_rows(labels)
                elif not self.shape.form.is_fixed:
                    self._take_list()
                else:
                    self._take_line()
                return self.cells
            except Back:
                if not self.cells:
                    raise
                self.cells = {}

    def _ask(self, prompt: str) -> str:
        return self.dialogue.ask(prompt, may_go_back=self.is_exam or bool(self.cells))

    def _take_line(self) -> None:
        while True:
            line = self._ask(PROMPT)
            reading = read_answer(self.shape, line, self.expected, self.arithmetic)
            if not reading.problems and (reading.cells or self.is_exam):
                self.cells = reading.cells
                return
            refuse(self.dialogue, line, reading)

    def _take_rows(self, labels: dict[Any, str]) -> None:
        waiting = list(labels)
        kept: dict[Any, Cells] = {row: {} for row in labels}
        for key, cell in self.kept.items():
            kept[self.shape.row_of(key)][key] = cell
        prompts = _row_prompts(labels, kept)
        while waiting:
            line = self._ask(prompts[waiting[0]])
            if not line and self.is_exam:
                return
            reading = Reading(kept[waiting[0]])
            if line:
                reading = self._read_rows(waiting, line)
            if reading.problems or not (reading.cells or self.is_exam):
                refuse(self.dialogue, line, reading)
                continue
            self.cells |= reading.cells
            done = {self.shape.row_of(key) for key in reading.cells} or {waiting[0]}
            waiting = [row for row in waiting if row not in done]

    def _read_rows(self, rows: list[Any], line: str) -> Reading:
        def read(text: object) -> Reading:
            return read_rows(self.shape, rows, str(text), self.is_exam)

        return read_with_arithmetic(self.shape, line, read) if self.arithmetic else read(line)

    def _take_list(self) -> None:
        lines: list[str] = []
        while True:
            line = self._ask(PROMPT)
            if not line and (lines or self.is_exam):
                return
            reading = read_answer(self.shape, line, self.expected, self.arithmetic)
            if reading.problems or not line:
                refuse(self.dialogue, line, reading)
                continue
            lines.append(line)
            if self.shape.scoring == "moves":
                self.cells = self.shape.cells([*self.cells.values(), *reading.cells.values()])
            else:
                self.cells |= reading.cells
            if not line.endswith(",") and self._is_whole(on_one_line=len(lines) == 1):
                return

    def _is_whole(self, on_one_line: bool) -> bool:
        """Whether a list looks complete, so that we need not wait for an empty line."""
        if self.expected is None:
            return on_one_line and len(set(map(self.shape.row_of, self.cells))) != 1
        has_all = self.expected.keys() <= self.cells.keys()
        return has_all or (on_one_line and not 0 < len(self.cells) < len(self.expected))


def _row_prompts(labels: dict[Any, str], kept: dict[Any, Cells]) -> dict[Any, str]:
    def aligned(texts: list[str]) -> list[str]:
        width = max(map(cell_len, texts))
        return [text + " " * (width - cell_len(text) + bool(width)) for text in texts]

    def bracketed(cells: Cells) -> str:
        values = " ".join(map(show_cell, cells.values()))
        return f"[{values if len(values) <= LONGEST_KEPT else 'as before'}]" if cells else ""

    names = aligned([label[:LONGEST_LABEL] for label in labels.values()])
    values = aligned([bracketed(kept[row]) for row in labels])
    return {
        row: f"{name}{old}{PROMPT}" for row, name, old in zip(labels, names, values, strict=True)
    }
