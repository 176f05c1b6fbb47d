"""The drill's output and input."""

import io
import re
import sys
from collections.abc import Iterable
from contextlib import suppress

from rich.console import RenderableType
from rich.text import Text

from exercises.engine.blocks import Block
from templates.terminal.blocks import drawn, indented
from templates.terminal.console import CONTROL_CHARACTERS, TextConsole

LONGEST_LINE = 20_000
LONGEST_ECHO = 200


def _printable(text: str) -> str:
    return CONTROL_CHARACTERS.sub(" ", text)


class Screen:
    def __init__(self) -> None:
        self.console = TextConsole()
        self.is_live = bool(sys.stdin) and sys.stdin.isatty() and sys.stdout.isatty()
        self.lines_shown = 0
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(errors="replace")
        if self.is_live:
            with suppress(ImportError):  # Windows has none, and its console edits lines itself.
                import readline  # noqa: F401

    def show(self, *renderables: RenderableType) -> None:
        with self.console.capture() as capture:
            for renderable in renderables:
                self.console.print(renderable)
        self._write(re.sub(r" +$", "", capture.get(), flags=re.MULTILINE))

    def draw(self, blocks: Iterable[Block]) -> None:
        self.show(*map(drawn, blocks))

    def say(self, text: str = "", style: str = "") -> None:
        self.show(Text(_printable(text), style))

    def remark(self, text: str, style: str = "", lead: str = "") -> None:
        """An indented paragraph, which starts with `lead` in bold."""
        words = Text.assemble((_printable(lead), "bold"), _printable(text), style=style)
        self.show(indented(words))

    def command(self, lead: str, words: str) -> None:
        """Never wrapped, so that it can be copied whole."""
        with self.console.capture() as capture:
            fits = len(f"{lead} {words}") <= self.console.width
            text = Text(_printable(f"{lead} {words}" if fits else f"{lead}\n{words}"), "dim")
            self.console.print(text, soft_wrap=True)
        self._write(capture.get())

    def verbatim(self, text: str) -> None:
        """Lines that are laid out already."""
        self._write(_printable(text))

    def read(self, prompt: str) -> str:
        """Raises EOFError at the end of input."""
        prompt = _printable(prompt)
        try:
            # Passing the prompt to `input` keeps Backspace from erasing it.
            line = input(prompt) if self.is_live else self._read_piped(prompt)
        except (EOFError, KeyboardInterrupt):
            self._write("\n")
            raise
        self.lines_shown += self.is_live
        return _printable(line[: LONGEST_LINE + 1]).strip()

    def _read_piped(self, prompt: str) -> str:
        self._write(prompt)
        line = rest = sys.stdin.readline(LONGEST_LINE + 1) if sys.stdin else ""
        if not line:
            raise EOFError
        while rest and not rest.endswith("\n"):
            rest = sys.stdin.readline(LONGEST_LINE)
        self._write(_printable(line[:LONGEST_ECHO]).strip() + "\n")
        return line

    def _write(self, text: str) -> None:
        self.lines_shown += text.count("\n")
        sys.stdout.write(text)
        sys.stdout.flush()
