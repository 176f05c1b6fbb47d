import re
import shlex

import pytest

import stepmark
from exercises.engine.problem import form, key_steps
from exercises.engine.shapes import ArcRows, ArcSet, Heads, Parses, Trace
from tests.stepmark.practice.students import Terminal, lines_for, right_lines
from tests.support.variety import every_kind

PRACTICE = """\
title = "Practice"

[[question]]
kind = "seq2seq-loss"
points = 4

[[question]]
kind = "attention"
points = 6
causal = true
"""
SITTING = "--exam practice.toml --seed 3"


@pytest.fixture(autouse=True)
def practice(desk):
    desk.write("practice.toml", PRACTICE)


def loss_lines():
    return right_lines(stepmark.generate("seq2seq-loss", 300))


@every_kind
def test_the_key_earns_every_mark(desk, drill, records, kind):
    desk.write("practice.toml", f'title = "T"\n[[question]]\nkind = "{kind}"\npoints = 5\n')
    problem, lines = stepmark.generate(kind, 300), []
    for step in form(problem):
        asked = key_steps(problem).get(step.name)
        typed = lines_for(asked) if asked else []
        is_open = isinstance(step.shape, Heads | ArcRows | ArcSet | Trace)
        is_open = is_open and not getattr(step.shape, "labels", ())
        if isinstance(step.shape, Parses):
            lines += [*typed, ""]
        elif is_open and typed and len(asked.cells) > 1:
            lines.append(", ".join(typed))
        else:
            lines += [*typed, ""] if is_open or not typed else typed
    assert "Total: 5 of 5" in drill(SITTING, *lines)
    assert [(record["score"], record["exam"]) for record in records()] == [(1, True)]


def test_there_is_no_feedback_until_the_end(drill, records):
    first, _, _ = loss_lines()
    steps = key_steps(stepmark.generate("seq2seq-loss", 300))
    mistake, cells = next(iter(steps["losses"].mistaken_cells.items()))
    out = drill(SITTING, first, "?", "oops", *lines_for(steps["losses"], cells), "", "next")
    sitting, _, script = out.partition("Your marked script")
    assert "no hints" in sitting and sitting.count("Not read") == 1
    assert not re.search(f"✓|✗|Hint|Answer:|{mistake.name}", sitting)
    assert mistake.heading in script and " of 10" in script
    assert list(records()[0]["mistakes"]) == [mistake.name]


def test_the_exams_own_marking_policy_applies(desk, drill):
    total = loss_lines()[-1]
    assert "Total: 4 of 10" not in drill(SITTING, "", "", total)
    desk.edit("practice.toml", "\n", '\nworking = "optional"\n')
    assert "Total: 4 of 10" in drill(SITTING, "", "", total)


def test_a_cell_can_be_left_empty_and_a_step_answered_again(drill):
    first, second, total = loss_lines()
    gapped = "_ " + first.partition(" ")[2]
    assert "Missing:" in drill(SITTING, gapped, second, total)
    assert "Total: 4 of 10" in drill(SITTING, gapped, second, "back", "back", first, "", total)


def test_quitting_hands_in_and_leaves_unseen_questions_out_of_the_history(records):
    terminal = Terminal(SITTING)
    assert "Enter ends this question" in terminal.type(*loss_lines())
    assert "Total: 4 of 10" in terminal.type("quit")
    assert terminal.status() == 0 and max(map(len, terminal.lines)) <= 80
    assert [(record["kind"], record["score"]) for record in records()] == [("seq2seq-loss", 1)]


def test_each_sitting_is_fresh_whatever_seed_the_file_holds(desk, drill):
    desk.edit("practice.toml", "\n", '\nseed = "the real secret"\n')
    sittings = [drill("--exam practice.toml") for _ in range(3)]
    assert (
        len({out.partition("Question 1.")[2].partition("Your marked")[0] for out in sittings}) > 1
    )


def test_a_questions_replay_command_brings_it_back(drill):
    command = re.search(r"Replay question \d:\sstepmark drill (attention.*)", drill(SITTING))[1]
    problem = stepmark.generate("attention", 301, causal=True)
    assert "Score: 100%" in drill(" ".join(shlex.split(command)), *right_lines(problem))


def test_an_instructors_own_numbers_are_asked_but_not_recorded(drill, records):
    out = drill("--exam exam.toml", "next", ".22 .36 .11", ".69")
    assert "Total: 2 of 8" in out
    assert [record["kind"] for record in records()] == ["cle"]


def test_an_open_question_is_left_out_with_a_note(desk, drill):
    desk.write("practice.toml", f'{PRACTICE}\n[[question]]\nkind = "open"\nprompt = "Discuss."\n')
    out = drill(SITTING)
    assert "Question q3 is left out" in out and "Total: 0 of 10" in out


def test_a_word_spelt_with_an_invisible_joiner_can_be_typed(desk, drill):
    word = "می\u200cروم"
    givens = f'givens = {{ words = ["{word}"], scores = {{ "ROOT->{word}" = 3 }} }}'
    desk.write("practice.toml", f'title = "T"\n[[question]]\nkind = "cle"\n{givens}\n')
    assert "Total: 1 of 1" in drill(SITTING, f"ROOT->{word}", "ROOT", "3")


def test_steps_are_labelled_as_on_a_sheet(drill):
    assert "\n2(a) " in drill(SITTING, "next", "quit")
    alone = drill("seq2seq-loss --seed 300", *loss_lines())
    assert re.findall(r"^\(\w\)", alone, re.MULTILINE) == ["(a)", "(b)", "(c)"]
    assert "losses:" not in alone
