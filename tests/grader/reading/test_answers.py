import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import stepmark
from exercises.engine.shapes import Grid, Heads, Names, Number, Trace
from exercises.parsing.transitions import MOVES
from grader.reading.answer_file import parse_answer_file
from grader.reading.answers import read_answer
from tests.support.variety import every_kind

PAIR = Grid(("a", "b"))
SQUARE = Grid(("a", "b"), ("x", "y"))
HEADS = Heads(("ROOT", "John", "saw"), ("John", "saw"))


def values(shape, answer):
    reading = read_answer(shape, answer)
    assert reading.problems == []
    return list(reading.cells.values())


@pytest.mark.parametrize(
    ("typed", "number"),
    [
        *((t, 0.42) for t in (".42", "+0.42", "0.420", "4.2e-1", "4.2E-01", "42%", "= 0.42")),
        *((t, 0.42) for t in ("4.2*10^-1", "4.2 x 10^(-1)", "4.2×10⁻¹", "4.2 \\times 10^{-1}")),
        *((t, -1.5) for t in ("−1.5", "–1.5", "- 1.5", "\u200b-1,5\u00a0", "－１．５", "-1½")),
        ("3/8", 0.375),
        ("3 ⁄ 8", 0.375),
        ("0,125", 0.125),
        ("0.685 179", 0.685179),
        ("12\u202f345", 12345),
        ("1,234.5", 1234.5),
        ("0.22 + 0.36 = 0.58", 0.58),
    ],
)
def test_the_usual_ways_to_type_a_number(typed, number):
    assert values(Number(), typed) == [pytest.approx(number)]


@pytest.mark.parametrize(
    "answer",
    ["3/0", "nan", "inf", "abc", "1e999999999", "9" * 5000, "1 2", "2²", "1.2.3", True, 10**400],
    ids=lambda answer: str(answer)[:12],
)
def test_what_is_no_number_is_unreadable(answer):
    reading = read_answer(Number(), answer)
    assert (reading.cells, len(reading.problems)) == ({}, 1)


@pytest.mark.parametrize(
    "typed",
    [
        "0,2; 0,8",
        "0,2 0,8",
        "0,2, 0,8",
        "[1/5, 4/5]",
        ".2,.8",
        "(0.2 | 0.8)",
        "0.2\n0.8",
        "20% 80%",
    ],
)
def test_the_usual_ways_to_type_a_row(typed):
    assert values(PAIR, typed) == pytest.approx([0.2, 0.8])


def test_ambiguous_commas_are_never_guessed():
    reading = read_answer(PAIR, "0,2,0,8")
    assert reading.cells == {}
    assert "decimal mark" in reading.problems[0]


@pytest.mark.parametrize("shape", [Grid(tuple("abcd")), SQUARE], ids=["row", "matrix"])
@pytest.mark.parametrize("typed", ["6,-6,-2,0", "[6,−6,−2,0]", "12/2,-6,-2,0"])
def test_commas_alone_may_part_numbers_that_fill_the_boxes(shape, typed):
    assert values(shape, typed) == [6, -6, -2, 0]


@pytest.mark.parametrize("typed", ["6, -6, -2,0", "6;-6;-2,0", "6,-2,0", "6,-6,-0,5", "6,-6,-2,05"])
def test_a_comma_that_may_be_a_decimal_mark_in_a_short_row_is_not_guessed(typed):
    reading = read_answer(Grid(tuple("abcd")), typed)
    assert reading.cells == {}
    assert "decimal mark" in reading.problems[0]


def test_decimal_commas_that_fill_the_boxes_stay_decimal():
    assert values(PAIR, "1,5,-2,5") == [1.5, -2.5]


@pytest.mark.parametrize(
    "typed",
    ["1 2\n3 4", "1 2; 3 4", "[[1, 2], [3, 4]]", "x: 1 2\ny: 3 4", "1 2 3 4", "1\t2\r\n3\t4"],
)
def test_the_usual_ways_to_type_a_matrix(typed):
    assert values(SQUARE, typed) == [1, 2, 3, 4]


@pytest.mark.parametrize("answer", ["_ 2\n3 4", [[None, 2], [3, 4]], "2\n3 4", "abc 2\n3 4"])
def test_a_cell_left_out_costs_no_other(answer):
    like = SQUARE.cells([[1, 2], [3, 4]])
    assert read_answer(SQUARE, answer, like).cells == {(0, 1): 2, (1, 0): 3, (1, 1): 4}


@pytest.mark.parametrize(
    "answer",
    [
        "saw → John, root -> saw",
        "john: SAW\nsaw: root",
        "John <- saw; saw <- ROOT",
        "saw–>John ROOT—>saw",
        "saw ROOT",
        ["saw->John", "ROOT->saw"],
    ],
)
def test_the_usual_ways_to_type_heads(answer):
    assert read_answer(HEADS, answer).cells == {"John": "saw", "saw": "ROOT"}


def test_two_heads_for_one_word_earn_nothing():
    assert read_answer(HEADS, "saw->John, ROOT->John, ROOT->saw").cells == {"saw": "ROOT"}


@pytest.mark.parametrize(
    "typed", ["shift, Left-Arc, ra, REDUCE", "1. SH\n2. left arc\n3. RIGHT_ARC(obj)\n4. re"]
)
def test_the_usual_ways_to_type_moves(typed):
    assert values(Trace(MOVES), typed) == ["SH", "LA", "RA", "RE"]


scraps = st.sampled_from([*"0129.,;:-/e^ \n[]_>=%", "->", "ROOT", "C1", "SH", "LA", "inf", "²"])
anything = st.recursive(
    st.none() | st.floats() | st.integers() | st.text() | st.lists(scraps).map("".join),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=6), inner),
    max_leaves=12,
)


@every_kind
@settings(max_examples=100, deadline=None, derandomize=True, database=None)
@given(st.data())
def test_no_answer_raises_or_escapes_its_range(kind, data):
    problem = stepmark.generate(kind, 1, "easy")
    answers = problem.key()
    answers[data.draw(st.sampled_from(list(answers)))] = data.draw(anything)
    marks = stepmark.mark(problem, answers, "always")
    assert all(0 <= step.score <= step.out_of for step in marks.steps.values())


@pytest.mark.parametrize(
    ("shape", "typed", "numbers"),
    [
        (Number(whole=True), "2,359,296", [2359296]),
        (Number(whole=True), "147.456", [147456]),
        (Number(whole=True), "1,000", [1000]),
        (Number(whole=True), "0,125", [0.125]),
        (Number(), "147,456", [147.456]),
        (Grid(("a", "b"), whole=True), "1,024 64", [1024, 64]),
        (Grid(("a", "b"), whole=True), "64,768", [64, 768]),
    ],
)
def test_a_count_may_have_its_thousands_grouped(shape, typed, numbers):
    assert list(read_answer(shape, typed).cells.values()) == numbers


def test_a_ranking_with_less_than_signs_is_never_guessed_at():
    ranking = Names(("D1", "D2"), ordered=True)
    assert read_answer(ranking, "D2 > D1").cells == {(): ("D2", "D1")}
    assert not read_answer(ranking, "D1 < D2").cells


def test_a_piece_on_a_line_of_its_own_is_no_comment():
    (entry,) = parse_answer_file("q1.pieces:\n hugs: hug\n ##s\n## a note", "a").entries.values()
    assert entry.text == "hugs: hug\n##s"
