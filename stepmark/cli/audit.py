"""The `audit` command."""

from collections.abc import Iterator
from pathlib import Path
from textwrap import fill
from typing import TYPE_CHECKING, Any

import click

import stepmark
from exercises.engine.difficulty import DIFFICULTIES
from exercises.errors import counted
from stepmark.cli.kind_options import DIFFICULTY, kind_options, setting
from stepmark.cli.output import command_line, progress_bar, say, say_json

if TYPE_CHECKING:
    from stepmark.exam.definition import Question
    from stepmark.exam.proofing import Proof
    from stepmark.jobs.audit import Audit

UNFAIR = 1


@click.command()
@click.argument("subjects", metavar="(KIND... | EXAM.toml)", nargs=-1, required=True)
@click.option(
    "--seeds",
    type=click.IntRange(10, 100_000),
    default=100,
    show_default=True,
    help="How many variants of each question to try.",
)
@click.option(
    "--difficulty",
    type=DIFFICULTY,
    help="Try a KIND at this difficulty only.  [default: all three]",
)
@kind_options
@click.option("--markdown", is_flag=True, help="Print the figures as one Markdown table.")
@click.option("--json", "as_json", is_flag=True, help="Print the findings as JSON.")
def audit(
    subjects: tuple[str, ...],
    seeds: int,
    difficulty: str | None,
    options: tuple[str, ...],
    markdown: bool,
    as_json: bool,
) -> None:
    """Have simulated students sit an exam or a kind, to see if it is fair.

    KIND is a kind's name, a TOML or Python file that defines one, or `all`. Exits with 1 if a
    question is unfair, and gives a seed that shows it.
    """
    from grader.marking.policy import USUAL_METHOD_COST, Policy
    from stepmark.exam.exam_file import read_exam_file
    from stepmark.exam.proofing import proof_of
    from stepmark.exam.workers import Workers
    from stepmark.jobs.audit import audit as run_audit
    from stepmark.own_kinds import is_kind_file

    folder, policy = Path(), Policy(method_cost=USUAL_METHOD_COST)
    is_exam = _is_exam_file(subjects[0])
    if is_exam:
        if subjects[1:] or difficulty or options:
            raise click.UsageError("An exam file sets its own kinds, difficulties and options.")
        definition, _ = read_exam_file(Path(subjects[0]), default_seed="not needed")
        questions = [question for question in definition.counted if not question.is_open]
        folder, policy = (
            Path(subjects[0]).parent,
            Policy(definition.follow_through, definition.working, definition.method_cost),
        )
        names = [_kind_as_typed(question, folder) for question in questions]
    else:
        kinds = stepmark.kinds() if subjects == ("all",) else subjects
        settings = dict(map(setting, options))
        found_in = [(kind, _questions(kind, difficulty, settings)) for kind in kinds]
        questions = [question for _, each in found_in for question in each]
        names = [kind for kind, each in found_in for _ in each]
    audits = []
    with Workers(progress_bar) as workers:
        for name, found in zip(
            names, run_audit(questions, folder, policy, seeds, workers), strict=True
        ):
            audits.append(found)
            if markdown:
                say("\n".join(_table_lines(found, is_exam, with_header=len(audits) == 1)))
            elif not as_json:
                _report(found, is_exam, name, folder)
    unfair = sum(bool(found.faults) for found in audits)
    proof = proof_of(definition) if is_exam else None
    if proof and not as_json:
        say("\n" * markdown + proof.note)
        for warning in proof.warnings:
            say(f"Warning: {warning}")
    if as_json:
        whole = {"fair": not unfair, "seeds": seeds, "questions": list(map(_json, audits))}
        say_json(whole | (_proof_json(proof) if proof else {}))
    elif markdown:
        for found in audits:
            for fault in found.faults:
                say(f"\n{_title(found, is_exam)} is unfair at seed {fault.seed}: {fault.message}.")
    elif unfair:
        say(f"Unfair: {unfair} of {len(audits)}. Next: mend that, and audit again.")
    else:
        warned = sum(len(each.warnings) for each in (*audits, proof) if each)
        caution = f", with {counted(warned, 'warning')}" if warned else ""
        is_own_question = not is_exam and is_kind_file(subjects[0])
        words = ("preview", subjects[0]) if is_own_question else ("build", "--preview")
        say(f"Nothing unfair was found{caution}. Next: proofread with `{command_line(*words)}`.")
    if unfair:
        raise SystemExit(UNFAIR)


