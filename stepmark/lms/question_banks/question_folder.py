"""`import`: a folder with a file for each question of some banks, and an exam that sets them."""

import re
import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from unicodedata import normalize

import tomli_w

from exercises.engine.pasted_text import unfenced
from exercises.engine.rounding import plain
from exercises.errors import InputError, printable
from stepmark.files.names import not_a_device
from stepmark.files.text import LARGEST_TABLE, decoded, read_bytes, write_whole
from stepmark.lms.question_banks.conversion import converted
from stepmark.lms.question_banks.entries import CannotImportError, Dropped, Entry, Found, Unreadable
from stepmark.lms.question_banks.gift import read_gift
from stepmark.lms.question_banks.moodle_xml import read_moodle_xml

MOST_ENTRIES = 5000
MOST_IN_AN_EXAM = 50
EXAM = "exam.toml"


@dataclass
class Imported:
    """`points` has each question's, by its file's name."""

    points: dict[str, float] = field(default_factory=dict)
    changed: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)
    exam_note: str = ""


def import_banks(banks: Sequence[Path], folder: Path) -> Imported:
    """No file is overwritten, so that importing twice loses no edits."""
    found = [each for bank in banks for each in _entries(bank)]
    entries = [each for each in found if not isinstance(each, Dropped)]
    if len(entries) > MOST_ENTRIES:
        raise InputError(f"There are {len(entries):,} questions; the limit is {MOST_ENTRIES:,}.")
    done, sources = Imported(), dict[str, str]()
    done.dropped = list(dict.fromkeys(each.what for each in found if isinstance(each, Dropped)))
    for entry in entries:
        try:
            if isinstance(entry, Unreadable):
                raise CannotImportError(entry.why)
            fields, notes = converted(entry)
        except CannotImportError as error:
            done.left_out.append(f"{entry.place}: {error}.")
            continue
        file = next(name for name in _file_names(entry) if name not in (*sources, EXAM))
        name = f"# {printable(entry.name)}\n" if entry.name else ""
        step = tomli_w.dumps(fields.pop("step")[0]).replace("\n[[", "\n[[step.")
        sources[file] = f"{name}{tomli_w.dumps(fields, multiline_strings=True)}\n[[step]]\n{step}"
        done.points[file] = plain(round(entry.points, 2)) if 0.01 <= entry.points <= 1000 else 1
        done.changed += [f"{entry.place}: {note}." for note in notes]
    for file, source in sources.items():
        if (path := folder / file).exists() and path.read_bytes() != source.encode():
            raise InputError(f"{path} already exists, and differs. Give another --out.")
    for file, source in sources.items():
        write_whole(folder / file, source)
    done.exam_note = _write_exam(folder / EXAM, done.points) if sources else ""
    return done


def _entries(bank: Path) -> Iterator[Found]:
    text = normalize("NFC", unfenced(decoded(read_bytes(bank, LARGEST_TABLE), bank)))
    is_xml = bank.suffix.lower() == ".xml" or text.lstrip().startswith(("<?xml", "<quiz"))
    return (read_moodle_xml if is_xml else read_gift)(text, str(bank))


def _file_names(entry: Entry) -> Iterator[str]:
    stem = "-".join(re.findall(r"[^\W_]+", entry.name.lower()))[:40].strip("-") or "question"
    stem = not_a_device(stem)
    return (f"{stem}.toml" if number == 1 else f"{stem}-{number}.toml" for number in count(1))


def _write_exam(path: Path, points: dict[str, float]) -> str:
    if path.exists():
        return f"{path} was there already, and is unchanged."
    head = {"version": 2, "title": "Imported questions", "seed": secrets.token_urlsafe(24)}
    questions = [
        "[[question]]\n" + tomli_w.dumps({"kind": file, "points": worth})
        for file, worth in list(points.items())[:MOST_IN_AN_EXAM]
    ]
    write_whole(path, "\n".join([tomli_w.dumps(head), *questions]))
    is_cut = len(points) > MOST_IN_AN_EXAM
    return f"{path} sets {f'the first {MOST_IN_AN_EXAM} of them' if is_cut else 'them'}."
