"""The `export` command. Each module here offers its formats as `COMMANDS`."""

from importlib import import_module
from pkgutil import iter_modules

import click


@click.group(
    subcommand_metavar="FORMAT DIR [--out FILE]",
    context_settings={"token_normalize_func": str.lower},
)
def export() -> None:
    """Write grades, questions or practice for use elsewhere.

    FORMAT is one of the commands below, as in `stepmark export canvas midterm`.
    """


for module in iter_modules(__path__, f"{__name__}."):
    for command in import_module(module.name).COMMANDS:
        export.add_command(command)
