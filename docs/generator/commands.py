"""Each command's usage, help and flags, from click."""

import inspect
import re
from collections.abc import Iterator
from textwrap import dedent

import click

from docs.generator.markdown import escaped, table
from stepmark.cli.main import main


def every_command() -> str:
    contexts = list(_below(click.Context(main, info_name="stepmark")))
    index = [
        (f"[{_name(each)}](#{_name(each).replace(' ', '-')})", each.command.get_short_help_str(200))
        for each in contexts
    ]
    return "\n\n".join([table(("Command", "Does"), index), *map(_section, contexts)])


def _below(parent: click.Context) -> Iterator[click.Context]:
    for name, command in getattr(parent.command, "commands", {}).items():
        if not command.hidden:
            yield (context := click.Context(command, parent, info_name=name))
            yield from _below(context)


def _name(context: click.Context) -> str:
    return context.command_path.removeprefix("stepmark ")


def _section(context: click.Context) -> str:
    command = context.command
    usage = " ".join([context.command_path, *command.collect_usage_pieces(context)])
    parts = [f"## {_name(context)}", _verbatim(usage)]
    for paragraph in inspect.cleandoc(command.help or "").split("\n\n"):
        # To click, \b starts a paragraph that must not be wrapped.
        parts.append(_verbatim(paragraph[2:]) if paragraph[0] == "\b" else escaped(paragraph))
    options = (each for each in command.params if isinstance(each, click.Option))
    flags = filter(None, (option.get_help_record(context) for option in options))
    if rows := [(f"`{flag}`", escaped(_with_plain_range(meaning))) for flag, meaning in flags]:
        parts.append(table(("Option", "Meaning"), rows))
    return "\n\n".join(parts)


def _with_plain_range(meaning: str) -> str:
    """click writes "0 to 50" as `0<=x<=50`."""
    return re.sub(r"x>=(\d+)", r"\1 or more", re.sub(r"(\d+)<=x<=(\d+)", r"\1 to \2", meaning))


def _verbatim(text: str) -> str:
    return f"```text\n{dedent(text)}\n```"
