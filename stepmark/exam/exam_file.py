"""Reading the exam file."""

from base64 import b64encode
from collections.abc import Container, Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from exercises.catalogue import find_kind
from exercises.engine.givens import Conventions
from exercises.engine.kind import given_fields, model_for, tasks_of
from exercises.engine.material import file_options
from exercises.engine.open_question import OPEN
from exercises.engine.problem import from_givens
from exercises.engine.validation import validated
from exercises.errors import InputError, quoted
from stepmark.exam.definition import Definition, Id, Question, QuestionFields, Settings
from stepmark.exam.instructor_text import with_text_read
from stepmark.exam.late_rules import Late
from stepmark.exam.online.rules import Online
from stepmark.exam.sections import Section, gathered, with_exact_ids
from stepmark.exam.tries import further_tries
from stepmark.files.images import read_image
from stepmark.files.text import read_settings
from stepmark.options import read_options
from stepmark.own_kinds import INLINE, inline_kind, loaded, read_own_kind


class _File(Settings):
    seed: Annotated[Id, Field(min_length=1)]
    """A long secret, from which every student's problems follow. `init` makes one up. Keep it from
    students."""
    question: list[dict[str, Any]] = Field(min_length=1, max_length=50)
    """The questions, each under its own `[[question]]`."""
    section: list[Section] = Field(default_factory=list, max_length=50)
    """Parts of the paper, choices and pools, each under its own `[[section]]`."""


def read_exam_file(path: Path, default_seed: str | None = None) -> tuple[Definition, str]:
    """The exam, and its secret seed. Only a practice file can do without one of its own."""
    return exam_from(({"seed": default_seed} if default_seed else {}) | read_settings(path), path)


def exam_from(fields: Mapping[str, Any], path: Path) -> tuple[Definition, str]:
    """As if the file at `path` held these fields."""
    for name in ("question", "section"):
        if isinstance(fields.get(name), dict):
            raise InputError(f"{path}: start each {name} with [[{name}]], in double brackets.")
    _require_fields_in_their_tables(fields, path)
    file = validated(_File, fields, str(path))
    questions: dict[str, Question] = {}
    kinds: dict[str, str] = {}
    for number, entry in enumerate(file.question, 1):
        named = f" ({quoted(entry['id'])})" if "id" in entry else f" (q{number})"
        place = f"{path}, question {number}{named}"
        own = {"id": f"q{number}"} | entry
        count = own.pop("tries", 1)
        first = read_question(own, path.parent, place)
        tries = [first, *further_tries(first, count, file.section, place)]
        for question in tries:
            if questions.setdefault(question.id.lower(), question) is not question:
                raise InputError(
                    f"{place}, field 'id': an earlier question has the id {question.id}."
                )
            kinds[question.id] = entry["kind"].strip()
        if len(tries) > 1:
            file.section.append(Section(questions=tuple(each.id for each in tries), choose=1))
    if all(question.dropped for question in questions.values()):
        raise InputError(f"{path}: every question is dropped, so there would be nothing to mark.")
    if all(question.dropped or question.bonus for question in questions.values()):
        raise InputError(f"{path}: every question is a bonus, so the exam would be out of 0.")
    settings = file.model_dump(exclude={"seed", "question", "section"})
    if file.logo:
        settings["logo"] = _picture(path.parent, file.logo, f"{path}, field 'logo'")
    if file.templates is not None:
        settings["templates"] = str(folder := (path.parent / file.templates).resolve())
        if not folder.is_dir():
            raise InputError(f"{path}, field 'templates': there is no folder {folder}.")
    by_id = {question.id: question for question in questions.values()}
    settings["sections"] = sections = tuple(with_exact_ids(file.section, by_id, str(path)))
    listed = tuple(by_id[name] for name in gathered(list(by_id), sections))
    definition = Definition(**settings, questions=listed, folder=path.parent.resolve())
    return with_text_read(definition, path, kinds), file.seed


