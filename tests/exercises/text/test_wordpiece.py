from random import Random

import pytest
from tokenizers import Tokenizer
from tokenizers.models import WordPiece
from tokenizers.normalizers import BertNormalizer
from tokenizers.pre_tokenizers import BertPreTokenizer

import stepmark
from exercises.engine.fair_draw import main_mistakes
from tests.support.variety import every_difficulty, verdicts

# The Hugging Face course, chapter 6.6.
COURSE = {
    "vocabulary": ["b", "h", "p", "##g", "##n", "##s", "##u", "##gs", "hu", "hug"],
    "words": ["hugs", "bugs", "mug", "bum", "pugs"],
}

# From bert-base-uncased: eleven words' pieces with their ids, and every other entry that fits
# somewhere in the first three.
BERT = {
    "embeddings": {"em": 7861, "##bed": 8270, "##ding": 4667, "##s": 2015},
    "unaffable": {"una": 14477, "##ffa": 20961, "##ble": 3468},
    "tokenization": {"token": 19204, "##ization": 3989},
    "retrieval": {"retrieval": 26384},
    "systems": {"systems": 3001},
    "are": {"are": 2024},
    "useful": {"useful": 6179},
    "bank": {"bank": 2924},
    "playing": {"playing": 2652},
    "hello": {"hello": 7592},
    "world": {"world": 2088},
}
RIVALS = """e ##e ##i ##ing ##n ##d ##ed ##m ##g ##in ##b ##ng ##di ##be ##gs ##ings ##din ##dd ##mb
##ddin ##mbe ##edd ##dding u ##a ##l ##na ##f ##le ##able ##ff un ##fa ##ab ##af ##bl t to ##o ##t
##on ##k ##en ##z ##ion ##ation ##ke ##ni ##tion ##io ##ti ##at ##za ##ok ##ken ##zation ##ati ##iz
##oke ##eni ##iza""".split()
BERT_IDS = {piece: at for at, piece in enumerate(["[UNK]", *RIVALS])}
BERT_IDS |= {piece: at for pieces in BERT.values() for piece, at in pieces.items()}

TRAPS = {
    "words": ["Underdogs", "readership"],
    "vocabulary": "un under dogs ##der ##do ##dog ##gs ##s read reader ##ership [UNK]".split(),
    "embeddings": {"under": [1, 2], "##s": [3, 4], "##gs": [5, 6], "[UNK]": [7, 8]},
}


@pytest.fixture
def vocab_txt(tmp_path):
    entries = {at: piece for piece, at in BERT_IDS.items()}
    path = tmp_path / "vocab.txt"
    path.write_text("".join(entries.get(at, f"[unused{at}]") + "\n" for at in range(26385)))
    return path


def library_key(ids, words, lowercase):
    tokeniser = Tokenizer(WordPiece(dict(ids), unk_token="[UNK]"))
    tokeniser.normalizer = BertNormalizer(lowercase=lowercase)
    tokeniser.pre_tokenizer = BertPreTokenizer()
    encode, entry = tokeniser.compile().encode, {at: piece for piece, at in ids.items()}
    encoded = {word: list(encode(word).ids) for word in words}
    return {word: [entry[at] for at in row] for word, row in encoded.items()}, encoded


def pieces_and_ids(problem):
    return problem.key()["pieces"], problem.key()["ids"]


def test_the_hugging_face_courses_example():
    assert stepmark.problem("wordpiece", COURSE).key()["pieces"] == {
        "hugs": ["hug", "##s"],
        "bugs": ["b", "##u", "##gs"],
        "mug": ["[UNK]"],
        "bum": ["[UNK]"],
        "pugs": ["p", "##u", "##gs"],
    }


def test_berts_pieces_and_ids_from_a_vocab_file(vocab_txt):
    problem = stepmark.generate("wordpiece", vocabulary=vocab_txt, words=list(BERT), count=11)
    assert problem.key()["pieces"] == {word: list(ids) for word, ids in BERT.items()}
    assert problem.key()["ids"] == {word: list(ids.values()) for word, ids in BERT.items()}
    assert len(problem.givens.vocabulary) <= 66


@pytest.mark.parametrize("lowercase", [True, False])
def test_the_printed_part_splits_as_tokenizers_does_with_the_whole(vocab_txt, lowercase):
    random, parts = Random(0), [piece.lstrip("#") for piece in RIVALS] + ["É", "ñ", "x", "Σ", "7"]
    for seed in range(40):
        words = {"".join(random.choices(parts, k=k)) for k in (1, 5)} | {"EMBÉDDINGS", "Token"}
        problem = stepmark.generate(
            "wordpiece",
            seed,
            "hard",
            vocabulary=vocab_txt,
            words=sorted(words),
            lowercase=lowercase,
        )
        assert pieces_and_ids(problem) == library_key(BERT_IDS, words, lowercase)


