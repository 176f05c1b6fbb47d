"""One problem at a time, with piped input."""

import re
import shlex
from random import Random

import pytest

import stepmark
from exercises.engine.problem import key_steps
from grader.audit.simulated_students import Student
from grader.reading.answers import read_answer
from grader.reading.typed_text import typed_lines
from stepmark.practice.faults import advice
from stepmark.practice.route import Route
from tests.stepmark.practice.students import flags, flowed, lines_for, right_lines
from tests.support.variety import every_kind, every_setting

LOSS = "seq2seq-loss --seed 1"
CLE = "cle --seed 1"


def steps_of(kind, **options):
    return key_steps(stepmark.generate(kind, 1, **options))


def row(numbers):
    return " ".join(f"{number:.2f}" for number in numbers)


@every_setting
def test_any_sound_way_of_working_earns_everything(drill, kind, options):
    lines = []
    for seed in (3, 4):
        student = Student(stepmark.generate(kind, seed, "hard", **options), Random(seed))
        for name, cells in student.written.items():
            typed = typed_lines(student.asked[name].step.shape, cells)
            lines += ["; ".join(typed)] if seed == 3 else typed
    out = drill(f"{kind} --seed 3 --count 2 --difficulty hard {flags(options)}", *lines)
    assert out.count("Score: 100%") == 2, out
    printed = [line for line in out.splitlines() if not re.search("> |^stepmark drill", line)]
    assert [line for line in printed if len(line) > 80] == []


@every_kind
def test_skipping_shows_every_step_worked_and_earns_nothing(drill, records, kind):
    out = drill(f"{kind} --seed 1", *["skip"] * len(steps_of(kind)))
    assert out.count("Answer:") == len(steps_of(kind))
    assert records()[0]["score"] == 0


@every_kind
def test_a_worked_example_shows_every_step_and_records_nothing(drill, records, kind):
    assert drill(f"{kind} --seed 1 --worked").count("Answer:") == len(steps_of(kind))
    assert records() == []


def test_what_cannot_be_read_is_asked_again_at_no_cost(drill):
    first, second, last = right_lines(stepmark.generate("seq2seq-loss", 1))
    tries = ["banana", "", "0.1 0.2", "x" * 50_000, first, second, "-ln(0.5) + 1", last]
    out = flowed(drill(LOSS, *tries))
    assert "that is 2 numbers, and the row needs 5" in out
    assert "That comes to 1.6931472" in out
    assert "Score: 100%" in out


def test_a_wrong_answer_is_explained_but_the_right_one_is_not_given_away(drill, records):
    steps = steps_of("seq2seq-loss")
    mistake, values = next(iter(steps["losses"].mistakes.items()))
    out = drill(LOSS, *lines_for(steps["probabilities"]), row(values))
    verdict = flowed(out.partition("✗")[2])
    assert f"{mistake.heading}. {mistake.explanation}" in verdict
    assert not set(row(steps["losses"].value).split()) & set(verdict.split()) - {
        *row(values).split()
    }
    assert (records()[0]["score"], list(records()[0]["mistakes"])) == (None, [mistake.name])


def test_only_the_first_try_scores_and_the_third_failure_shows_the_step(drill, records):
    steps = steps_of("seq2seq-loss")
    out = drill(
        LOSS, *["9 9 9 9 9"] * 3, *lines_for(steps["losses"]), "9", *lines_for(steps["total"])
    )
    assert out.count("Answer:") == 1 and out.count("✓") == 2
    share = steps["losses"].step.weight / sum(each.step.weight for each in steps.values())
    assert records()[0]["score"] == pytest.approx(share, abs=1e-4)


def test_too_few_decimals_are_pointed_out(drill):
    first, second, total = right_lines(stepmark.generate("seq2seq-loss", 1))
    assert "Give at least 2 decimal places" in drill(LOSS, first, second, f"{float(total):.1f}")


def test_on_a_second_try_an_empty_line_keeps_a_right_row(drill):
    first, second = map(row, steps_of("attention")["scores"].value)
    out = drill("attention --seed 1", first, "99 99 99", "", second)
    assert "3 of 6 cells are off" in out and "✓ Right" in out


@pytest.mark.parametrize("mending", [["back", "{0}", "{1}"], ["{0}; {1}"], ["{2}: {0}", "{1}"]])
def test_a_row_can_be_mended_before_the_matrix_is_judged(drill, mending):
    asked = steps_of("attention")["scores"]
    parts = (*map(row, asked.value), asked.step.shape.rows[0])
    out = drill("attention --seed 1", "99 99 99", *(line.format(*parts) for line in mending))
    assert "✓ Right" in out and "✗" not in out


def test_masked_cells_may_be_left_out(drill):
    steps = steps_of("attention", causal=True)
    weights = [row(values[: at + 1]) for at, values in enumerate(steps["weights"].value)]
    assert "✓ Right" in drill("attention --seed 1 -o causal=true", "skip", "skip", *weights)


@pytest.mark.parametrize("joint", ["\n", " ", "; "])
def test_labelled_rows_can_be_typed_without_their_labels(drill, joint):
    steps = steps_of("edge-weights")
    assert "✓" in drill(CLE, joint.join(steps_of("cle")["greedy"].value.values()))
    scores = joint.join(map(str, steps["scores"].value.values()))
    assert "✓" in drill("edge-weights --seed 1", "skip", scores)


