"""A practice exam: the form of the real one, with nothing of it that is secret."""

from base64 import b64decode
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import tomli_w

from exercises.engine.material import file_options
from exercises.engine.pasted_text import toml_fields
from exercises.errors import InputError
from stepmark.exam.build import print_samples
from stepmark.exam.built_exam import BuiltExam, at_work_in
from stepmark.exam.definition import VERSION_2_DEFAULTS, Definition, Question, Settings
from stepmark.exam.exam_file import read_exam_file
from stepmark.exam.roster import numbered_students
from stepmark.files.text import write_whole
from stepmark.own_kinds import OwnKind, read_own_kind

HEADING = "# A practice exam. Sit a fresh variant of it with: stepmark drill --exam THIS-FILE\n\n"

# The sheets are public, so their seed must not be derived from the exam's.
PUBLIC_SEED = "practice"


@dataclass(frozen=True)
class Practice:
    file: Path
    sheets: Path
    notes: list[str]


def export_practice(source: Path, out: Path | None, sheets: int) -> Practice:
    """`source` is an exam folder, or an exam file that need not be built yet."""
    if source.is_file():
        exam, home = BuiltExam("", read_exam_file(source)[0], [], []), source.parent
    else:
        with at_work_in(source) as session:
            exam, home = session.exam(), source
    file = out or home / "practice"
    file = file if file.suffix and not file.is_dir() else file / "practice.toml"
    if file.exists() and not file.read_bytes().startswith(HEADING.strip().encode()):
        raise InputError(f"{file} already exists, and is no practice file. Give another --out.")
    notes = list(_write_file(exam.definition, file))
    definition, _ = read_exam_file(file, PUBLIC_SEED)
    folder = file.with_name(f"{file.stem}-sheets")
    students = numbered_students(sheets)
    printed = print_samples(definition, PUBLIC_SEED, students, folder, "PRACTICE", exam.sheets)
    return Practice(file, folder, notes + printed.warnings)


def _write_file(definition: Definition, file: Path) -> Iterator[str]:
    """Write the practice file, and yield a note for each way in which it differs from the exam."""
    entries = []
    for question in definition.counted:
        entry, note = _public(question)
        yield from [f"Question {question.id} {note}."] if note else []
        entries += [entry] if entry else []
    if not entries:
        raise InputError("The exam has no question that can be practised.")
    kept_ids = {entry["id"] for entry in entries}
    for own in {_shared_file(q) for q in definition.counted if q.own_kind and q.id in kept_ids}:
        path = file.with_name(own.file)
        if path.exists() and read_own_kind(own.file, file.parent) != own:
            raise InputError(f"{path} already exists, with other code. Give another --out.")
        write_whole(path, own.source)
        holds = "code" if own.is_python else "formulas, right options and rubrics"
        yield f"Share {path} too. It holds your own kind, and students can read its {holds}."
    for question in (q for q in definition.counted if q.own_kind and q.id in kept_ids):
        yield from _share_images(question, file.parent)
    kept = {"course", "duration", "paper", "follow_through", "working", "arithmetic"}
    settings = definition.model_dump(include=kept, exclude_defaults=True)
    usual = Settings(version=definition.version, title=definition.title)
    settings |= {"version": 2} if definition.version == 2 else {}
    settings |= {
        name: getattr(definition, name)
        for name in VERSION_2_DEFAULTS
        if getattr(definition, name) != getattr(usual, name)
    }
    fields = {"title": f"Practice: {definition.title}"[:150], **settings}
    # The library would put short questions on one line each, which is hard to edit.
    sections = _sections(definition, {entry["id"] for entry in entries})
    tables = [
        tomli_w.dumps({name: entry}).replace(f"[{name}]", f"[[{name}]]", 1)
        for name, own in (("section", sections), ("question", entries))
        for entry in own
    ]
    write_whole(file, HEADING + "\n".join([tomli_w.dumps(fields), *tables]))


def _share_images(question: Question, folder: Path) -> Iterator[str]:
    """Copy the images that a TOML question shows.

    Those of an intro are left out, as the intro is.
    """
    for name, image in question.images.items():
        if question.own_kind and name in unquote(question.own_kind.source):
            path, content = folder / name, b64decode(image)
            if not path.resolve().is_relative_to(folder.resolve()):
                raise InputError(f"{name} cannot be shared. Move it into its question's folder.")
            if path.exists() and path.read_bytes() != content:
                raise InputError(f"{path} already exists, and differs. Give another --out.")
            write_whole(path, content)
            yield f"Share {path} too."


def _sections(definition: Definition, practised: set[str]) -> Iterator[dict[str, Any]]:
    """The sections, without their instructions, which may be secret."""
    for section in definition.sections:
        if names := [name for name in section.questions if name in practised]:
            counts = section.model_dump(include={"choose", "draw"}, exclude_none=True)
            fewer = {field: min(count, len(names)) for field, count in counts.items()}
            yield {"title": section.title, "questions": names, **fewer}


def _shared_file(question: Question) -> OwnKind:
    assert question.own_kind
    own = question.own_kind
    return own._replace(file=f"own-{question.id}.toml") if own.is_inline else own


def _public(question: Question) -> tuple[dict[str, Any] | None, str]:
    """A question's entry in the practice file, or None, and a note on what was changed.

    Its title and intro are left out, since they may mention the exam's numbers.
    """
    if question.is_open:
        return None, "is your own open question, and is left out"
    own = question.own_kind
    if own and not own.is_python and not toml_fields(own.source).get("draw"):
        return None, "is your own, and the same for everyone, so it is left out"
    kind = question.find_kind()
    private, note = file_options(kind.options), ""
    entry: dict[str, Any] = {
        "id": question.id,
        "kind": _shared_file(question).file if own else question.kind,
        "points": question.points,
        "difficulty": question.difficulty,
    }
    entry |= {"bonus": True} if question.bonus else {}
    source = question.options if question.givens is None else question.givens
    options = {
        n: v for n, v in source.items() if n in kind.options.model_fields and n not in private
    }
    options |= {"step_weights": question.step_weights} if question.step_weights else {}
    if question.givens is not None:
        note = "has your own givens, so practice draws other numbers"
    elif private.keys() & source.keys():
        note = "draws on a file of yours, so practice uses the built-in material"
    # An option may depend on what was left out, such as a topic of a private bank.
    for chosen in (options, {}):
        if _can_be_drawn(question, chosen):
            # Other wording may speak of the exam's numbers, and other draws may lack a symbol.
            if question.wording and question.wording.symbols and not note and chosen == options:
                entry["wording"] = {"symbols": question.wording.symbols}
            return entry | chosen, note if chosen == options else f"{note}, with default options"
    return None, "cannot be drawn without your own material, and is left out"


def _can_be_drawn(question: Question, options: dict[str, Any]) -> bool:
    bare = {"givens": None, "options": options, "step_weights": options.get("step_weights")}
    try:
        question.model_copy(update=bare).drawn(PUBLIC_SEED, Path())
    except InputError:
        return False
    return True
