from random import Random

import pytest

import stepmark
from grader.audit.simulated_students import Student
from grader.marking.follower import Guess, Script, followed
from grader.marking.marks import mark, marks_from
from grader.marking.policy import Policy
from tests.support.published import john_saw_mary, lecture_loss
from tests.support.variety import every_kind, every_setting, is_full, verdicts

SLIPPED = {"losses": [0.22, 0.63, 0.11], "total": 0.96}


def test_one_slip_is_charged_once():
    marks = stepmark.mark(lecture_loss, SLIPPED)
    assert verdicts(marks) == {"losses": "partial", "total": "follow-through"}
    assert marks.steps["losses"].feedback == "For “token 2” you wrote 0.63; it should be 0.36."


def test_follow_through_can_be_turned_off():
    assert stepmark.mark(lecture_loss, SLIPPED, "off").steps["total"].verdict == "wrong"


def test_the_keys_value_is_right_after_a_slip_of_the_pen():
    assert (
        stepmark.mark(lecture_loss, SLIPPED | {"total": 0.69}).steps["total"].verdict == "correct"
    )


@pytest.mark.parametrize(
    ("losses", "total", "verdict"),
    [
        # Truncated, the losses are 0.69 0.35 0.91 1.60 0.10. They add up to 3.65, not 3.68.
        ("0.69 0.53 0.91 1.60 0.10", 3.65, "correct"),
        ("0.69 0.53 0.91 1.60 0.10", 3.83, "follow-through"),
        ("0.69 0.53 0.91 1.60 0.10", 3.62, "wrong"),
        ("0.69 0.53 0.19 1.60 0.10", 3.65, "wrong"),
    ],
)
def test_rounding_is_allowed_for_after_one_miscopied_number(losses, total, verdict):
    problem = stepmark.problem("seq2seq-loss", {"probabilities": [0.5, 0.7, 0.4, 0.2, 0.9]})
    marks = stepmark.mark(problem, {"losses": losses, "total": total})
    assert verdicts(marks) == {"losses": "partial", "total": verdict}


@every_kind
def test_a_miscopied_number_costs_no_other_step_a_mark(kind):
    random = Random(0)
    for seed in range(4):
        problem = stepmark.generate(kind, seed)
        student = Student(problem, random)
        for name, cells in student.written.items():
            shape = student.asked[name].step.shape
            numbers = [at for at in cells if shape.counts(at) and isinstance(cells[at], float)]
            if numbers:
                at = random.choice(numbers)
                miscopied = {name: shape.json(cells | {at: cells[at] + 1})}
                steps = stepmark.mark(problem, student.answers | miscopied).steps
                assert {n for n in student.written if steps[n].score < steps[n].out_of} <= {name}


@pytest.mark.parametrize(
    ("mean", "verdict"), [(0.32, "follow-through"), (0.65, "follow-through"), (0.45, "wrong")]
)
def test_a_miscopy_after_a_slip_is_charged_once(mean, verdict):
    """The student's losses add up to 0.96, which they copy down as 1.96."""
    problem = stepmark.problem("seq2seq-loss", {"probabilities": [0.8, 0.7, 0.9], "mean": True})
    marks = stepmark.mark(problem, SLIPPED | {"total": 1.96, "mean": mean})
    assert verdicts(marks) == {"losses": "partial", "total": "wrong", "mean": verdict}


@every_kind
def test_a_miscopy_after_a_slip_costs_no_other_step_a_mark(kind):
    random, problem = Random(0), stepmark.generate(kind, 0)
    student = Student(problem, random, slips_in=next(iter(problem.key())))
    before = stepmark.mark(problem, student.answers).steps
    for name, cells in list(student.written.items())[1:]:
        shape = student.asked[name].step.shape
        if numbers := [at for at in cells if shape.counts(at) and isinstance(cells[at], float)]:
            at = random.choice(numbers)
            # So far off that it cannot be the key's number by chance.
            miscopied = {name: shape.json(cells | {at: cells[at] + 100})}
            after = stepmark.mark(problem, student.answers | miscopied).steps
            assert {n for n in student.written if after[n].score < before[n].score} <= {name}


def test_more_decimals_than_were_asked_for_are_right():
    assert is_full(stepmark.mark(lecture_loss, {"losses": ".2231 .3567 .1054", "total": "0.6852"}))


def test_invented_values_are_not_followed_but_are_put_up_for_review():
    total = stepmark.mark(lecture_loss, {"losses": [1, 2, 3], "total": 6}).steps["total"]
    assert (total.verdict, total.withheld) == ("wrong", total.out_of)


def test_a_misconception_is_followed_though_every_cell_is_wrong():
    marks = stepmark.mark(lecture_loss, {"losses": [0.32, 0.51, 0.15], "total": 0.98})
    assert verdicts(marks) == {"losses": "wrong", "total": "follow-through"}
    assert marks.steps["losses"].mistake == "log-base-2"


def test_a_wrong_tree_spoils_a_right_total_where_working_is_optional():
    answers = {"tree": "ROOT->John, John->saw, saw->Mary", "total": 70}
    assert not is_full(stepmark.mark(john_saw_mary, answers, working="optional"))


def test_a_step_that_the_students_route_skips_earns_nothing():
    heads = {"John": "saw", "saw": "ROOT", "Mary": "saw"}
    marks = stepmark.mark(john_saw_mary, {"greedy": heads, "tree": heads, "total": 70})
    assert (marks.score, marks.out_of) == (3, 6)


@pytest.mark.parametrize("points", [1, 2.5, 7])
def test_steps_share_out_the_points_in_whole_hundredths(points):
    marks = mark(john_saw_mary, john_saw_mary.key(), points=points)
    assert marks.score == marks.out_of == points
    assert all(step.score == round(step.score, 2) for step in marks.steps.values())


@every_setting
def test_answers_spliced_from_many_faulty_scripts_never_raise(kind, options):
    random = Random(0)
    for seed in range(2 if options else 6):
        problem = stepmark.generate(kind, seed, "hard", **options)
        steps = list(problem.key())
        scripts = [
            Student(problem, random, slips_in=random.choice(steps)).answers for _ in range(5)
        ]
        for _ in range(5):
            answers = {name: random.choice(scripts).get(name) for name in steps}
            marks = stepmark.mark(problem, answers, random.choice(["always", "guarded", "off"]))
            assert 0 <= marks.score <= marks.out_of == stepmark.mark(problem, {}).out_of


@pytest.mark.parametrize("kind", ["cle", "edge-weights", "attention", "transformer-layer"])
def test_a_script_like_the_key_is_marked_as_a_replay_would_mark_it(kind):
    problem = stepmark.generate(kind, 4)
    script = Script(problem, problem.key())
    assert script.is_as_key()
    quick, replayed = followed(script, "guarded"), followed(script, "guarded", Guess())
    assert marks_from(quick, Policy(), 5) == marks_from(replayed, Policy(), 5)
