import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
import zxingcpp

import stepmark
from stepmark.exam import definition, print_files, print_run
from stepmark.exam.folder import ExamFolder, file_stem
from stepmark.store.connection import open_store
from tests.support.pdfs import PIXELS_PER_MM, page_pictures, page_texts


def test_each_student_gets_their_own_sheet_answer_file_and_key(desk):
    assert "Next:" in desk.build().splitlines()[-1]
    assert list(desk.files("exam/handout/*")) == ["007.pdf", "007.txt", "s02.pdf", "s02.txt"]
    problems = desk.problems()
    assert list(problems) == ["007", "s02"]
    assert problems["007"]["q1"] != problems["s02"]["q1"]
    assert problems["007"]["q2"] == problems["s02"]["q2"]
    assert "0.69" in page_texts("exam/keys/007.pdf")[-1]


def test_handouts_hold_neither_an_answer_nor_the_seed(built):
    text = "".join(page_texts("exam/handout/007.pdf")) + built.read("exam/handout/007.txt")
    assert not [secret for secret in ("0.69", "0.22", "a secret") if secret in text]
    assert b"a secret for the tests" not in Path("exam/stepmark.db").read_bytes()


def test_the_print_file_starts_each_student_on_a_new_leaf(built):
    pages = page_texts("exam/print/sheets-01.pdf")
    assert [at % 2 for at, text in enumerate(pages) if "Page 1 of" in text] == [0, 0]
    assert all(("Student Seven" in text) != ("Student Two" in text) for text in pages)


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_each_pages_code_leads_to_where_its_boxes_are(desk, paper):
    desk.edit("exam.toml", "seed =", f'paper = "{paper}"\nseed =')
    desk.build("--no-keys")
    for number, picture in enumerate(page_pictures("exam/handout/007.pdf"), 1):
        (code,) = zxingcpp.read_barcodes(picture[::2, ::2])
        _, exam, sheet, layout, page = code.text.split(":")
        with open_store(Path("exam/stepmark.db")) as store:
            assert (exam, sheet, int(page)) == (store.exam().code, store.sheets()[0].code, number)
            positions = store.layout(sheet, layout).positions
        assert sum(box["question"] == "q2" for box in positions["boxes"]) == 4

        def darkest(x, y, picture=picture):
            column, row = round(x * PIXELS_PER_MM), round(y * PIXELS_PER_MM)
            return picture[row - 2 : row + 2, column - 2 : column + 2].min()

        assert all(darkest(x + side / 2, y + side / 2) == 0 for x, y, side in positions["corners"])
        for box in (box for box in positions["boxes"] if box["page"] == number):
            x, y, width, height = (box[name] for name in ("x", "y", "width", "height"))
            assert max(darkest(x, y), darkest(x + width, y + height)) < 100
            assert darkest(x + 1, y + 1) == darkest(x + width / 2, y + height / 2) == 255


def test_names_stay_text_and_ids_stay_inside_the_folder(desk):
    name = "A_b & 5% #{x} <s> $1$"
    desk.write("roster.csv", f"id,name\n../a,{name}\n..\\a,=1+1\nCON,Tëst Łøñ\n")
    desk.build("--no-keys")
    assert len(desk.files("**/*.pdf")) - 1 == len(desk.files("exam/handout/*.pdf")) == 3
    assert name in page_texts(f"exam/handout/{file_stem('../a')}.pdf")[1]
    desk.grade()
    assert "'=1+1" in desk.read("exam/results/gradebook.csv")
    assert "Tëst Łøñ" in desk.read("exam/results/gradebook.csv")


def test_a_name_that_no_font_can_print_is_warned_of(desk):
    desk.write("roster.csv", "id,name\n1,Student \U0010fffd\n")
    for _ in range(2):
        assert "(1): no font here can print" in desk.build("--no-keys")


def test_building_again_changes_nothing(built):
    before = built.files("exam/*/*")
    assert "0 sheets printed" in built.build("--no-keys")
    assert built.files("exam/*/*") == before


def test_a_late_student_leaves_the_others_as_they_were(built):
    problems, files = built.problems(), built.files("exam/handout/*")
    built.edit("roster.csv", "007", "late,Student Late\n007")
    built.build("--no-keys")
    assert list(built.problems()) == ["late", "007", "s02"]
    assert problems.items() <= built.problems().items()
    assert files.items() <= built.files("exam/handout/*").items()


def test_only_what_is_new_or_damaged_is_looked_at_again(built, monkeypatch):
    looked_at, print_one = [], print_run.print_one
    monkeypatch.setattr(
        print_run, "print_one", lambda job: looked_at.append(job.sheet.student.id) or print_one(job)
    )
    before = built.files("exam/handout/*")
    built.edit("roster.csv", "007", "late,Student Late\n007")
    built.write("exam/handout/s02.txt", "typed over")
    built.build("--no-keys")
    assert looked_at == ["late", "s02"]
    assert built.files("exam/handout/*")["s02.txt"][0] == before["s02.txt"][0]
    built.build()
    assert list(built.files("exam/keys/*")) == ["007.pdf", "late.pdf", "s02.pdf"]


