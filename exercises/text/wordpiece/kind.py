"""WordPiece: words into pieces, pieces into ids, and ids into rows of an embedding table."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import Self

import numpy as np
from pydantic import Field, model_validator

from exercises.authoring import (
    Ask,
    Beside,
    Block,
    Difficulty,
    Grid,
    Kind,
    Lines,
    Lists,
    Mistake,
    Step,
    Table,
    Text,
    Variation,
    printed,
    say,
)
from exercises.errors import counted
from exercises.text.wordpiece import splitting
from exercises.text.wordpiece.splitting import INSIDE, UNKNOWN, Pieces, bare, split, uncased
from exercises.text.wordpiece.toy_vocabulary import (
    COMPOUNDS,
    DERIVED,
    draw_toy,
    in_reading_order,
    whole,
)
from exercises.text.wordpiece.vocabulary import Vocabulary
from exercises.text.wordpiece.word_list import MOST_PRINTED, MOST_WORDS, Casing, WordList, Words

HINTS = {
    "pieces": (
        "Go by the vocabulary, not by what the word means. Be greedy, and never go back.",
        "Take the longest entry that starts the word, and then the longest ## entry that starts "
        "the rest, until nothing is left or nothing fits.",
    ),
    "ids": (
        "Each piece has one id, whichever word it is in.",
        "Find each piece in the vocabulary, with its ## if it has one, and keep their order.",
    ),
    "embeddings": (
        "An id is only the number of a row. There is nothing to calculate.",
        "Take the last of the word's ids, and copy the row that has that id.",
    ),
}

NO_PREFIX = Mistake(
    "no-prefix",
    "You left out the ## marks. Every piece after a word's first has them: ##s is not s.",
    main=True,
)
INITIAL_INSIDE = Mistake(
    "initial-piece-used-inside",
    "Inside a word, you used an entry that has no ##. Such an entry can only start a word.",
    main=True,
)
INVENTED_PREFIX = replace(INITIAL_INSIDE, main=False)
PARTLY_UNKNOWN = Mistake(
    "unknown-for-failing-piece",
    "You kept the pieces before the point where nothing fits. The whole word becomes one [UNK].",
    main=True,
    title="Keeps the pieces before a dead end",
)
BACKTRACKS = Mistake(
    "backtracks",
    "You went back and tried a shorter piece. WordPiece never does: a dead end gives [UNK].",
    main=True,
)
FROM_THE_RIGHT = Mistake(
    "matches-from-the-right", "You matched from the end of the word. Start at its left.", main=True
)
SHORTEST = Mistake(
    "shortest-match-first", "You took the shortest entry that fits. Take the longest.", main=True
)
FEWEST = Mistake(
    "fewest-pieces", "You looked for the fewest pieces. Take the longest match at each point."
)
KEEPS_CASE = Mistake(
    "no-lower-casing",
    "You matched the word as it is written. Lower-case it first.",
    main=True,
    title="No lower-casing",
)
LOWERS = Mistake(
    "lower-cases",
    "You lower-cased the word. Here it is matched as it is written.",
    main=True,
    title="Lower-cases the word",
)
TWIN_ID = Mistake(
    "id-without-prefix", "You took the id of the entry without ##. The two are different entries."
)
FIRST_ROW = Mistake(
    "first-piece-row",
    "You looked up the word's first piece. The question asks for its last.",
    title="Looks up the first piece",
)
ADDS_ROWS = Mistake(
    "adds-rows", "You added the rows of all the word's pieces. Copy the last piece's row alone."
)


def _marked(pieces: list[str]) -> list[str]:
    return [pieces[0], *(INSIDE + bare(piece) for piece in pieces[1:])]


WRONG_SPLITS: dict[Mistake, Callable[[str, Pieces], list[str]]] = {
    NO_PREFIX: lambda word, known: list(map(bare, split(word, known))),
    INITIAL_INSIDE: splitting.with_any_entry_inside,
    PARTLY_UNKNOWN: splitting.unknown_for_the_rest,
    BACKTRACKS: splitting.with_backtracking,
    FROM_THE_RIGHT: splitting.from_the_right,
    SHORTEST: splitting.shortest_first,
    INVENTED_PREFIX: lambda word, known: _marked(splitting.with_any_entry_inside(word, known)),
    FEWEST: splitting.fewest_pieces,
}


def _wrong_splits(given: WordList) -> dict[Mistake, dict[str, list[str]]]:
    """Each mistake's splits, if they differ from the key's and from the other mistakes'.

    With an instructor's own words, some mistakes may change nothing.
    """
    known = given.vocabulary
    spellings = dict(zip(given.words, given.spelt(given.words), strict=True))
    other_case = {w: split(w if given.lowercase else uncased(w), known) for w in given.words}
    splits = {
        mistake: {word: method(spelt, known) for word, spelt in spellings.items()}
        for mistake, method in WRONG_SPLITS.items()
    } | {KEEPS_CASE if given.lowercase else LOWERS: other_case}
    showing: dict[Mistake, dict[str, list[str]]] = {}
    for mistake, pieces in splits.items():
        if pieces != given.pieces and pieces not in showing.values():
            showing[mistake] = pieces
    return showing


def _in_columns(header: list[str], rows: list[list[str]], columns: int) -> Beside:
    height = max(4, -(-len(rows) // columns))
    rows = rows + [[""] * len(header)] * (-len(rows) % height if len(rows) > height else 0)
    return Beside([Table(header, rows[at : at + height]) for at in range(0, len(rows), height)])


def _dimensions(given: WordList) -> tuple[str, ...]:
    return tuple(f"e{at + 1}" for at in range(len(next(iter(given.rows.values())))))


def statement(given: WordList) -> list[Block]:
    case = (
        "First lower-case the word, and drop any accents."
        if given.lowercase
        else "Capitals and accents matter: match the word as it is written."
    )
    rules = (
        case,
        "From the left, take the longest entry that fits. Repeat on the rest, and never go back.",
        "An entry without ## can only start a word, and one with ## can only continue it.",
        "If at some point no entry fits, the whole word becomes the one piece [UNK].",
    )
    entries = [[piece, str(at)] for piece, at in given.vocabulary.items()]
    blocks: list[Block] = [
        say("A WordPiece tokeniser splits each of these words: %s.", ", ".join(given.words)),
        Lines([say(rule) for rule in rules]),
        say("Use only these entries of its vocabulary."),
        _in_columns(["entry", "id"], entries, 5),
    ]
    if given.rows:
        places = 1 if all(round(e, 1) == e for row in given.rows.values() for e in row) else None
        rows = [
            [str(at), *(printed(e, places) for e in given.rows[at])] for at in sorted(given.rows)
        ]
        blocks += [say("The embedding table has these rows.")]
        blocks += [_in_columns(["id", *_dimensions(given)], rows, 4)]
    return blocks


def _split_line(word: str, spelt: str, known: Pieces) -> Text:
    pieces, rest = splitting.longest_first(spelt, known)
    moves, start = [], 0
    for piece in pieces:
        rivals = splitting.matches(spelt, start, known)[:-1]
        moves.append(piece + (f" (longer than {', '.join(rivals)})" if rivals else ""))
        start += len(bare(piece))
    if rest:
        moves.append(f"no {'## ' * bool(pieces)}entry starts “{rest}”, so the word is {UNKNOWN}")
    return say("%s:  %s.", word if word == spelt else f"{word}, as {spelt}", ", then ".join(moves))


def work(given: WordList, ask: Ask) -> None:
    words, known = given.words, given.vocabulary

    def looked_up(spelling: Callable[[str], str]) -> dict[str, list[int]]:
        """A piece that lacks only its ## stands for the entry that has them."""
        return {
            word: [
                next(known[e] for e in (spelling(p), p, INSIDE + p, UNKNOWN) if e in known)
                for p in pieces[word]
            ]
            for word in words
        }

    prompt = "Each word's pieces, in order, with their ## marks."
    shape = Lists(words, "pieces", spellings=tuple(known))
    spellings = list(zip(words, given.spelt(words), strict=True))
    pieces = ask(
        Step("pieces", prompt, shape, weight=3, role="claim", hints=HINTS["pieces"]),
        given.pieces,
        lambda: _wrong_splits(given),
        working=lambda: [Lines([_split_line(*each, known) for each in spellings])],
    )

    def id_line(word: str, ids: Sequence[int]) -> Text:
        pairs = zip(pieces[word], ids, strict=True)
        return say("%s:  %s", word, ", ".join(f"{piece} is {at}" for piece, at in pairs))

    shape = Lists(words, "ids", numeric=True, spellings=tuple(map(str, known.values())))
    prompt = "The ids of each word's pieces, in order."
    ids = ask(
        Step("ids", prompt, shape, role="final", hints=HINTS["ids"]),
        looked_up(str),
        lambda: {TWIN_ID: looked_up(bare)},
        working=lambda: [Lines([id_line(*each) for each in looked_up(str).items()])],
    )
    if given.rows:
        _embed(given, ids, ask)


