"""The flags that shape a problem, which `show`, `drill` and `audit` share."""

from pathlib import Path
from typing import Any

import click

from exercises.engine.difficulty import DIFFICULTIES

DIFFICULTY = click.Choice(DIFFICULTIES, case_sensitive=False)

kind_options = click.option(
    "-o",
    "--option",
    "options",
    multiple=True,
    metavar="NAME=VALUE",
    help="Set one of the kind's options, which `stepmark kinds` lists. Repeat it for more.",
)


def setting(option: str) -> tuple[str, Any]:
    name, equals, value = (part.strip() for part in option.partition("="))
    if not equals or name in ("kind", "seed", "difficulty"):
        raise click.BadParameter("write an option of the kind as NAME=VALUE.", param_hint="-o")
    return name, value


def check_own_question(kind: str) -> None:
    """The typesetter is slow to load, so only a question in TOML waits for it."""
    if kind.strip().lower().endswith(".toml"):
        from stepmark.exam.instructor_text import check_question_file

        check_question_file(Path(kind.strip()))