def test_corrected_wording_is_reprinted_with_the_same_problems(built):
    problems = built.problems()
    built.edit("exam.toml", "NLP I/II", "NLP resit")
    built.build("--no-keys")
    assert built.problems() == problems
    assert "NLP resit" in page_texts("exam/print/sheets-01.pdf")[0]


def test_issued_problems_outlive_a_change_to_the_generator(built, monkeypatch):
    problems = built.problems()
    monkeypatch.setattr(definition, "draw", lambda *_: stepmark.generate("cle", 1, "easy"))
    built.build()
    assert built.problems() == problems


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("a secret", "another secret", "the seed changed"),
        ('"easy"', '"hard"', "the difficulty of question q1 changed"),
        ("0.8,", "0.6,", "the givens of question q2 changed"),
        ("points = 6", 'points = 6\nid = "tree"', "question q1 is gone"),
    ],
)
def test_a_changed_exam_never_replaces_issued_problems(built, old, new, reason):
    problems, files = built.problems(), built.files("exam/*/*")
    built.edit("exam.toml", old, new)
    assert reason in built.build(status=2)
    assert (built.problems(), built.files("exam/*/*")) == (problems, files)


def test_a_rebuild_cannot_change_marks_that_are_given(built):
    built.grade(built.write("a.json", built.perfect("007")))
    built.edit("exam.toml", "points = 6", "points = 8")
    assert "went from 6 to 8 points" in built.build(status=2)


def test_ids_that_lost_their_zeros_are_not_taken_for_new_students(built):
    built.edit("roster.csv", "007", "7")
    assert "leading zeros" in built.build(status=2)


def test_a_preview_issues_nothing(desk):
    desk.run("build", "exam.toml", "--variants", 40, "--out", "exam", "--preview")
    assert len(desk.files("exam/preview/*.pdf")) == 6
    assert [path.name for path in Path("exam").iterdir()] == ["preview"]


def test_too_few_distinct_problems_are_reported(desk, monkeypatch):
    monkeypatch.setattr(definition, "draw", lambda *_: stepmark.generate("cle", 1, "easy"))
    assert "q1 has only 1 distinct problem" in desk.build("--no-keys")


def test_an_instructors_template_replaces_the_built_in_one(desk):
    desk.run("init", "--templates")
    desk.edit("exam.toml", "seed =", 'templates = "my-templates"\nseed =')
    desk.edit("my-templates/cover.typ.j2", "[Instructions]", "[House rules]")
    desk.build("--no-keys")
    assert "House rules" in page_texts("exam/handout/007.pdf")[0]


@pytest.mark.parametrize("fault", ["{{ paper.rooom }}", "#rooom"])
def test_an_undefined_name_in_a_template_fails_the_build(desk, fault):
    desk.write("mine/cover.typ.j2", f"#let cover(name, id) = [{fault}]")
    desk.edit("exam.toml", "seed =", 'templates = "mine"\nseed =')
    assert "rooom" in desk.build(status=2)
    assert not Path("exam").exists()


def test_two_commands_cannot_work_in_one_folder(built):
    with ExamFolder(Path("exam")).locked():
        assert "another stepmark command" in built.grade(status=2)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_build_finishes_as_if_undisturbed(desk, how):
    def command(out):
        words = f"build exam.toml --variants 80 --no-keys --out {out}"
        return [sys.executable, "-m", "stepmark", *words.split()]

    process = subprocess.Popen(command("exam"), stderr=subprocess.PIPE, text=True)
    while not Path("exam/handout/002.pdf").exists() and process.poll() is None:
        time.sleep(0.01)
    process.send_signal(how)
    assert "Traceback" not in process.communicate()[1]
    assert process.returncode != 0
    for out in ("exam", "calm"):
        subprocess.run(command(out), check=True)
    resumed, calm = (desk.files(f"{out}/handout/*").items() for out in ("exam", "calm"))
    assert {name: data for name, (data, _) in resumed} == {name: data for name, (data, _) in calm}


def test_a_latecomer_joins_the_last_print_file_but_a_roster_sorted_anew_is_followed(
    desk, monkeypatch
):
    monkeypatch.setattr(print_files, "SHEETS_PER_PRINT_FILE", 4)
    desk.write("exam.toml", 'title = "T"\nseed = "a long secret"\nquestion = [{ kind = "bpe" }]')

    def in_print_files(ids):
        desk.write("roster.csv", "\n".join(["id", *ids]))
        desk.build("--no-keys")
        texts = ("".join(page_texts(path)) for path in sorted(Path("exam/print").iterdir()))
        return [sorted(filter(text.__contains__, ids), key=text.index) for text in texts]

    ids = [f"id{number}" for number in range(10)]
    assert in_print_files(ids) == [ids[:4], ids[4:8], ids[8:]]
    assert in_print_files(["id-late", *ids]) == [ids[:4], ids[4:8], ["id-late", *ids[8:]]]
    ids.reverse()
    assert in_print_files(ids) == [ids[:4], ids[4:8], ids[8:]]
