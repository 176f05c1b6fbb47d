"""Follows a walkthrough's fenced blocks in order, as a reader would.

- A block that starts with `# hw1.toml` is saved as that file, comment included.
- One that starts with `# hw1.toml, at the end` is added to the file.
- An `sh` block is run line by line. Installing is left out, and so are commands such as `serve`.
- In a `console` block, a command starts with `$ `, and must print each line that is shown under it.
"""

import os
import shlex
import subprocess
from pathlib import Path

from click.testing import CliRunner

from stepmark.cli.main import main
from tests.docs.commands import can_run, commands_in
from tests.docs.manual import Code
from tests.support.piles import Script
from tests.support.scanning import write_pile

INSTALLERS = {"pip", "pipx", "uv"}


def follow(code):
    if code.file:
        path = Path(code.file["name"])
        path.parent.mkdir(parents=True, exist_ok=True)
        earlier = path.read_text("utf-8") + "\n" if code.file["adds"] else ""
        path.write_text(earlier + code.text, "utf-8")
    elif code.language == "sh":
        for line in code.text.replace("\\\n", " ").splitlines():
            _run(code, line)
    elif code.language == "console":
        for exchange in ("\n" + code.text).split("\n$ ")[1:]:
            line, *shown = exchange.splitlines()
            printed = _spaced(_run(code, line))
            for each in shown:
                assert each.strip() in ("", "...") or _spaced(each) in printed, f"{code}: {printed}"
    else:
        for words in commands_in(code):
            can_run(code, words)  # A sentence only mentions a command, but its flags must exist.


def _spaced(text):
    """So that wrapping and padding make no difference, and only whole words match."""
    return f" {' '.join(text.split())} "


def _fill_in_by_hand(folder, pile):
    """first-exam.md asks the reader to sit Student Two's sheet, and to get one number wrong."""
    written = {("q1", "total"): 0.96, ("q3", "answer"): "Large scores saturate softmax"}
    write_pile(pile, Script("002", written, folder=folder).pages)


def _run(code, line):
    for words in commands_in(Code(code.page, code.line, "sh", line)):
        if not can_run(code, words):
            return ""
        if words[0] == "scan":
            _fill_in_by_hand(folder=words[1], pile=words[2])
        result = CliRunner().invoke(main, words, catch_exceptions=False)
        assert result.exit_code == 0, f"{code}: {line}\n{result.output}"
        return result.output
    match shlex.split(line, comments=True):
        case ["cd", folder]:
            os.chdir(folder)
        case [program, *_] if program not in INSTALLERS:
            return subprocess.check_output(line, shell=True, encoding="utf-8-sig")
    return ""
