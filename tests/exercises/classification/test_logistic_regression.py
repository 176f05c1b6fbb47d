"""Linear classifiers against textbooks, scikit-learn and autograd."""

import autograd.numpy as np
import pytest
from autograd import value_and_grad
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import Perceptron

import stepmark
from exercises.engine.plain_text import plain_text
from exercises.engine.problem import statement

KIND = "logistic-regression"


def test_jurafsky_and_martins_step_in_section_4_6_3():
    givens = {"x": [3, 2], "y": 1, "w": [0, 0], "b": 0, "rate": 0.1}
    found = stepmark.problem(KIND, givens).solution()
    assert found["gradient"] == [-1.5, -1, -0.5]
    assert found["updated"] == pytest.approx([0.15, 0.1, 0.05])


def test_jurafsky_and_martins_softmax_in_section_4_7_1():
    problem = stepmark.problem(KIND, {"z": [0.6, 1.1, -1.5, 1.2, 3.2, -1.1]})
    assert problem.key() == {"probabilities": [0.05, 0.09, 0.01, 0.1, 0.74, 0.01]}


@pytest.mark.parametrize(
    ("rule", "weights"), [("positive", [0, 0, -1]), ("negative", [0, 1, 0]), ("update", [0, 1, -1])]
)
def test_the_perceptron_of_ut_austins_cs371n_midterm_of_2023(rule, weights):
    x = [[0, 0, 0], [0, 1, 0], [0, 0, 1], [1, 0, 1]]
    givens = {"task": "perceptron", "x": x, "y": [1, 1, -1, -1], "zero_score": rule}
    assert stepmark.problem(KIND, givens).solution()["weights4"] == weights


def test_the_perceptrons_statement_gives_the_size_of_an_update():
    givens = {"task": "perceptron", "x": [1, 2], "y": 1, "w": [-1, -1], "b": 0, "rate": 0.5}
    problem = stepmark.problem(KIND, givens)
    rule = plain_text(statement(problem)[-1])
    assert rule == "An update adds or subtracts η x for the weights, and η for the bias."
    assert problem.key()["weights1"] == [-0.5, 0, 0.5]


def cross_entropy(theta, given):
    z = np.dot(given.vectors, theta[..., :-1].T) + theta[..., -1]
    if given.task == "softmax":
        return np.log(np.sum(np.exp(z))) - z[0, given.classes.index(given.y)]
    losses = np.logaddexp(0, z) - z * np.array(given.y)
    return np.mean(losses) if given.batch == "mean" else np.sum(losses)


@pytest.mark.parametrize("options", [{}, {"batch": "mean", "l2": 0.2}, {"task": "softmax"}])
def test_the_step_agrees_with_autograd(options):
    for seed in range(8):
        problem = stepmark.generate(KIND, seed, **options)
        given, found, theta = (
            problem.givens,
            problem.solution(),
            np.array(problem.givens.parameters),
        )
        loss, gradient = value_and_grad(cross_entropy)(theta, given)
        gradient[..., :-1] += given.l2 * theta[..., :-1]
        assert found["loss"] == pytest.approx(loss)
        assert np.array(found["updated"]) == pytest.approx(theta - given.rate * gradient)


def test_the_pass_agrees_with_scikit_learn():
    for seed in range(8):
        problem = stepmark.generate(KIND, seed, task="perceptron", zero_score="update")
        given, model = problem.givens, Perceptron(max_iter=1, tol=None, shuffle=False)
        model.fit(given.vectors, given.y, np.array([given.w]), np.array([given.b]))
        assert problem.solution()["weights4"] == [*model.coef_[0], *model.intercept_]


def test_count_vectors_agree_with_scikit_learn():
    for seed in range(8):
        problem = stepmark.generate(KIND, seed, task="counts", bigrams=True)
        counter = CountVectorizer(vocabulary=problem.givens.vocabulary, ngram_range=(1, 2))
        expected = counter.transform(map(" ".join, problem.givens.documents))
        assert problem.solution()["vectors"] == expected.toarray().tolist()


@pytest.mark.parametrize(
    ("change", "cause"), [({"w": [9, 9]}, "saturated"), ({"w": [1]}, "sizes"), ({"y": 2}, "labels")]
)
def test_unusable_givens_are_refused(change, cause):
    with pytest.raises(stepmark.InputError, match=cause):
        stepmark.problem(KIND, {"x": [3, 2], "y": 1, "w": [1, 1]} | change)