def _proof_json(proof: "Proof") -> dict[str, Any]:
    time = {"minutes": proof.total_minutes, "duration": proof.allowed_minutes}
    return {"working_time": time | {"questions": proof.minutes}, "warnings": proof.warnings}


def _is_exam_file(subject: str) -> bool:
    """A TOML file with steps is a single question, not an exam."""
    from stepmark.files.text import read_settings

    is_settings = subject.lower().endswith((".toml", ".json"))
    return is_settings and "step" not in read_settings(Path(subject))


def _questions(kind: str, difficulty: str | None, options: dict[str, Any]) -> list["Question"]:
    """One for each difficulty that can make a difference."""
    from stepmark.exam.exam_file import read_question
    from stepmark.own_kinds import read_own_kind

    own = read_own_kind(kind, Path())
    has_sizes = not own or own.is_python or "difficulty" in own.source
    levels = DIFFICULTIES if has_sizes and not difficulty else [difficulty or "medium"]
    entries = (options | {"id": "q1", "kind": kind, "difficulty": level} for level in levels)
    questions = [read_question(entry, Path(), kind) for entry in entries]
    return [question.model_copy(update={"id": question.kind}) for question in questions]


def _kind_as_typed(question: "Question", folder: Path) -> str:
    """Empty if `show` cannot name it."""
    if question.own_kind is None:
        return question.kind
    return "" if question.own_kind.is_inline else str(folder / question.own_kind.file)


def _title(found: "Audit", is_exam: bool) -> str:
    question = found.question
    size = question.difficulty if question.givens is None else "own givens"
    return f"{question.id + ': ' if is_exam else ''}{question.kind}, {size}"


def _report(found: "Audit", is_exam: bool, kind: str, folder: Path) -> None:
    from grader.audit.targets import TARGETS, shown

    say(f"{_title(found, is_exam)}: {'UNFAIR' if found.faults else 'fair'}")
    for name, figure in found.figures.items():
        target = TARGETS[name]
        bound = f"at {'least' if target.at_least else 'most'} {shown(name, target.limit)}"
        say(f"  {target.meaning:53}{shown(name, figure):>6}   {bound if target.limit else 'none'}")
    notes = [f"Note: {note}" for note in found.question.notes(folder)] if found.figures else []
    for line in (*notes, *(f"Warning: {warning}." for warning in found.warnings)):
        say(fill(line, 80, initial_indent="  ", subsequent_indent="    "))
    for fault in found.faults:
        say(fill(f"Unfair: {fault.message}.", 80, initial_indent="  ", subsequent_indent="    "))
        if found.question.givens is None and kind:
            command = _showing(found.question, kind, fault.seed, folder)
            say(f"    Seed {fault.seed} shows it: {command}")
    say()


def _showing(question: "Question", kind: str, seed: int, folder: Path) -> str:
    from exercises.engine.material import file_options
    from stepmark.options import as_typed

    options = as_typed(question.options)
    for name in file_options(question.find_kind().options).keys() & options:
        options[name] = str(folder / options[name])
    flags = [word for name, value in options.items() for word in ("-o", f"{name}={value}")]
    words = ["--seed", seed, "--difficulty", question.difficulty, *flags, "--solution"]
    return command_line("show", kind, *words)


def _table_lines(found: "Audit", is_exam: bool, with_header: bool) -> Iterator[str]:
    from grader.audit.targets import TARGETS, shown

    if with_header:
        yield f"| question | {' | '.join(TARGETS)} |"
        yield "|---" + "|--:" * len(TARGETS) + "|"
    cells = [shown(name, found.figures[name]) if name in found.figures else "" for name in TARGETS]
    yield f"| {_title(found, is_exam)} | {' | '.join(cells)} |"


def _json(found: "Audit") -> dict[str, Any]:
    return {
        "id": found.question.id,
        "kind": found.question.kind,
        "difficulty": found.question.difficulty if found.question.givens is None else None,
        "fair": not found.faults,
        "figures": {name.replace(" ", "_"): figure for name, figure in found.figures.items()},
        "faults": [vars(fault) for fault in found.faults],
        "warnings": found.warnings,
    }
