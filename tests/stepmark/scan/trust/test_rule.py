from random import Random

import pytest

import stepmark
from exercises.engine.open_question import OPEN
from grader.audit.simulated_students import Habit, Student
from stepmark.scan.trust.rule import rule_on
from stepmark.scan.trust.written import Ink
from tests.support.misreading import inked, reviewed, simulated_class, written_out

LOSS = stepmark.problem("seq2seq-loss", {"probabilities": [0.8, 0.7, 0.9]})
ARCS = stepmark.problem(
    "arc-eager", {"words": "She saw the old man".split(), "heads": [2, 0, 5, 5, 2]}
)
TREE = stepmark.generate("cle", seed=1)
EDGES = stepmark.generate("edge-weights", seed=1)
LM = stepmark.generate("feed-forward-lm", seed=1)


def ruling(problem, answers=None, **read):
    """The key's answers, but for `answers`; then each step in `read` has those boxes misread."""
    inks = inked(written_out(problem, problem.key() | (answers or {})))
    for name, boxes in read.items():
        inks[name] |= {at: Ink(ink) if isinstance(ink, str) else ink for at, ink in boxes.items()}
    return rule_on(problem, inks)


def asked(problem, answers=None, **read):
    return [(name, *at) for name, at in ruling(problem, answers, **read).queries]


@pytest.mark.parametrize("kind", stepmark.kinds())
def test_neither_a_right_script_nor_a_blank_one_needs_a_person(kind):
    problem = stepmark.generate(kind, seed=3)
    right, blank = ruling(problem), rule_on(problem, {})
    assert (right.queries, right.waiting) == ({}, {})
    marks = stepmark.mark(problem, right.answers)
    assert marks.score == marks.out_of
    assert (blank.answers, blank.queries, blank.waiting) == ({}, {}, {})


def test_a_reading_is_never_bent_and_only_marks_that_it_can_touch_wait():
    found = ruling(LOSS, losses={(0, 1): "0.86"})
    assert found.answers["losses"] == ["0.22", "0.86", "0.11"]
    assert (list(found.queries), list(found.waiting)) == ([("losses", (0, 1))], ["losses"])
    found = ruling(LOSS, {"losses": [0.22, 0.63, 0.11], "total": 0.96}, losses={(0, 1): "0.68"})
    assert (list(found.queries), list(found.waiting)) == ([("losses", (0, 1))], ["losses", "total"])


@pytest.mark.parametrize(
    "losses, total, expected",
    [
        ([0.22, 0.63, 0.11], 0.96, []),
        ([0.22, 0.63, 0.11], None, [("losses", 0, 1)]),
        ([0.22, 0.38, 0.11], 0.70, [("losses", 0, 1)]),
        ([0.72, 0.36, -0.39], 0.69, [("losses", 0, 0), ("losses", 0, 2)]),
        ([0.22, 0.36, 0.11], 0.89, [("total", 0, 0)]),
        ([-0.22, -0.36, -0.11], -0.69, []),
        ([0.10, 0.15, 0.05], None, []),
        ([0.22, 0.36, 0.11], 0.23, []),
        ([0.22, 0.36, 0.11], -0.69, [("total", 0, 0)]),
        ([None, None, None], 0.297, []),
    ],
    ids=[
        *("followed", "alone", "within tolerance", "cancelling", "last step"),
        *("no minus", "base 10", "mean", "a stray minus", "base 10, unwritten"),
    ],
)
def test_what_bears_out_a_wrong_number(losses, total, expected):
    assert asked(LOSS, {"losses": losses, "total": total}) == expected


def test_a_misreading_that_happens_to_be_a_misconception_is_asked_about():
    # ReLU taken for the absolute value, and a sign lost in a sum, each differ in one digit.
    stops = {"scores": None, "probabilities": None, "next": None}
    for step, values, box in ("hidden", [4, 1, 1], 1), ("sums", [0, -1, 1], 0):
        answers = stops | {"hidden": None, step: values}
        assert stepmark.mark(LM, LM.key() | answers).steps[step].mistake
        assert asked(LM, answers) == [(step, 0, box)]
    pieces = stepmark.generate("wordpiece", seed=1)
    faint = {word: " ".join(row).replace("#", "") for word, row in pieces.key()["pieces"].items()}
    assert len(asked(pieces, {"pieces": faint})) == 4


def test_neither_a_copy_nor_a_choice_bears_out_a_number():
    copied = {"sums": [9, -1, 1], "hidden": [9, 0, 1], "scores": None, "probabilities": None}
    assert asked(LM, copied | {"next": None}) == [("sums", 0, 0)]
    chosen = {"probabilities": [0.9, 0.02, 0.55, 0.22], "next": None}
    assert asked(LM, chosen, next={(0, 0): "x"}) == [("probabilities", 0, 0)]


def test_doubtful_ink_and_unreadable_text_need_a_person_even_if_right_or_blank():
    doubts = {(0, 0): Ink("0.22", "crossed out"), (0, 1): Ink("", "faint"), (0, 2): "0.l1"}
    found = ruling(LOSS, losses=doubts, total={(0, 0): "-"})
    assert set(found.queries) == {*(("losses", at) for at in doubts), ("total", (0, 0))}
    confirmed = {(0, 2): Ink("0.l1", is_confirmed=True)}
    assert ruling(LOSS, losses=confirmed).waiting == {}