def _embed(given: WordList, ids: Mapping[str, Sequence[float]], ask: Ask) -> None:
    def rows(word: str) -> list[tuple[float, ...]]:
        """An id that is not in the table cannot be followed, so the right row stands in."""
        right = given.rows[given.vocabulary[given.pieces[word][-1]]]
        return [given.rows.get(at, right) for at in ids[word]] or [right]

    found, prompt = list(map(rows, given.words)), "The embedding of each word's last piece."
    shape = Grid(_dimensions(given), given.words)
    ask(
        Step("embeddings", prompt, shape, role="final", hints=HINTS["embeddings"]),
        np.array([each[-1] for each in found]),
        lambda: {
            FIRST_ROW: np.array([each[0] for each in found]),
            ADDS_ROWS: np.array([np.sum(each, axis=0) for each in found]),
        },
        working=lambda: [
            say("Copy the rows %s.", ", ".join(printed(ids[word][-1]) for word in given.words))
        ],
    )


WORDS = {"easy": 3, "medium": 5, "hard": 7}
ENTRIES_PER_WORD = 6
DIMENSIONS = 2
TENTHS = [tenths / 10 for tenths in range(-19, 20) if tenths]


class Options(Casing):
    vocabulary: Vocabulary | None = Field(
        None,
        description="A real vocab.txt; each question prints the part of it that its words need",
    )
    words: Words | None = Field(
        None, description="Your own words to draw from; this needs `vocabulary`"
    )
    count: int | None = Field(
        None,
        ge=1,
        le=MOST_WORDS,
        description="How many words to split; unless set, 3, 5 or 7 by difficulty",
    )

    def pool(self, vocabulary: Vocabulary) -> Sequence[str]:
        """The instructor's `words`, or else the built-in ones that split into 2 to 4 pieces."""
        english = map(whole, DERIVED + COMPOUNDS)
        return self.words or [w for w in english if 2 <= len(split(w, vocabulary.ids)) <= 4]

    @model_validator(mode="after")
    def _has_enough_words(self) -> Self:
        if not self.vocabulary:
            if self.words:
                raise ValueError("`words` needs a `vocabulary` file. Or give both in `givens`.")
            if self.count and self.count < 3:
                raise ValueError("`count` must be at least 3, unless there is a `vocabulary`.")
        elif self.words and (self.count or 0) > len(self.words):
            raise ValueError(f"`count` is {self.count}, but `words` has only {len(self.words)}.")
        elif not self.words and len(self.pool(self.vocabulary)) < MOST_WORDS:
            raise ValueError("this vocabulary splits too few of the built-in words. Give `words`.")
        return self


