from random import Random

import pytest

import stepmark
from exercises.engine.shapes import Grid
from grader.audit.simulated_students import Student
from grader.reading.answers import read_answer
from grader.reading.typed_text import typed_lines
from stepmark.exam.answer_check import check
from tests.support.variety import every_kind, is_full

SCORES = Grid(("UAS", "LAS"))
THREE = Grid(("a", "b", "c"))
MATRIX = Grid(("x", "y"), ("cat", "sat", "down"))


def row(shape, typed, arithmetic=False):
    """The numbers by position, with None for an empty box, and the problems."""
    reading = read_answer(shape, typed, None, arithmetic)
    return [reading.cells.get(key) for key in shape.keys], reading.problems


@pytest.mark.parametrize(
    "typed",
    [
        "UAS = 0.5, LAS = 0.25",
        "LAS = 0.25, UAS = 0.5",
        "UAS=0.5 LAS=0.25",
        "las=.25,uas=.5",
        "LAS: 0.25\nUAS: 0.5",
        "LAS = 25% UAS = 50%",
        "LAS = 0,25; UAS = 0,5",
        "LAS=0,25,UAS=0,5",
        "UAS = 4 / 8 = 0.5, LAS ≈ 2/8",
        "LAS = both / scored = 0.25, UAS = 2 * LAS = 0.5",
        "(LAS = 0.25, UAS = 0.5)",
        '{"LAS": 0.25, "UAS": 0.5}',
    ],
)
def test_labelled_numbers_go_to_their_own_boxes(typed):
    assert row(SCORES, typed) == ([0.5, 0.25], [])


@pytest.mark.parametrize(
    ("columns", "typed", "numbers"),
    [
        (("a", "b", "c"), "c = − 3", [None, None, -3]),
        (("a", "b", "c"), "c = 3, a = _, b = 2", [None, 2, 3]),
        (("a", "b", "c"), "c = a = 0, b = 2", [0, 2, 0]),
        (("good", "(bias)"), "bias = 1, good = 2", [2, 1]),
        (("hit 1", "hit 2"), "hit 2 = 5 hit 1 = 4", [4, 5]),
        (("1-grams", "2-grams"), "2-grams=3,1-grams=4", [4, 3]),
        (("1", "2"), "2: 5, 1: 4", [4, 5]),
        (("the", "cat", "the"), "the = 1, cat = 2, the = 3", [1, 2, 3]),
    ],
)
def test_other_labels_and_rows_with_gaps(columns, typed, numbers):
    assert row(Grid(columns), typed) == (numbers, [])


@pytest.mark.parametrize(
    ("shape", "typed", "numbers"),
    [
        (THREE, "a = 100 200 300", [100, 200, 300]),
        (THREE, "a = 1,2,3", [1, 2, 3]),
        (THREE, "h: 1, 2, 3", [1, 2, 3]),
        (THREE, "x: 1\ny: 2\nz: 3", [1, 2, 3]),
        (Grid(("N", "V")), "v = 4,5", [4, 5]),
        (Grid(("1", "2")), "1: 4,5", [4, 5]),
        (Grid(("1", "2")), "2=2.0, 1=1.0", [2, 1]),
        (Grid(("cat", "sat"), ("cat",)), "cat: 4,5", [4, 5]),
    ],
)
def test_a_label_that_names_no_box_leaves_the_numbers_in_order(shape, typed, numbers):
    assert row(shape, typed) == (numbers, [])


@pytest.mark.parametrize(
    ("shape", "typed", "numbers", "cause"),
    [
        (SCORES, "x = 1, y = 2", [None, None], "is not one of the labels UAS, LAS"),
        (SCORES, "LAS = 1, y = 2", [None, 1], "is not one of the labels UAS, LAS"),
        (SCORES, "UAS = 1, UAS = 2", [None, None], "two different answers for UAS"),
        (SCORES, "UAS = 3, LAS = 1 y = 2", [3, None], "is not one number"),
        (SCORES, "LAS = abc\nUAS = 2", [2, None], "is not a number"),
        (THREE, "a = 1, 2, c = 3", [1, None, 3], "has no label"),
        (
            Grid(("the", "cat", "the")),
            "cat = 1, the = 2, the = 3",
            [None, 1, None],
            "more than one",
        ),
    ],
)
def test_what_is_unclear_is_named_and_costs_no_other_box(shape, typed, numbers, cause):
    read, problems = row(shape, typed)
    assert read == numbers
    assert cause in problems[0]


