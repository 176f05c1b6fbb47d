"""The `drill` command."""

import secrets
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from exercises.errors import InputError
from stepmark.cli import output
from stepmark.cli.kind_options import DIFFICULTY, check_own_question, kind_options, setting

if TYPE_CHECKING:
    from stepmark.practice.screen import Screen


@click.command()
@click.argument("kinds", nargs=-1, metavar="[KIND]...")
@click.option(
    "--seed",
    type=int,
    help="Get the same problem or mock exam again. A seed gives the same problem as in `show`.",
)
@click.option(
    "--difficulty",
    type=DIFFICULTY,
    help="The size of the problems.  [default: chosen from your history; medium with --seed]",
)
@click.option(
    "--count",
    type=click.IntRange(min=1),
    help="Stop after this many problems.  [default: when you quit; one with --seed or --worked]",
)
@kind_options
@click.option("--worked", is_flag=True, help="Step through a solved example.")
@click.option(
    "--stats",
    is_flag=True,
    help="Show how well you know each kind, your recurring mistakes, and what is due for practice.",
)
@click.option(
    "--exam", type=click.Path(path_type=Path), metavar="FILE", help="Sit a mock exam from FILE."
)
@click.option(
    "--trust",
    is_flag=True,
    help="If the mock exam has kinds written in Python, run them without asking first.",
)
def drill(
    kinds: tuple[str, ...],
    seed: int | None,
    difficulty: Any,
    count: int | None,
    options: tuple[str, ...],
    worked: bool,
    stats: bool,
    exam: Path | None,
    trust: bool,
) -> None:
    """Practise in the terminal.

    With no KIND, it picks the kinds that your history says are due for practice.

    \b
    Examples:
      stepmark drill
      stepmark drill attention -o causal=true
      stepmark drill cle --worked
      stepmark drill --exam practice.toml

    Your history is kept in your data folder, or in STEPMARK_HOME.
    """
    shapes_problems = difficulty or count or options or worked
    if stats and (shapes_problems or exam or seed is not None):
        raise click.UsageError("--stats can go with kinds, but with no other option.")
    if exam and (shapes_problems or kinds):
        raise click.UsageError("The exam file sets the questions, so --exam takes only --seed.")
    if options and not kinds:
        raise click.UsageError("-o sets an option of a kind, so name the KIND too.")
    from exercises.catalogue import kind_names
    from stepmark.practice.history import History, history_path
    from stepmark.practice.progress import progress_by_kind
    from stepmark.practice.recipe import SEEDS
    from stepmark.practice.screen import Screen
    from stepmark.practice.session import Request, Session, utc_now
    from stepmark.practice.stats import show_stats

    for kind in kinds:
        check_own_question(kind)
    request = Request(kinds, seed, difficulty, dict(map(setting, options)), count, worked)
    screen, history = Screen(), History(history_path(), kind_names(), output.warn)
    try:
        if stats:
            show_stats(screen, progress_by_kind(history.attempts, request.sources()), utc_now())
        elif exam:
            from stepmark.practice.mock_exam import sit_exam

            if not trust:
                _ask_before_running_python(screen, exam)
            sit_exam(screen, history, exam, secrets.randbelow(SEEDS) if seed is None else seed)
        else:
            Session(screen, history, request).run()
    except KeyboardInterrupt:
        raise SystemExit(output.INTERRUPTED) from None


def _ask_before_running_python(screen: "Screen", exam: Path) -> None:
    """A practice file looks like data, and may have come from anyone."""
    from stepmark.files.text import read_settings
    from stepmark.own_kinds import read_own_kind

    questions = read_settings(exam).get("question")
    entries = questions if isinstance(questions, list) else []
    kinds = dict.fromkeys(str(each.get("kind")) for each in entries if isinstance(each, dict))
    files = {kind: own for kind in kinds if (own := read_own_kind(kind, exam.parent))}
    programs = [str(exam.parent / kind) for kind, own in files.items() if own.is_python]
    if not programs:
        return
    screen.say(
        f"{exam} needs to run Python that is not part of stepmark: {', '.join(programs)}. "
        "It could do anything that you can do on this computer, so say yes only if you trust "
        "whoever gave it to you."
    )
    with suppress(EOFError):
        if screen.read("Run it? [y/N] ").lower() in ("y", "yes"):
            return
    raise InputError(f"{exam}: its Python was not run. To allow it, answer yes, or add --trust.")