def test_a_correction_may_clear_a_later_box_or_raise_it():
    def rounds(total):
        truth = written_out(LOSS, {"losses": [0.22, 0.63, 0.11], "total": total})
        inks = inked(truth)
        inks["losses"][0, 1] = Ink("0.83")
        return [[name for name, _ in each.queries] for each in reviewed(LOSS, inks, truth)]

    assert rounds(0.96) == [["losses"], []]
    assert rounds(1.46) == [["losses"], ["total"], []]


def test_words_and_self_labelled_rows():
    assert asked(TREE, greedy={(0, 0): "student"}) == [("greedy", 0, 0)]
    assert asked(TREE, cycle={(0, 0): "The rested"}) == [("cycle", 0, 0)]
    assert asked(TREE, contracted={(0, 2): "67"}) == [("contracted", 0, 2)]
    assert asked(TREE, contracted={(0, 1): "Cq"}) == [("contracted", 0, 1)]
    assert asked(TREE, contracted={(0, 2): ""}) == [("contracted", 0, 2)]
    # One names an arc that is not asked for, and the other repeats the first row's.
    assert ("contracted", 0, 1) in asked(TREE, contracted={(0, 1): "student"})
    assert ("contracted", 1, 0) in asked(TREE, contracted={(1, 0): "ROOT"})
    assert ("greedy2", 0, 1) in asked(TREE, greedy2={(0, 1): "The"})


def test_a_vector_is_asked_about_only_where_it_matters():
    assert asked(EDGES, features={(0, 4): "7"}) == [("features", 0, 4)]
    wild = {(0, at): "7" for at in range(4)}
    assert asked(EDGES, {"scores": None}, features=wild) == [("features", 0, 0)]
    wild[0, 0] = Ink("7", is_confirmed=True)
    assert asked(EDGES, {"scores": None}, features=wild) == []
    assert len(asked(EDGES, features=wild, scores={(0, 0): "99"})) == 3


def test_a_misreading_that_looks_right_is_asked_about_if_it_costs_a_later_mark():
    truth = written_out(LOSS, {"losses": [-0.22, -0.36, -0.11], "total": -0.69})
    inks = inked(truth)
    inks["losses"][0, 0] = Ink("0.22")
    *_, last = reviewed(LOSS, inks, truth)
    assert last.answers["losses"] == ["-0.22", "-0.36", "-0.11"]


def test_ticks():
    quiz = stepmark.generate("concepts", seed=1)
    assert asked(quiz, {"answer1": "A", "answer4": ["A"]}) == []
    assert asked(quiz, answer1={(0, 0): "x"}) == [("answer1", 0, 0), ("answer1", 0, 1)]
    assert asked(quiz, answer4={(0, 1): "x"}) == [("answer4", 0, 1)]


@pytest.mark.parametrize(
    "moves, rows",
    [
        ("SH LA RA SH SH LA LA RA", []),
        ("SH LA RA SH SH LA", []),
        ("SH RA RA SH SH LA LA RA", [1]),
        ("SH LA RA SH SH LA Lq RA", [6]),
    ],
)
def test_traces(moves, rows):
    read = {(row, 0): move for row, move in enumerate(moves.split())}
    found = asked(ARCS, {"transitions": None}, transitions=read)
    assert found == [("transitions", row, 0) for row in rows]


def test_a_missing_page_holds_back_all_that_may_follow_from_it():
    inks = inked(written_out(LOSS, {"total": 0.69}))
    assert rule_on(LOSS, inks, {"losses": "lost"}).waiting == {"losses": "lost"}
    inks = inked(written_out(LOSS, {"total": 0.23}))
    assert list(rule_on(LOSS, inks, {"losses": "lost"}).waiting) == ["losses", "total"]


def test_a_step_that_is_right_only_by_rounding_waits_for_the_step_before_it():
    problem = stepmark.generate("rotary", 8)
    rounded = Student(problem, Random(0), Habit()).answers
    assert (rounded["score"], problem.key()["score"]) == (20.299, 20.33)
    assert stepmark.mark(problem, rounded).steps["score"].verdict == "correct"
    inks = inked(written_out(problem, rounded))
    del inks["key"]
    waiting = rule_on(problem, inks, {"key": "lost"}).waiting
    assert "score" in waiting and "angles" not in waiting


def test_after_review_no_misreading_has_cost_a_mark_in_any_kind():
    counts = simulated_class(4, 1, stepmark.kinds()).counts
    assert counts["misread"] > 40
    assert counts["marks lost under any policy"] == counts["settled marks that moved"] == 0
    assert counts["right asked"] < counts["right"] / 10


def test_a_real_slip_that_is_carried_on_does_not_vouch_for_a_misreading_beside_it():
    problem = stepmark.generate("transition-weights", "1/2")
    answers = problem.key()
    for name in ("weights1", "weights2", "weights3"):
        answers[name][1][0] += 2
    answers["weights1"][2][1] += 5
    assert ("weights1", (2, 1)) in rule_on(problem, inked(written_out(problem, answers))).queries


def test_prose_that_may_have_faded_is_not_taken_for_blank():
    essay = stepmark.problem(OPEN, {"prompt": "Why?"})
    assert rule_on(essay, {"answer": {(0, 0): Ink()}}).answers == {}
    assert "answer" in rule_on(essay, {"answer": {(0, 0): Ink("", "Faint.")}}).answers


def test_a_misreading_that_lands_on_the_key_amid_follow_through_goes_to_a_person():
    problem = stepmark.generate("rnn", "1/3")
    answers = {"a2": [0.14, 1.17], "h2": [problem.key()["h2"][0], 0.82]}
    truth = written_out(problem, answers)
    asked = {box for ruling in reviewed(problem, inked(truth), truth) for box in ruling.queries}
    assert ("h2", (0, 0)) in asked