@pytest.mark.parametrize(
    ("typed", "numbers"),
    [
        ("sat: 3 4\ncat: 1 2\ndown: 5 6", [1, 2, 3, 4, 5, 6]),
        ("SAT = [3, 4]\nCat = [1, 2]", [1, 2, 3, 4, None, None]),
        ("down: 5 6; cat: 1 2", [1, 2, None, None, 5, 6]),
        ("down: 5 6 | cat: 1 2", [1, 2, None, None, 5, 6]),
        ("cat: 1 2\ndown: 5 6", [1, 2, None, None, 5, 6]),
        ("down: 5,5 6,5", [None, None, None, None, 5.5, 6.5]),
        ("down:\nsat: q * W = 3 4", [None, None, 3, 4, None, None]),
        ("cat: y = 2, x = 1\nsat: y = 4", [1, 2, None, 4, None, None]),
        # These labels do not each name a row of their own, so the order decides.
        ("b: 1 2\na: 3 4", [1, 2, 3, 4, None, None]),
        ("cat: 1 2\ncat: 3 4\ndown: 5 6", [1, 2, 3, 4, 5, 6]),
        ("cat: 1 2 | dog: 3 4", [1, 2, 3, 4, None, None]),
        ("sat = 1 2; 3 4; 5 6", [1, 2, 3, 4, 5, 6]),
    ],
)
def test_a_matrixs_rows_go_where_their_labels_say(typed, numbers):
    assert row(MATRIX, typed) == (numbers, [])


@pytest.mark.parametrize("typed", ["c: 3\na: 1", "c = 3, a = 1", "a=1 c=3", "c = 3; a = 1"])
def test_a_single_column_may_be_typed_on_one_line(typed):
    assert row(Grid(("x",), ("a", "b", "c")), typed) == ([1, None, 3], [])


def test_a_remark_under_a_matrix_moves_no_row():
    assert row(MATRIX, "down: 5 6\ncat: 1 2\nI ran out of time") == (
        [1, 2, None, None, 5, 6],
        ["'I ran out of time' was left out"],
    )


@every_kind
def test_rows_in_any_order_get_full_marks(kind):
    problem, random = stepmark.generate(kind, 0), Random(0)
    student = Student(problem, random)
    answers = student.answers
    for name, cells in student.written.items():
        if isinstance(shape := student.asked[name].step.shape, Grid):
            lines = typed_lines(shape, cells)
            answers[name] = "\n".join(reversed(lines))
    assert is_full(stepmark.mark(problem, answers))


def test_labelled_counts_may_have_thousands_or_be_left_as_arithmetic():
    assert row(Grid(("a", "b"), whole=True), "b = 1,250, a = 3") == ([3, 1250], [])
    assert row(SCORES, "LAS = 1 + 2, UAS = 3 * 56", arithmetic=True) == ([168, 3], [])


def test_labels_decide_the_marks():
    problem = stepmark.generate("metrics", 1, task="attachment")
    step, (uas, las) = list(problem.key().items())[-1]
    assert (
        stepmark.mark(problem, {step: f"LAS = {las}, UAS = {uas}"}).steps[step].verdict == "correct"
    )
    assert stepmark.mark(problem, {step: f"LAS={uas}, UAS={las}"}).steps[step].verdict == "wrong"


def test_check_reads_labels_as_the_marker_does(tmp_path):
    hints = "# columns: hit 1  hit 2\n# expects: 2 numbers, with spaces between"
    (path := tmp_path / "a.txt").write_text(f"student: 7\n{hints}\nq1.p: hit 2 = 5, hit 1 = 4")
    report = check(path)
    assert (report.read[-1], report.problems) == (("q1.p", "4 5"), [])
