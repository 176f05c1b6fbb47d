"""The commands on single problems."""

import secrets
from pathlib import Path
from textwrap import fill
from typing import Any, get_args

import click

import stepmark
from stepmark.cli import output
from stepmark.cli.kind_options import DIFFICULTY, check_own_question, kind_options, setting


@click.command()
@click.argument("words", nargs=-1)
@click.option("--json", "as_json", is_flag=True, help="Print the list as JSON.")
def kinds(words: tuple[str, ...], as_json: bool) -> None:
    """List the kinds of question and their options.

    With WORDS, such as Viterbi, it lists only the kinds that mention all of them.
    """
    from exercises.catalogue import kinds_by_topic
    from exercises.engine.givens import Conventions

    topics = kinds_by_topic(" ".join(words))
    described = {name: _described(name, topic) for topic in topics for name in topics[topic]}
    if as_json:
        output.say_json([described[name] for name in sorted(described)])
        return
    if not described:
        everything = output.command_line("kinds")
        raise stepmark.InputError(f"No kind mentions all of those words. `{everything}` lists all.")
    common = _options_of(Conventions)
    for topic, names in topics.items():
        output.say(f"{topic}\n{'=' * len(topic)}")
        for kind in map(described.__getitem__, names):
            own = {name: each for name, each in kind["options"].items() if name not in common}
            _list_options(f"{kind['name']}: {kind['summary']}", own)
    _list_options("Every kind also takes:", common)
    example = output.command_line("show", next(iter(described)) if words else "cle", "--solution")
    output.say(f"Next: see one with `{example}`.")


def _list_options(heading: str, options: dict[str, Any]) -> None:
    output.say(fill(heading, 80, subsequent_indent="    "))
    for name, option in options.items():
        default = str(option["default"]).lower()
        others = [str(each) for each in option["choices"] if str(each).lower() != default]
        words = (
            f"{option['description'] or ''}{' (or ' + ', '.join(others) + ')' if others else ''}"
        )
        lead = f"  {name if option['default'] is None else f'{name} = {default}':25} "
        output.say(fill(words, 80, initial_indent=lead, subsequent_indent=" " * 28) or lead)
    output.say()


def _described(name: str, topic: str) -> dict[str, Any]:
    from exercises.catalogue import find_kind

    kind = find_kind(name)
    wording = {"name": name, "title": kind.title, "summary": kind.summary, "topic": topic}
    return {**wording, "options": _options_of(kind.options)}


def _options_of(model: Any) -> dict[str, Any]:
    return {
        option: {
            "default": field.default,
            "choices": [c for c in get_args(field.annotation) if isinstance(c, str | int)],
            "description": field.description,
        }
        for option, field in model.model_fields.items()
    }


@click.command()
@click.argument("kind")
@click.option("--seed", type=int, help="The same seed gives the same problem.  [default: random]")
@click.option(
    "--difficulty",
    type=DIFFICULTY,
    default="medium",
    show_default=True,
    help="The size of the problem.",
)
@click.option(
    "--givens",
    type=click.Path(path_type=Path),
    help="Take the problem's numbers from this TOML or JSON file, in place of a random draw.",
)
@kind_options
@click.option("--solution", is_flag=True, help="Also show the worked solution.")
@click.option("--json", "as_json", is_flag=True, help="Print the problem as JSON.")
def show(
    kind: str,
    seed: int | None,
    difficulty: Any,
    givens: Path | None,
    options: tuple[str, ...],
    solution: bool,
    as_json: bool,
) -> None:
    """Show one problem in the terminal.

    KIND is a name from `stepmark kinds`, or the file of a question or kind of your own.

    \b
    Examples:
      stepmark show cle --seed 7 --solution
      stepmark show attention -o causal=true -o decimals=3
    """
    check_own_question(kind)
    settings = dict(map(setting, options))
    if givens:
        problem, again = _own_problem(kind, givens, settings), ["--givens", str(givens)]
    else:
        seed = secrets.randbelow(100_000) if seed is None else seed
        problem = stepmark.generate(kind, seed, difficulty, **settings)
        again = ["--seed", str(seed), "--difficulty", difficulty]
    if as_json:
        fields = {
            "kind": problem.kind,
            "seed": seed,
            "givens": problem.givens.model_dump(mode="json"),
        }
        worked = {"solution": problem.solution(), "key": problem.key()}
        output.say_json(fields | worked if solution else fields)
        return
    from stepmark.own_kinds import is_kind_file
    from templates.terminal.blocks import problem_view

    output.show(problem_view(problem, solution))
    if solution and is_kind_file(kind):
        output.say(f"Next: check that it is fair with `{output.command_line('audit', kind)}`.")
    elif solution:
        output.say("Next: `stepmark init` starts an exam of your own.")
    else:
        again += [word for option in options for word in ("-o", option)]
        output.say(
            f"Next: see it worked with `{output.command_line('show', kind, *again, '--solution')}`."
        )


def _own_problem(kind: str, path: Path, settings: dict[str, Any]) -> "stepmark.Problem":
    from exercises.engine.problem import from_givens
    from stepmark.files.text import read_settings
    from stepmark.own_kinds import named_kind

    fields = read_settings(path)
    # What `show --json` printed will do as well as the bare givens.
    givens = fields["givens"] if isinstance(fields.get("givens"), dict) else fields
    return from_givens(named_kind(kind), givens | settings, str(path))