def _require_fields_in_their_tables(fields: Mapping[str, Any], path: Path) -> None:
    """In TOML a field belongs to the heading above it, which is easy to overlook."""
    for name in filter(fields.__contains__, Online.model_fields):
        raise InputError(f"{path}, field '{name}': put this under the heading [online].")
    for name in filter(fields.__contains__, Late.model_fields):
        raise InputError(f"{path}, field '{name}': put this under the heading [late].")
    for heading in ("online", "late"):
        table = fields.get(heading)
        for name in filter(_File.model_fields.__contains__, table if type(table) is dict else ()):
            raise InputError(
                f"{path}, field '{name}': this belongs to the whole exam. "
                f"Move it above [{heading}]."
            )


def _require_no_exam_fields(entry: Mapping[str, Any], own: Container[str], place: str) -> None:
    if misplaced := [name for name in entry if name in _File.model_fields and name not in own]:
        raise InputError(
            f"{place}, field {quoted(misplaced[0])}: this belongs to the whole exam. "
            "Move it above the first [[question]]."
        )


def read_question(entry: Mapping[str, Any], folder: Path, place: str) -> Question:
    common = QuestionFields.model_fields
    if "section" in entry:
        raise InputError(f"{place}, field 'section': list the question's id in a [[section]].")
    if str(entry.get("kind", "")).strip().lower() in ("", OPEN.name, INLINE):
        _require_no_exam_fields(entry, common, place)
    # Without a kind, no other field can be an option, and a misspelt `kind` is then pointed out.
    shared = {name: value for name, value in entry.items() if name in common or "kind" not in entry}
    fields = validated(QuestionFields, shared, place)
    rest = {name: value for name, value in entry.items() if name not in common}
    if fields.kind.strip().lower() == OPEN.name:
        return _open_question(fields, rest, folder, place)
    try:
        own_kind = read_own_kind(fields.kind, folder)
        if fields.kind.strip().lower() == INLINE:
            own = {name: rest.pop(name) for name in [*rest] if name not in Conventions.model_fields}
            own_kind = inline_kind(own, fields.id)
        kind = loaded(own_kind) if own_kind else find_kind(fields.kind)
    except InputError as error:
        inner = str(error).removeprefix(f"question {fields.id}")
        cause = inner if inner != str(error) else f", field 'kind': {error}"
        raise InputError(f"{place}{cause}") from None
    # A kind's option may share its name with a field of the exam, as `layout` does.
    _require_no_exam_fields(rest, kind.options.model_fields, place)
    options = read_options(kind, rest, folder, place, common)
    known = dict(fields) | {"kind": kind.name, "own_kind": own_kind}
    if fields.givens is None:
        files = {name: rest[name] for name in file_options(kind.options) if name in rest}
        chosen = options.model_dump(mode="json", exclude=set(files), exclude_defaults=True)
        # Where the givens have a default of their own, even the options' default is a choice.
        usual = {task.givens.model_fields["decimals"].default for task in tasks_of(kind)}
        if "decimals" in rest and usual != {options.decimals}:
            chosen["decimals"] = options.decimals
        return Question(**known, options=chosen | files)
    for name in rest:
        if name not in given_fields(kind):
            raise InputError(
                f"{place}, field '{name}': this shapes a draw, and cannot go with givens."
            )
        if fields.givens.get(name, rest[name]) != rest[name]:
            raise InputError(f"{place}, field '{name}': the givens set it to something else.")
    weights = {"step_weights": fields.step_weights} if fields.step_weights else {}
    problem = from_givens(kind, rest | fields.givens | weights, f"{place}, givens")
    givens = problem.givens.model_dump(mode="json", exclude_defaults=True)
    if model_for(kind, givens) is not type(problem.givens):
        givens["task"] = problem.givens.task
    return Question(**known | {"step_weights": givens.pop("step_weights", None), "givens": givens})


def _open_question(
    fields: QuestionFields, rest: dict[str, Any], folder: Path, place: str
) -> Question:
    image = rest.pop("image", None)
    given = validated(OPEN.givens, rest | (fields.givens or {}), place, ["image", *dict(fields)])
    picture = "" if image is None else _picture(folder, str(image), f"{place}, field 'image'")
    own = {"kind": OPEN.name, "givens": given.model_dump(mode="json", exclude_defaults=True)}
    return Question(**dict(fields) | own, picture=picture)


def _picture(folder: Path, name: str, place: str) -> str:
    """In base 64."""
    try:
        return b64encode(read_image(folder / name)).decode()
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
