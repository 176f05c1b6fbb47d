"""Every `stepmark` command in the manual. A page's commands run in order, in one folder."""

import re
import shlex
import shutil
from pathlib import Path

import click
import pytest

from stepmark.cli.main import main
from stepmark.exam.built_exam import at_work_in
from tests.docs.commands import can_run, commands_in
from tests.docs.manual import PAGES, ROOT, WALKTHROUGHS, Code, code_in, name_of

SHEET_CODE = r"[A-Z2-7]{10}"


def as_on_this_desk(words, spares):
    """An audit tries fewer variants, and a made-up sheet code stands for a real spare."""
    if words[0] == "audit":
        return [*words, "--seeds", "10"]
    for code in (word for word in words if re.fullmatch(SHEET_CODE, word)):
        with at_work_in(Path(words[1])) as session:
            unused = [sheet.code for sheet in session.exam().sheets if not sheet.student.id]
        spares.setdefault(code, unused[0])
    return [spares.get(word, word) for word in words]


def commands_on(page):
    return [(code, words) for code in code_in(page) for words in commands_in(code)]


OTHER_PAGES = [page for page in PAGES if page not in WALKTHROUGHS and commands_on(page)]


@pytest.mark.parametrize("page", OTHER_PAGES, ids=name_of)
def test_a_reader_can_follow_the_page(reader, page):
    if page.stem == "own-kinds":
        shutil.copy(ROOT / "examples" / "edit-distance" / "exam.toml", ".")
    spares, done = {}, []
    for code, words in commands_on(page):
        if not can_run(code, words) or (code.language is None and words in done):
            continue
        if words == ["init"]:
            Path("exam.toml").unlink()
            shutil.rmtree("midterm")
        if words[0] == "scan":
            shutil.copy(min(Path(words[1], "handout").glob("*.pdf")), "pile.pdf")
        if "U1" in words:
            reader.run("grade", "midterm", reader.write("stray.txt", "q1.total: 5"), status=1)
        print(code, "stepmark", shlex.join(words))
        reader.run(*as_on_this_desk(words, spares))
        done.append(words)


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ("stepmark mark midterm", AssertionError),
        ("stepmark serve midterm --listen 80", AssertionError),
        ("stepmark push midterm", click.MissingParameter),
        ("stepmark serve --port eighty", click.BadParameter),
    ],
)
def test_a_faulty_command_is_caught_even_if_it_is_never_run(line, fault):
    code = Code(PAGES[0], 1, "sh", line)
    (words,) = commands_in(code)
    with pytest.raises(fault):
        can_run(code, words)


def test_every_command_is_explained_outside_the_generated_list():
    written = [page for page in PAGES if page.name != "commands.md"]
    text = " ".join(code.text for page in written for code in code_in(page))
    assert [name for name in main.commands if f"stepmark {name}" not in text] == []
