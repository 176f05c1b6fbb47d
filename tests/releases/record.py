"""Keep what this version of stepmark stores: `python -m tests.releases.record WHAT FOLDER`.

Run it once for each release that changes a format. What it has written is never changed.
"""

import os
import shutil
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from tests.releases.observing import run
from tests.releases.recording import course, final, marked_scripts, midterm


def copy_templates():
    run("init", "--templates")
    return [path.rename(path.name) for path in Path("my-templates").iterdir()]


# Each works in an empty folder, and gives the names of the files there that are to be kept.
RECORDERS = {
    "final": final.record,
    "midterm": midterm.record,
    "course": course.record,
    "scripts": marked_scripts.record,
    "templates": copy_templates,
}


@click.command()
@click.argument("what", type=click.Choice(RECORDERS))
@click.argument("folder", type=click.Path(resolve_path=True, path_type=Path))
def record(what, folder):
    os.environ["LOGNAME"] = "the instructor"  # Stores note who did each thing.
    with TemporaryDirectory() as scratch, chdir(scratch):
        files = {folder / name: name for name in RECORDERS[what]()}
        if taken := [kept for kept in files if kept.exists()]:
            raise click.ClickException(f"{taken[0]} is already recorded. Give a new folder.")
        for kept, name in files.items():
            kept.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(name, kept)


if __name__ == "__main__":
    record()