@every_difficulty
@pytest.mark.parametrize("lowercase", [True, False])
def test_drawn_problems_agree_with_tokenizers_and_hold_every_trap(difficulty, lowercase):
    for seed in range(25):
        problem = stepmark.generate("wordpiece", seed, difficulty, lowercase=lowercase)
        given = problem.givens
        assert pieces_and_ids(problem) == library_key(given.vocabulary, given.words, lowercase)
        assert len(main_mistakes(problem)) == 7


@pytest.mark.parametrize(
    ("first", "second", "mistake"),
    [
        ("under dog s", "[UNK]", "no-prefix"),
        ("under dogs", "[UNK]", "initial-piece-used-inside"),
        ("under ##dogs", "[UNK]", "initial-piece-used-inside"),
        ("under ##dog ##s", "reader ##s [UNK]", "unknown-for-failing-piece"),
        ("under ##dog ##s", "read ##ership", "backtracks"),
        ("under ##do ##gs", "read ##ership", "matches-from-the-right"),
        ("un ##der ##do ##gs", "read ##ership", "shortest-match-first"),
        ("[UNK]", "[UNK]", "no-lower-casing"),
    ],
)
def test_a_wrong_way_of_splitting_is_named(first, second, mistake):
    marks = stepmark.mark(stepmark.problem("wordpiece", TRAPS), {"pieces": [first, second]})
    assert marks.steps["pieces"].mistake == mistake


def test_ids_and_rows_follow_from_the_students_own_pieces():
    answers = {"pieces": "under ##do ##gs; [UNK]", "ids": "1 4 6; 11", "embeddings": "5 6\n7 8"}
    assert verdicts(stepmark.mark(stepmark.problem("wordpiece", TRAPS), answers)) == {
        "pieces": "partial",
        "ids": "follow-through",
        "embeddings": "follow-through",
    }


def test_calling_every_word_unknown_does_not_earn_the_later_steps():
    problem = stepmark.generate("wordpiece")
    given = problem.givens
    lazy = {"pieces": "[UNK]", "ids": [given.vocabulary["[UNK]"]]}
    lazy |= {"embeddings": list(given.embeddings["[UNK]"])}
    marks = stepmark.mark(problem, {name: [row] * 5 for name, row in lazy.items()})
    assert marks.score / marks.out_of < 0.25


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"words": ["don't"]}, "punctuation"),
        ({"words": ["中文"]}, "Chinese"),
        ({"words": ["ja\u1acc"]}, "ordinary letters"),
        ({"words": "Bank bank"}, "twice"),
        ({"words": [f"w{n}" for n in range(13)]}, "limit is 12"),
        ({"vocabulary": ["a", "a"]}, "twice"),
        ({"vocabulary": {"a": 1, "b": 1}}, "the id 1"),
        ({"vocabulary": ["## s"]}, "no space"),
        ({"vocabulary": "vocab.txt"}, "with no givens"),
        ({"embeddings": {"##s": [1]}}, "needs a row for '##gs'"),
        ({"embeddings": {"hugg": [1]}}, "Did you mean 'hug'"),
        ({"embeddings": {"hug": [1], "b": [1, 2]}}, "same length"),
    ],
)
def test_givens_that_cannot_be_worked_are_refused(change, reason):
    with pytest.raises(stepmark.InputError, match=reason):
        stepmark.problem("wordpiece", COURSE | change)


@pytest.mark.parametrize(
    ("text", "options", "reason"),
    [
        ("a\n##b\n", {}, "not a WordPiece vocab.txt"),
        ("[UNK]\n##b\t7\n", {}, "line 2"),
        ("[UNK]\n##b\n", {}, "Give `words`"),
        ("[UNK]\n##b\n", {"words": "a b", "count": 3}, "only 2"),
    ],
)
def test_a_vocabulary_that_cannot_be_used_is_refused(tmp_path, text, options, reason):
    (path := tmp_path / "vocab.txt").write_text(text)
    with pytest.raises(stepmark.InputError, match=reason):
        stepmark.generate("wordpiece", vocabulary=path, **options)


def test_an_id_is_the_line_number_whatever_the_lines_hold(tmp_path):
    (path := tmp_path / "vocab.txt").write_bytes("\ufeff[UNK]\r\n\u2028\r\n\r\na \r\n##b".encode())
    assert stepmark.generate("wordpiece", vocabulary=path, words="ab").key()["ids"] == {
        "ab": [3, 4]
    }
