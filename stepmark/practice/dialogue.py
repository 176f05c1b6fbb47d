"""Asking for a line, and obeying the commands that work at any prompt."""

import re
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress

from exercises.engine.blocks import Table
from exercises.errors import InputError
from grader.reading.calculator import OFFER, calculate
from stepmark.practice.screen import Screen

ALIASES = {"q": "quit", "exit": "quit", "hint": "?"}
MEANINGS = {
    "?": "a hint: the idea, then the formula, then the worked step",
    "= 2*exp(1.41)": "work out a sum; = alone opens the calculator",
    "back": "start this answer again",
    "skip": "see this step worked, and go on",
    "next": "leave this problem for another",
    "problem": "show the problem again, with your answers so far",
    "quit": "stop; what you have done is kept",
}


class SkipStep(Exception):
    pass


class Back(Exception):
    pass


class NextProblem(Exception):
    pass


class Quit(Exception):
    pass


JUMPS = {"back": Back, "skip": SkipStep, "next": NextProblem, "quit": Quit}


class Dialogue:
    """`actions` are the extra commands that work at this prompt.

    A line that is one of the `answer_words` is an answer, even if it is also a command, such as
    "next".
    """

    def __init__(self, screen: Screen, meanings: Mapping[str, str] = MEANINGS) -> None:
        self.screen, self.meanings = screen, meanings
        self.actions: dict[str, Callable[[], None]] = {}
        self.answer_words: Collection[str] = ()
        # Recognises a line to ignore, such as a further RE after a trace is already complete.
        self.is_surplus: Callable[[str], bool] | None = None
        self.last_result = 0.0

    def ask(self, prompt: str, may_go_back: bool = False) -> str:
        while True:
            line = self._line(prompt)
            if self.is_surplus and line and self.is_surplus(line):
                continue
            self.is_surplus = None
            try:
                if not self._obeyed(line):
                    return line
            except Back:
                if may_go_back:
                    raise
                self.screen.remark("There is nothing to go back to here.", "dim")

    def pause(self, prompt: str, may_go_back: bool = False) -> None:
        """Wait for Enter. Piped input holds only answers, so it does not wait."""
        if self.screen.is_live:
            self.answer_words, self.is_surplus = (), None
            self.actions["?"] = lambda: self.screen.remark("Press Enter to go on.", "dim")
            with suppress(SkipStep):
                self.ask(prompt, may_go_back)

    def value_if_arithmetic(self, line: str) -> str | None:
        # "1 -2" is a row, though it could be worked out.
        if re.search(r"[*/^(+×÷√]| - |\d-\d", line):
            with suppress(InputError):
                return self._calculated(line)
        return None

    def _line(self, prompt: str) -> str:
        try:
            return self.screen.read(prompt)
        except EOFError:
            raise Quit from None

    def _obeyed(self, line: str) -> bool:
        word = line.lower()
        if word in map(str.lower, self.answer_words):
            return False
        word = word.lstrip("/:")
        command = ALIASES.get(word, word)
        if command in JUMPS:
            raise JUMPS[command]
        if command in ("=", "calc"):
            self._calculator()
        elif command.startswith(("=", "calc ")):
            self._work_out(command.removeprefix("calc").lstrip(" ="))
        elif command == "help":
            self.screen.draw([Table(["type", "for"], list(self.meanings.items()), wordy=True)])
            self.screen.remark("If a command is also a word of the problem, put / before it.")
        elif command in self.actions:
            self.actions[command]()
        else:
            return False
        return True

    def _calculator(self) -> None:
        self.screen.remark(f"{OFFER} An empty line goes back.", "dim")
        while line := self._line("  calc> "):
            if ALIASES.get(line.lower(), line.lower()) == "quit":
                break
            self._work_out(line.lstrip("= "))

    def _work_out(self, text: str) -> None:
        try:
            self.screen.remark(f"= {self._calculated(text)}", "cyan")
        except InputError as error:
            self.screen.remark(str(error), "yellow")

    def _calculated(self, text: str) -> str:
        self.last_result = calculate(text, self.last_result)
        return f"{self.last_result:.8g}"