def test_an_empty_line_ends_a_list_of_arcs(drill):
    first, *rest = lines_for(steps_of("cle")["contracted"])
    assert f"{len(rest)} are missing" in drill(CLE, "skip", "skip", first, "")


def test_the_graph_shrinks_by_the_students_own_form_of_contraction_and_then_expands(drill):
    steps = steps_of("cle")
    other_form = steps["contracted"].valid_cells[1]
    lines = [
        line
        for name, asked in steps.items()
        for line in lines_for(asked, other_form if name == "contracted" else None)
    ]
    out = drill(CLE, *lines)
    shrunk, _, expanded = out.partition("shrunk")[2].partition("(c) ")
    assert all(f"{score:g}" in shrunk.split() for score in other_form.values())
    assert "▼" in expanded and "Score: 100%" in expanded


def test_a_trace_shows_each_move_and_refuses_a_faulty_one(drill, records):
    moves = steps_of("arc-eager")["transitions"].value
    out = flowed(drill("arc-eager --seed 1", "RE", *moves))
    assert "is illegal (ROOT stays on the stack)" in out
    assert out.count("stack: [") == len(moves) + 1
    assert records()[0]["score"] == pytest.approx(6 / 7, abs=1e-4)


def test_a_move_that_loses_an_arc_says_which(drill):
    asked = steps_of("arc-eager")["transitions"]
    for done in range(len(asked.value)):
        costs = asked.step.shape.machine.costs(asked.value[:done])
        if losing := [move for move, cost in costs.items() if cost]:
            break
    out = drill("arc-eager --seed 1", " ".join([*asked.value[:done], losing[0], "SH"]))
    assert re.search(r"loses \w+->\w+.* rest of that line was left out", flowed(out))


@pytest.mark.parametrize("joint", ["\n", " "])
def test_legal_moves_after_the_end_of_a_trace_do_no_harm(drill, joint):
    first, second = (stepmark.generate("arc-eager", seed).key()["transitions"] for seed in (1, 2))
    out = drill("arc-eager --seed 1 --count 2", joint.join([*first, "RE"]), *second)
    assert out.count("Score: 100%") == 2 and "✗" not in out


def test_problem_shows_the_statement_again_with_the_answers_so_far(drill):
    out = drill(LOSS, *lines_for(steps_of("seq2seq-loss")["probabilities"]), "problem", "help")
    assert out.count("teacher forcing") == 2 and out.count("Answer:") == 1
    assert "calculator" in out


def test_next_goes_to_another_kind_and_records_nothing(drill, records):
    kinds = re.findall(r"stepmark drill (\S+) --seed", drill("", "next", "next", "q"))
    assert len(set(kinds)) == 3 and records() == []


def test_the_replay_command_brings_back_the_same_problem(drill):
    first = drill("attention -o causal=true -o ask=weights,output")
    command = re.search(r"stepmark drill (.*--seed.*)", first)[1]
    again = drill(" ".join(shlex.split(command)))
    assert first.partition("help.")[2] == again.partition("help.")[2] != ""


OWN_KIND = """
import stepmark

def work(given, ask):
    shape = stepmark.Choice(("Q", "K", "V", "skip"))
    ask(stepmark.Step("first", stepmark.say("Which asks?"), shape), "Q")
    shape = stepmark.Choice(("A", "B", "C"), ("One", "Two", "Three"), multiple=True)
    ask(stepmark.Step("odd", stepmark.say("Which are odd?"), shape), ["A", "C"])
    shape = stepmark.Lists(("hugs", "pun"), "pieces")
    pieces = {"hugs": ["hug", "##s"], "pun": ["pun"]}
    ask(stepmark.Step("pieces", stepmark.say("Split them."), shape), pieces)

KIND = stepmark.Kind(
    name="quiz", title="Quiz", summary="", givens=stepmark.Conventions, work=work,
    draw=lambda random, difficulty, options: options, statement=lambda given: [],
)
"""


def test_an_instructors_own_kind_drills_and_its_words_outrank_the_commands(desk, drill, records):
    desk.write("quiz.py", OWN_KIND)
    out = drill("quiz.py --count 1", "q", "a b", "?", "/skip", "hug ##s", "pun")
    assert "1 choice does not belong. 1 choice is missing." in out and out.count("✓") == 2
    assert records()[0]["file"] == "quiz.py"
    assert ": skipped" not in drill("--stats") and "quiz " in drill("quiz.py --stats")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("atention", "Did you mean 'attention'"),
        ("attention cle -o causal=true", "The options of cle"),
        ("-o causal=true", "name the KIND"),
        ("--count 0", "--count"),
        ("--stats --worked", "no other option"),
        ("cle --exam exam.toml", "takes only --seed"),
        ("--exam nowhere.toml", "nowhere.toml: cannot be read"),
    ],
)
def test_a_bad_request_is_refused_with_the_reason(drill, words, message):
    assert message in drill(words, status=2)


@pytest.mark.parametrize(("typed", "is_close"), [("0.06 0.07", True), ("0 0", False)])
def test_too_few_figures_are_close_but_zero_is_not(typed, is_close):
    problem = stepmark.generate("hmm", 4, "easy")
    asked = key_steps(problem)["word1"]
    judged = Route(problem).after("word1", read_answer(asked.step.shape, typed).cells)
    said = " ".join(advice(judged.judgement("word1"), problem.givens.decimals))
    assert ("Give at least 3 significant figures" in said) == is_close
