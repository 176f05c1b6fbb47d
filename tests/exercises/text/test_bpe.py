from io import StringIO

import pytest
from subword_nmt.learn_bpe import learn_bpe
from tokenizers import Tokenizer, models

import stepmark
from exercises.engine.problem import key_steps
from exercises.text.bpe.merges import merged
from tests.support.variety import every_difficulty, verdicts

# The Hugging Face course, chapter 6.
HUG = {"words": {"hug": 10, "pug": 5, "pun": 12, "bun": 4, "hugs": 5}, "merges": 3}
NEWEST = {"low": 5, "lower": 2, "newest": 6, "widest": 3}


def posed(**givens):
    return stepmark.problem("bpe", givens)


def merges_of(problem):
    steps = problem.solution().items()
    return [" ".join(value["pair"]) for name, value in steps if name.startswith("merge")]


def test_hug_pug_pun():
    problem = posed(**HUG, apply_to=["bug"])
    assert merges_of(problem) == ["u g", "u n", "h ug"]
    assert problem.solution()["counts"] == [20, 16, 15]
    assert problem.solution()["pieces"] == {"bug": ["b", "ug"]}


def test_a_vocabulary_size_sets_the_number_of_merges():
    assert merges_of(posed(words=HUG["words"], vocabulary_size=9)) == ["u g", "u n"]


def test_ties_go_to_the_greatest_pair():
    """Stanford CS336 2025, assignment 1."""
    merges = merges_of(posed(words=NEWEST, merges=12, ties="greatest"))
    assert ", ".join(merges) == (
        "s t, e st, o w, l ow, w est, n e, ne west, w i, wi d, wid est, low e, lowe r"
    )
    assert posed(merges=merges[:6], apply_to="newest").key() == {
        "pieces": {"newest": ["ne", "west"]}
    }


@pytest.mark.parametrize(
    ("ties", "merges"),
    [
        ("first-met", "e s, es t_, l o, n e, ne w, new est_"),
        ("greatest", "s t_, e st_, l o, w est_, n e, ne west_"),
    ],
)
def test_a_fused_marker(ties, merges):
    """Sennrich, Haddow and Birch 2016, algorithm 1, and subword-nmt's learner. _ is their </w>."""
    assert ", ".join(merges_of(posed(words=NEWEST, merges=6, marker="fused", ties=ties))) == merges


@every_difficulty
def test_learning_agrees_with_subword_nmt(difficulty):
    for seed in range(10):
        given = (problem := stepmark.generate("bpe", seed, difficulty, marker="fused")).givens
        lines, codes = [f"{word} {count}" for word, count in given.words.items()], StringIO()
        learn_bpe(lines, codes, given.merges, min_frequency=1, is_dict=True)
        _, *merges = codes.getvalue().replace("</w>", "_").splitlines()
        assert merges_of(problem) == merges


@every_difficulty
def test_applying_agrees_with_tokenizers(difficulty):
    for seed in range(20):
        given = (problem := stepmark.generate("bpe", seed, difficulty, task="apply")).givens
        tokens = sorted({*"".join(given.apply_to), *map("".join, given.merges)})
        ids = {token: at for at, token in enumerate(tokens)}
        oracle = Tokenizer(models.BPE(ids, list(given.merges))).compile()
        expected = {word: [tokens[at] for at in oracle.encode(word).ids] for word in given.apply_to}
        assert problem.solution()["pieces"] == expected


def test_a_run_of_one_letter_is_merged_from_the_left():
    assert merged(tuple("aaaaa"), ("a", "a")) == ("aa", "aa", "a")


@pytest.mark.parametrize("typed", ["u g", "u + g", "(u, g)", "U G", "u g -> ug", "ug"])
def test_a_merge_may_be_written_in_the_usual_ways(typed):
    assert stepmark.mark(posed(**HUG), {"merge1": typed}).steps["merge1"].verdict == "correct"


def test_later_merges_follow_from_a_wrong_one():
    answers = {"merge1": "p u", "merge2": "h u", "merge3": "hu g", "counts": "17 15 15"}
    found = verdicts(stepmark.mark(posed(**HUG), answers))
    assert list(found.values()) == ["wrong", *["follow-through"] * 3]


def test_stale_counts_are_named():
    marks = stepmark.mark(posed(**HUG), {"merge1": "u g", "merge2": "p u"})
    assert marks.steps["merge2"].mistake == "stale-counts"


def test_a_merges_pictures_light_the_words_that_it_changes():
    words, _ = key_steps(posed(**HUG))["merge2"].pictures()[-1].pictures
    assert [words.rows[row][1] for row, _ in words.stressed] == ["p | un", "b | un"]


@pytest.mark.parametrize(
    ("givens", "cause"),
    [
        ({"words": {"low</w>": 5}, "merges": 1}, "set `marker`"),
        ({"words": {"low": 5}, "merges": 3}, "one symbol after 2 merges"),
        ({"words": {"low": 5}, "vocabulary_size": 3}, "starts with 3 symbols"),
        ({"merges": ["h ug"], "apply_to": ["hug"]}, "nor made by an earlier merge"),
        ({"merges": ["h u g"], "apply_to": ["hug"]}, "is not a merge"),
    ],
)
def test_unusable_givens_are_refused_with_the_cause(givens, cause):
    with pytest.raises(stepmark.InputError, match=cause):
        posed(**givens)
