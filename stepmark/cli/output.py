"""What the commands print with."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

from stepmark.command_lines import command_line as command_line

PATH = click.Path(path_type=Path)
SOME_SET_ASIDE = 1
INTERRUPTED = 130


def _harmless(text: str) -> str:
    """A file's name or content must not be able to drive the terminal."""
    return "".join(c if c.isprintable() or c == "\n" else " " for c in text)


def say(text: str = "") -> None:
    click.echo(_harmless(text))


def warn(text: str) -> None:
    click.echo(_harmless(text), err=True)


def say_json(value: Any) -> None:
    click.echo(json.dumps(value, indent=2))


def file_fault(error: OSError) -> str:
    """The place and the cause, and what to do before trying again."""
    place = f"{error.filename2 or error.filename}: " if error.filename else ""
    # Windows denies access to a file that is open.
    is_denied = isinstance(error, PermissionError)
    advice = "Close it if it is open in Excel or another program" if is_denied else "Mend that"
    return f"{place}{error.strerror or error}. {advice}"


def show(renderables: Iterable[Any]) -> None:
    from templates.terminal.console import TextConsole

    console = TextConsole()
    for renderable in renderables:
        console.print(renderable)
        console.print()


def progress_bar(results: Iterable[Any], total: int, title: str) -> Iterable[Any]:
    if total < 4:
        return results
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    hidden = not console.is_terminal
    return track(results, f"{title:8}", total, console=console, transient=True, disable=hidden)
