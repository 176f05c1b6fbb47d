"""The promises that every kind keeps."""

import gc
import json
import os
import subprocess
import sys
from random import Random

import pytest

import stepmark
from exercises.catalogue import find_kind
from exercises.engine.fair_draw import main_mistakes
from exercises.engine.problem import form, key_steps, telltale
from grader.audit.simulated_students import Habit, Student
from grader.audit.targets import missed_targets
from grader.audit.trials import run_trials
from grader.reading.typed_text import typed_lines
from templates.print.boxes import box_tables
from tests.support.variety import every_difficulty, every_kind, every_setting, is_full, verdicts


@every_setting
@every_difficulty
def test_the_key_earns_full_marks_as_json_and_as_typed_text(kind, options, difficulty):
    for seed in range(8):
        problem = stepmark.generate(kind, seed, difficulty, **options)
        typed = {
            name: "\n".join(typed_lines(asked.step.shape, asked.cells))
            for name, asked in key_steps(problem).items()
        }
        for answers in (problem.key(), problem.solution(), typed):
            assert set(verdicts(stepmark.mark(problem, answers)).values()) == {"correct"}


@every_setting
def test_the_dumped_givens_make_the_same_problem(kind, options):
    problem = stepmark.generate(kind, 3, **options)
    again = stepmark.problem(kind, json.loads(json.dumps(problem.givens.model_dump(mode="json"))))
    assert again == problem
    assert json.loads(json.dumps(again.solution(), allow_nan=False)) == problem.solution()


@pytest.mark.parametrize("kind", ["multi-head", "transformer-layer"])
def test_a_large_draw_leaves_nothing_for_the_cycle_collector(kind):
    stepmark.generate(kind, 0)
    gc.collect()
    gc.disable()
    try:
        stepmark.generate(kind, 1)
        assert gc.collect() == 0
    finally:
        gc.enable()


@every_kind
@every_difficulty
def test_simulated_students_are_marked_fairly(kind, difficulty):
    trials = run_trials(lambda seed: stepmark.generate(kind, seed, difficulty), range(12))
    assert list(map(str, missed_targets(trials))) == []


@every_setting
def test_no_option_fails_honest_work_or_passes_a_mistake(kind, options):
    shares = run_trials(lambda seed: stepmark.generate(kind, seed, **options), range(3)).figures
    assert (shares["honest loses"], shares["mistake passes"]) == (0, 0)
    assert shares["mistake named"] == 1


@every_setting
@every_difficulty
def test_the_blank_form_gives_nothing_away(kind, options, difficulty):
    def outline(seed):
        problem = stepmark.generate(kind, seed, difficulty, **options)
        return tuple(
            (step.name, sum(len(table.boxes) for table in box_tables(step.shape)))
            for step in form(problem)
        )

    assert len(set(map(outline, range(10)))) == 1


@every_setting
def test_each_step_has_an_idea_and_a_formula_to_hint_with(kind, options):
    steps = form(stepmark.generate(kind, 0, "hard", **options))
    assert [step.name for step in steps if len(step.hints) != 2] == []


@every_setting
def test_any_step_can_be_asked_alone_with_the_earlier_ones_given(kind, options):
    problem = stepmark.generate(kind, 2, **options)
    for name in problem.key():
        alone = stepmark.problem(kind, problem.givens.model_dump(mode="json") | {"ask": [name]})
        assert [step.name for step in form(alone)] == list(alone.key()) == [name]
        assert is_full(stepmark.mark(alone, alone.key()))
        assert stepmark.mark(alone, {}, working="optional").score == 0


@every_kind
def test_no_main_mistake_passes_with_only_its_telltale_step_written(kind):
    problem = stepmark.generate(kind, 4)
    if last := telltale(problem):
        for mistake in main_mistakes(problem):
            answers = Student(problem, Random(0), Habit(), mistake).answers
            assert stepmark.mark(problem, {last: answers[last]}).steps[last].verdict != "correct"


@every_kind
def test_nothing_handed_in_earns_nothing(kind):
    marks = stepmark.mark(stepmark.generate(kind), {})
    assert (marks.score, set(verdicts(marks).values())) == (0, {"blank"})


@every_kind
def test_each_step_earns_its_marks_alone(kind):
    problem = stepmark.generate(kind, 5, "hard")
    for name, value in problem.key().items():
        marks = stepmark.mark(problem, {name: value})
        assert marks.score == pytest.approx(marks.steps[name].out_of)


@every_kind
def test_an_unreadable_step_blocks_no_other(kind):
    problem = stepmark.generate(kind, 6)
    first, *rest = key = problem.key()
    marks = stepmark.mark(problem, key | {first: "3/0 #"})
    assert verdicts(marks) == {first: "unreadable"} | dict.fromkeys(rest, "correct")


@every_kind
def test_final_answers_earn_everything_where_working_is_optional(kind):
    problem = stepmark.generate(kind, 7)
    steps = key_steps(problem)
    finals = {name: v for name, v in problem.key().items() if steps[name].step.role == "final"}
    assert is_full(stepmark.mark(problem, finals, working="optional"))
    assert is_full(stepmark.mark(problem, finals)) == (len(finals) == len(steps))


def test_a_seed_gives_one_problem_under_any_hash_seed():
    code = "import stepmark as s; print([s.generate(k, n) for k in s.kinds() for n in range(5)])"
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": value}
        )
        for value in ("1", "2")
    }
    assert len(outputs) == 1


@every_kind
def test_every_option_has_a_description(kind):
    options = find_kind(kind).options.model_fields
    assert [name for name, field in options.items() if not field.description] == []
