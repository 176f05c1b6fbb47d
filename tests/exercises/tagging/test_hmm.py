"""Hidden Markov models, against published examples, hmmlearn and NLTK."""

import math

import nltk
import numpy as np
import pytest
from hmmlearn.hmm import CategoricalHMM

import stepmark
from exercises.engine.plain_text import plain_text
from exercises.engine.problem import key_steps, statement
from tests.support.variety import every_difficulty, is_full, verdicts

# Wikipedia, "Viterbi algorithm".
FEVER = {
    "tags": ["Healthy", "Fever"],
    "sentence": "normal cold dizzy",
    "start": [0.6, 0.4],
    "transitions": [[0.7, 0.3], [0.4, 0.6]],
    "emissions": {"normal": [0.5, 0.1], "cold": [0.4, 0.3], "dizzy": [0.1, 0.6]},
}
# Eisenstein, Natural Language Processing (draft of November 2018), Table 7.1.
THEY_CAN_FISH = {
    "tags": "N V",
    "sentence": "they can fish",
    "scores": "weights",
    "start": [-1, -2],
    "transitions": [[-3, -1], [-1, -3]],
    "stop": [-1, -1],
    "emissions": {"they": [-2, -10], "can": [-3, -1], "fish": [-3, -3]},
}
# A widely copied tagging tutorial, whose first author is not known to us.
MARY_JANE = {
    "corpus": [
        "mary/N jane/N can/M see/V will/N",
        "spot/N will/M see/V mary/N",
        "will/M jane/N spot/V mary/N",
        "mary/N will/M pat/V spot/N",
    ],
    "tags": "N M V",
    "words": "will can spot mary",
    "stop": True,
}


def hmm(givens, **more):
    return stepmark.problem("hmm", givens | more)


def columns(problem):
    return np.array([row for name, row in problem.solution().items() if name.startswith("word")])


def test_the_fever_example():
    viterbi, forward = hmm(FEVER), hmm(FEVER, task="forward")
    assert np.allclose(columns(viterbi), [[0.3, 0.04], [0.084, 0.027], [0.00588, 0.01512]])
    assert viterbi.key()["pointers"] == [["Healthy", "Healthy"], ["Healthy", "Healthy"]]
    assert viterbi.key()["path"] == ["Healthy", "Healthy", "Fever"]
    assert np.allclose(columns(forward), [[0.3, 0.04], [0.0904, 0.0342], [0.007696, 0.028584]])
    assert forward.solution()["probability"] == pytest.approx(0.03628)
    runner_up = hmm(FEVER, tagging="Healthy Fever Fever")
    assert runner_up.solution()["score"] == pytest.approx(0.00972)


def test_the_statement_says_that_the_highest_weight_is_best():
    problem = stepmark.generate("hmm", 0, scores="weights")
    assert "highest total weight" in plain_text(statement(problem)[-1])
    assert problem.key()["score"] == max(problem.key()["word4"])


def test_the_example_with_weights():
    problem = hmm(THEY_CAN_FISH)
    assert columns(problem).tolist() == [[-3, -12], [-9, -5], [-9, -11]]
    assert (problem.key()["score"], problem.key()["path"]) == (-10, ["N", "V", "N"])


def test_the_tutorials_estimates_tag_its_sentence():
    found = hmm(MARY_JANE).solution()
    assert (found["counts"], found["start"]) == ([9, 4, 4], [0.75, 0.25, 0])
    table = np.array(found["transitions"])
    assert np.allclose(table, [[1 / 9, 3 / 9, 1 / 9, 4 / 9], [0.25, 0, 0.75, 0], [1, 0, 0, 0]])
    words = MARY_JANE["words"].split()
    problem = hmm(
        {"tags": "N M V", "sentence": words, "start": found["start"]},
        transitions=table[:, :3].tolist(),
        stop=table[:, 3].tolist(),
        emissions=dict(zip(words, np.transpose(found["emissions"]).tolist(), strict=True)),
    )
    assert problem.key()["path"] == ["N", "M", "V", "N"]
    assert problem.solution()["score"] == pytest.approx(0.000257201646)
    only_where_reached = [[None, "M", "V"], ["N", None, None], [None, "M", None]]
    assert is_full(stepmark.mark(problem, problem.key() | {"pointers": only_where_reached}))


def in_hmmlearn(given):
    """A stop is a state of its own, which emits a last word. Another word takes up the rest."""
    tags, words = len(given.tags), len(given.sentence)
    model = CategoricalHMM(tags + 1)
    model.startprob_ = np.array([*given.start, 0])
    leaving = np.column_stack([given.transitions, given.stop or [0] * tags])
    model.transmat_ = np.vstack([leaving, np.eye(tags + 1)[-1]])
    emitted = np.transpose([given.emissions[word] for word in given.sentence])
    padded = np.column_stack([emitted, 1 - emitted.sum(axis=1), np.zeros(tags)])
    model.emissionprob_ = np.vstack([padded, np.eye(words + 2)[-1]])
    return model, [[at] for at in [*range(words), *[words + 1] * bool(given.stop)]]