def draw(random: Random, difficulty: Difficulty, options: Options) -> WordList | None:
    count = options.count or WORDS[difficulty]
    if options.vocabulary:
        pool = options.pool(options.vocabulary)
        words = [pool[at] for at in sorted(random.sample(range(len(pool)), min(count, len(pool))))]
        ids = options.vocabulary.part_for(
            random, options.spelt(words), ENTRIES_PER_WORD * len(words)
        )
    else:
        words, ids = draw_toy(random, count, options.lowercase)
    if len(ids) > MOST_PRINTED:
        return None
    ids = in_reading_order(ids)
    rows = {piece: random.choices(TENTHS, k=DIMENSIONS) for piece in ids}
    given = WordList.drawn(options, words=words, vocabulary=ids, embeddings=rows)
    return given if options.vocabulary or _has_every_trap(given) else None


def _has_every_trap(given: WordList) -> bool:
    unknown = sum(pieces == [UNKNOWN] for pieces in given.pieces.values())
    # Students type "unk" for [UNK], so it must not be an entry too.
    if unknown != 1 or "unk" in map(str.lower, given.vocabulary):
        return False
    traps = {mistake for mistake in WRONG_SPLITS if mistake.main}
    return traps | {KEEPS_CASE if given.lowercase else LOWERS} <= _wrong_splits(given).keys()


def notes(_: Difficulty, options: Options) -> list[str]:
    if not options.vocabulary:
        return []
    pool, known = options.pool(options.vocabulary), options.vocabulary.ids
    unknown = sum(split(word, known) == [UNKNOWN] for word in options.spelt(pool))
    said = [f"There are {counted(len(pool), 'word')} to draw from; {unknown} become {UNKNOWN}."]
    is_cased = any(entry.isascii() and entry.isalpha() and entry.istitle() for entry in known)
    if is_cased == options.lowercase:
        case, value = ("cased", "false") if is_cased else ("uncased", "true")
        said += [f"The vocabulary looks {case}, which goes with lowercase = {value}."]
    return said


KIND = Kind(
    name="wordpiece",
    title="WordPiece tokenisation",
    summary="Words' pieces, their ids and their embedding rows, from a printed vocabulary",
    keywords=("subword", "tokenizer", "BERT", "longest match", "MaxMatch"),
    givens=WordList,
    options=Options,
    draw=draw,
    statement=statement,
    work=work,
    variations=(Variation("keeping capitals", lowercase=False),),
    notes=notes,
)
