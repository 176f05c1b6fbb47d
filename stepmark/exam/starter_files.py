"""`init`: the files that a new exam or course starts from."""

import secrets
from datetime import date, timedelta
from pathlib import Path

from exercises.errors import InputError
from stepmark.files.text import write_whole
from templates.environment import OVERRIDABLE, render

ROSTER = "id,name,email\n" + "".join(
    f"00{number},Student {word},student{number}@example.edu\n"
    for number, word in enumerate(("One", "Two", "Three"), 1)
)
# The kind of question in each sample homework.
HOMEWORK = {"hw1": "seq2seq-loss", "hw2": "attention"}


def exam_file_text(title: str, seed: str) -> str:
    return render("exam.toml.j2", title=title, seed=seed)


def start_exam(folder: Path) -> list[Path]:
    return _start(folder, {"exam.toml": exam_file_text("NLP midterm", _new_seed())})


def start_course(folder: Path, today: date) -> list[Path]:
    """The first homework opens today and is due in a week, when the second opens."""
    files = {"course.toml": render("course.toml.j2", names=HOMEWORK)}
    for week, (name, kind) in enumerate(HOMEWORK.items()):
        opens = today + timedelta(weeks=week)
        due, closes = opens + timedelta(days=7), opens + timedelta(days=11)
        fields = {"number": week + 1, "kind": kind, "opens": opens, "due": due, "closes": closes}
        files[f"{name}.toml"] = render("homework.toml.j2", seed=_new_seed(), **fields)
    return _start(folder, files)


def _new_seed() -> str:
    return secrets.token_urlsafe(24)


def _start(folder: Path, files: dict[str, str]) -> list[Path]:
    """Writes the files, and a sample roster unless the folder has a roster already."""
    for name in files:
        if (folder / name).exists():
            raise InputError(f"{folder / name} already exists. Give another folder.")
    if not (folder / "roster.csv").exists():
        files = files | {"roster.csv": ROSTER}
    for name, text in files.items():
        write_whole(folder / name, text)
    return [folder / name for name in files]


def copy_templates(folder: Path) -> list[Path]:
    """The built-in templates, to edit. Those already in the folder are kept."""
    sources = [path for home in OVERRIDABLE for path in sorted(home.glob("*.j2"))]
    copies = {
        folder / source.name: source for source in sources if not (folder / source.name).exists()
    }
    for copy, source in copies.items():
        write_whole(copy, source.read_bytes())
    return list(copies)