@every_difficulty
@pytest.mark.parametrize("stop", [False, True])
def test_trellises_agree_with_hmmlearn(stop, difficulty):
    for seed in range(6):
        problem = stepmark.generate("hmm", seed, difficulty, stop=stop)
        given, fields, found = problem.givens, problem.givens.model_dump(), problem.solution()
        model, observed = in_hmmlearn(given)
        log_best, path = model.decode(observed)
        assert found["path"] == [given.tags[at] for at in path[: len(given.sentence)]]
        assert found["path"] != [given.tags[at] for at in columns(problem).argmax(axis=1)]
        assert math.log(found["score"]) == pytest.approx(log_best)
        turned = {"transitions": np.transpose(given.transitions).tolist(), "transition_rows": "to"}
        assert hmm(fields | turned, scores="ln").solution()["score"] == pytest.approx(log_best)
        forward = hmm(fields, task="forward").solution()["probability"]
        assert math.log(forward) == pytest.approx(model.score(observed))
        tagging = hmm(fields, task="tagging", tagging=found["path"]).solution()["score"]
        assert math.log(tagging) == pytest.approx(log_best)


@pytest.mark.parametrize("k", [0, 0.5])
@pytest.mark.parametrize("seed", range(5))
def test_estimates_agree_with_nltk(seed, k):
    problem = stepmark.generate("hmm", seed, task="estimate", add_k=k)
    given, found = problem.givens, problem.solution()
    corpus = [[tuple(token.split("/")) for token in line] for line in given.corpus]
    trainer = nltk.HiddenMarkovModelTrainer()
    model = trainer.train_supervised(corpus, lambda seen, n: nltk.LidstoneProbDist(seen, k, n))
    assert np.allclose(found["start"], [model._priors.prob(tag) for tag in given.tags])
    for step, table, outcomes in [
        ("transitions", model._transitions, given.tags),
        ("emissions", model._outputs, given.words),
    ]:
        assert np.allclose(found[step], [[table[t].prob(o) for o in outcomes] for t in given.tags])


def test_final_tags_may_count_in_the_divisor():
    from_noun = hmm(MARY_JANE, stop=False, count_final_tags=True).solution()["transitions"][0]
    assert from_noun == pytest.approx([1 / 9, 3 / 9, 1 / 9])


def test_every_tied_pointer_and_path_is_right():
    problem = hmm(THEY_CAN_FISH, transitions=[[0, 0], [0, 0]], sentence="fish fish", start=[0, 0])
    for first, last in ["NN", "NV", "VN", "VV"]:
        answers = {"pointers": [[first], [last]], "path": [first, last]}
        assert is_full(stepmark.mark(problem, problem.key() | answers))


def test_the_path_follows_the_students_own_pointers():
    problem = hmm(FEVER)
    own = {"pointers": "Healthy Healthy\nHealthy Fever", "path": "Healthy Fever Fever"}
    found = verdicts(stepmark.mark(problem, problem.key() | own))
    assert (found["pointers"], found["path"]) == ("partial", "follow-through")


def test_rounding_in_blank_columns_is_allowed_for_though_one_cell_is_short():
    problem = stepmark.generate("hmm", 4, "easy", task="forward")
    assert problem.solution()["word3"][1] == pytest.approx(0.00672)
    for written, verdict in [(0.00723, "correct"), (0.00714, "correct"), (0.0075, "wrong")]:
        assert verdicts(stepmark.mark(problem, {"probability": written}))["probability"] == verdict


def test_practice_lights_a_cell_and_the_one_that_it_comes_from():
    frames = key_steps(hmm(FEVER))["word2"].pictures()
    assert [frame.pictures[0].stressed for frame in frames] == [[(0, 2), (0, 1)], [(1, 2), (0, 1)]]


@pytest.mark.parametrize(
    ("givens", "message"),
    [
        (FEVER | {"sentence": "normal hot"}, "no row for 'hot'"),
        (FEVER | {"start": [0.5, 0.3, 0.2]}, "sizes must be equal"),
        (FEVER | {"stop": [0.5]}, "sizes must be equal"),
        (FEVER | {"transition_rows": "to"}, "transitions from Healthy"),
        (FEVER | {"start": [0, 0]}, "every path has probability 0"),
        (FEVER | {"start": [1, 0], "scores": "ln"}, "no logarithm"),
        (FEVER | {"tagging": "Fever Fever Well"}, "'Well' is not a tag"),
        (THEY_CAN_FISH | {"scores": "probabilities"}, "negative"),
        (THEY_CAN_FISH | {"task": "forward"}, "adds probabilities"),
        (MARY_JANE | {"corpus": ["mary/N runs"]}, "'runs' must be a word, a slash"),
    ],
)
def test_bad_givens_are_explained(givens, message):
    with pytest.raises(stepmark.InputError, match=message):
        hmm(givens)
