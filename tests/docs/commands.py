"""The `stepmark` commands in a page's code, and which of them a test can run."""

import re
import shlex

import click

from stepmark.cli.main import main

# These wait for browsers, or name a server on another machine, so they are only parsed.
LIVE = {"mail", "preview", "serve", "push", "pull"}
PLACEHOLDER = r"\[?[A-Z]{1,6}(\.toml)?(\.\.\.)?\]?"


def commands_in(code):
    if code.language in ("sh", "console", None):
        for line in code.text.replace("\\\n", " ").splitlines():
            if found := re.match(r"(?:\$ )?(?:\w+=\S* )*stepmark (.*)", line):
                yield shlex.split(found[1], comments=True)


def command_of(words):
    command = main
    while isinstance(command, click.Group) and words and not words[0].startswith("-"):
        assert words[0] in command.commands, f"there is no command {words[0]}"
        command, words = command.commands[words[0]], words[1:]
    return command, words


def can_run(code, words):
    """A sentence may only mention a command, or put a placeholder in it. Its flags must exist."""
    command, rest = command_of(words)
    flags = {flag for each in command.get_params(click.Context(command)) for flag in each.opts}
    assert {word for word in rest if re.match("--?[a-z]", word)} <= flags, str(code)
    if isinstance(command, click.Group) or any(re.fullmatch(PLACEHOLDER, w) for w in rest):
        return False
    try:
        command.make_context(words[0], list(rest))
    except (click.MissingParameter, click.BadOptionUsage):
        if code.language:
            raise
        return False
    return words[0] not in LIVE
