from collections import Counter
from statistics import mean

import pytest

from exercises.theory.concepts.bank import Bank, built_in_bank

USUAL, FURTHER = (built_in_bank(name).entries for name in ("usual_topics", "further_topics"))
ENTRIES = USUAL + FURTHER
TOPICS = """parsing subwords embeddings sparse-and-dense bottleneck rnns gradients feed-forward
residuals attention heads word-order architectures cky ngram hmm decoding naive-bayes
logistic-regression model-size word-vectors metrics bleu bpe edit-distance arc-standard retrieval
backprop preference rotary""".split()
QUESTION = '[[question]]\nid = "sky"\nprompt = "Colour?"\nright = "blue"\nwrong = ["red", 7]\n'


def test_the_bank_covers_every_topic_at_every_difficulty():
    assert len({entry.id for entry in ENTRIES}) == len(ENTRIES) == 129
    assert {(entry.topic, entry.difficulty) for entry in ENTRIES} == {
        (topic, level) for topic in TOPICS for level in ("easy", "medium", "hard")
    }


def test_every_option_is_explained_and_every_wrong_one_is_a_named_mistake():
    for entry in ENTRIES:
        assert all(option.why for option in entry.right + entry.wrong)
        assert len({option.mistake for option in entry.wrong} - {None}) == len(entry.wrong)


def test_questions_of_one_sort_have_equally_many_options():
    sizes = {(entry.multiple, len(entry.right + entry.wrong)) for entry in ENTRIES}
    assert sizes == {(False, 4), (True, 5)}


@pytest.mark.parametrize("entries", [USUAL, FURTHER])
@pytest.mark.parametrize("rank", range(4))
def test_no_rank_by_length_finds_the_right_option_much_more_often_than_chance(rank, entries):
    def chance_of_being_right(entry):
        lengths = sorted(len(option.text) for option in entry.right + entry.wrong)
        is_there = len(entry.right[0].text) == lengths[rank]
        return is_there / Counter(lengths)[lengths[rank]]

    assert 0.17 < mean(chance_of_being_right(e) for e in entries if not e.multiple) < 0.33


def test_a_question_needs_only_its_prompt_and_options():
    (entry,) = Bank.parse(QUESTION).entries
    assert [option.text for option in entry.right + entry.wrong] == ["blue", "red", "7"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", r"start with \[\[question\]\]"),
        (QUESTION.replace("[[question]]", "[[questions]]"), "not 'questions'"),
        (QUESTION.replace('"Colour?"', "“Colour?”"), "line 3.*straight quotes"),
        (QUESTION.replace("prompt", "promt"), r"question 1 \('sky'\), field 'promt'.*'prompt'"),
        (QUESTION + 'difficulty = "tough"', "field 'difficulty': 'tough' is not allowed"),
        (QUESTION.replace('"blue"', "[]"), "at least one option"),
        (QUESTION.replace('"blue"', "true"), "field 'right'.*in quotes"),
        (QUESTION.replace('"blue"', '" "'), "must not be empty"),
        (QUESTION.replace('"blue"', r'"\beta"'), "backslash"),
        (QUESTION.replace('"blue"', '"red"'), "'red' is listed twice"),
        (QUESTION.replace("7", "1, 2, 3, 4, 5, 6, 7"), "9 options"),
        (QUESTION.replace("7", '"None of the above"'), "shuffled"),
        (QUESTION * 2, "question 2.*repeats question 1"),
        (QUESTION + QUESTION.replace("Colour", "Hue"), "question 2.*same id"),
    ],
)
def test_a_faulty_bank_is_refused_with_the_place_and_cause(text, reason):
    with pytest.raises(ValueError, match=reason):
        Bank.parse(text)
