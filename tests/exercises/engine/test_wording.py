import pickle
from random import Random

import pytest

import stepmark
from exercises.engine.block_changes import every
from exercises.engine.blocks import Formula, Matrix, Text
from exercises.engine.plain_text import plain_text
from exercises.engine.problem import form, key_steps, presented, statement
from exercises.engine.wording.checks import all_blocks, check_wording, sheet_blocks
from exercises.engine.wording.fields import Wording
from exercises.engine.wording.phrases import as_written
from exercises.engine.wording.symbols import renamed, symbols_in
from grader.audit.simulated_class import honest_answers
from templates.maths.faults import formula_fault
from tests.support.variety import every_kind


def worded(problem, **fields):
    check_wording(Wording(**fields), [problem], "exam.toml")
    return presented(problem, "plain", Wording(**fields), {})


def prompts(problem):
    return {step.name: as_written(step.prompt) for step in form(problem)}


def words(blocks):
    return " ".join(map(as_written, every(list(blocks), Text)))


@pytest.fixture(scope="module")
def attention():
    return stepmark.problem("attention", {name: [[1, 0], [0, 2]] for name in "QKV"})


@pytest.mark.parametrize(
    ("latex", "new", "expected"),
    [
        (r"O = AV", {"A": r"\alpha"}, r"O = \alpha V"),
        (r"\sqrt{d_{k}} + d_v", {"d_k": "n"}, r"\sqrt{n} + d_v"),
        (r"h_t = \tanh(h_{t-1})", {"h": "s", "t": "i"}, r"s_{i} = \tanh(s_{i-1})"),
        (r"xW + hU", {"W": "U", "U": "W"}, r"xU + hW"),
        (r"W_1 + e^W", {"W": "W_h"}, r"{W_h}_1 + e^{W_h}"),
        (r"\mathrm{tf} \text{ a t } W_{out}", {"t": "x"}, r"\mathrm{tf} \text{ a t } W_{out}"),
        (r"\gamma \mathrm{df}", {"γ": "g", "df": "n_t"}, r"g n_t"),
    ],
)
def test_a_symbol_is_renamed_only_where_it_is_one(latex, new, expected):
    assert renamed(latex, new) == expected


def test_symbols_change_in_statement_prompts_hints_and_feedback(attention):
    problem = worded(attention, symbols={"A": r"$\alpha$", "d_k": "n", "V": "U"})
    assert prompts(problem)["output"] == r"The output, $O = \alpha U$."
    assert [each.name.latex for each in every(statement(problem), Matrix)] == ["Q", "K", "U"]
    assert "d_k" not in words(all_blocks(problem))
    unscaled = {"scores": [[1, 0], [0, 4]], "scaled": [[1, 0], [0, 4]]}
    assert "√n" in stepmark.mark(problem, unscaled).steps["scaled"].feedback
    assert prompts(pickle.loads(pickle.dumps(problem))) == prompts(problem)


def test_a_perceptrons_update_rule_takes_the_instructors_words_and_symbols():
    problem = worded(
        stepmark.generate("logistic-regression", 1, task="perceptron"),
        replace={"It predicts {{ rule }}": "It says {{ rule }}", "the bias": "the intercept"},
        symbols={"η": r"\alpha"},
    )
    said = words(statement(problem))
    assert "It says +1" in said
    assert said.endswith(r"$\alpha x$ for the weights, and $\alpha$ for the intercept.")


def test_a_phrase_keeps_what_differs_between_sheets():
    problem = stepmark.generate("attention", 1)
    replace = {'Work out one head of attention over "{{ s }}".': "Read *{{ s }}* with $A$."}
    first = statement(worded(problem, replace=replace, symbols={"A": "B"}))[0]
    assert plain_text(first).startswith(f"Read {' '.join(problem.givens.tokens)} with A. Vectors")


def test_an_own_prompt_still_says_how_to_round():
    problem = worded(stepmark.generate("naive-bayes", 1), prompts={"priors": "Find $P(c)$."})
    assert prompts(problem)["priors"] == "Find $P(c)$. Give 3 significant figures."


def test_what_is_hidden_moves_to_the_key(attention):
    problem = worded(attention, hide_formulas=True, hide="Softmax runs along each row.")
    sheet = sheet_blocks(problem)
    assert "softmax" not in repr(sheet).lower()
    assert len(every(sheet, Matrix)) == 3
    assert prompts(problem)["scores"] == "The raw scores, $S$."
    assert prompts(problem)["scaled"] == "The scaled scores."
    key = repr(key_steps(problem)["scores"].working())
    assert "Softmax runs along each row." in key
    assert "mathrm{softmax}" in key


def test_a_step_that_is_printed_as_given_is_reworded_too(attention):
    partly = stepmark.problem("attention", attention.givens.model_dump() | {"ask": ["output"]})
    assert r"Given. The attention weights, $\alpha = " in words(
        statement(worded(partly, symbols={"A": r"\alpha"}))
    )


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"symbols": {"Z": "y"}}, "no symbol 'Z'. The choices are A, d, d_k,"),
        ({"symbols": {"A": "V"}}, "'V' would stand for two things"),
        ({"prompts": {"zzz": "Hm."}}, "The choices are scores, scaled, weights, output"),
        ({"hide": ["Softmax walks"]}, "(?s)is not on the sheet.*\n  Softmax runs along"),
    ],
)
def test_a_name_that_matches_nothing_lists_the_choices(attention, fields, message):
    with pytest.raises(stepmark.InputError, match=message):
        worded(attention, **fields)


@every_kind
def test_no_wording_changes_a_mark_or_breaks_a_formula(kind):
    problem = stepmark.generate(kind, 2)
    used = {name for f in every(sheet_blocks(problem), Formula) for name in symbols_in(f.latex)}
    symbols = {name: rf"\xi_{{{at}}}" for at, name in enumerate(sorted(used)) if "_" not in name}
    changed = presented(problem, "markdown", Wording(symbols=symbols, hide_formulas=True), {})
    assert changed.key() == problem.key()
    assert [step.shape for step in form(changed)] == [step.shape for step in form(problem)]
    for seed in range(6):
        answers = honest_answers(problem, Random(seed), care=0.2)
        before, after = (stepmark.mark(each, answers).steps for each in (problem, changed))
        assert [(s.score, s.verdict, s.mistake) for s in after.values()] == [
            (s.score, s.verdict, s.mistake) for s in before.values()
        ]
    for formula in every(sheet_blocks(changed), Formula):
        assert formula_fault(formula) is None, formula
