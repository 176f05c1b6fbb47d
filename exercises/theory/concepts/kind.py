"""Single- and multiple-choice questions on concepts, drawn from a bank."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from exercises.authoring import (
    Ask,
    Block,
    Choice,
    Conventions,
    Difficulty,
    Kind,
    Mistake,
    NameList,
    Record,
    Step,
    Variation,
    say,
)
from exercises.engine.blocks import joined
from exercises.engine.difficulty import DIFFICULTIES
from exercises.engine.markup import MarkedUp, Markup, Passage, as_text, line_of, prose_line
from exercises.errors import counted, quoted, suggestion
from exercises.theory.concepts.bank import (
    LETTERS,
    Bank,
    Entry,
    Option,
    Prose,
    built_in_bank,
    check_options,
    passages_of,
)

MOST_ASKED = 50
EVERY_TOPIC = "everything"

# Every question has the same hints, since one that knew the question could give it away.
SINGLE_HINTS = (
    "Answer in your own words first, and then look for the option that says the same.",
    "Exactly one option is right. Rule out each of the others with a small example.",
)
MULTIPLE_HINTS = (
    "Judge each option by itself, as true or false.",
    "A wrong tick costs marks. Try each option on a small example before you tick it.",
)


class Options(Conventions):
    count: int | None = Field(
        None,
        ge=1,
        le=MOST_ASKED,
        description="How many questions to ask; unless set, 4, 5 or 6 by difficulty",
    )
    topics: NameList | None = Field(
        None,
        description=f"The topics to ask about, or {EVERY_TOPIC} for all; unless set, the usual "
        "topics of an NLP course, or the whole of your own `bank`",
    )
    bank: Bank | None = Field(None, description="A TOML file of your own questions")
    with_built_in: bool = Field(False, description="Mix the built-in questions in with `bank`")

    @property
    def whole_bank(self) -> tuple[Entry, ...]:
        own = self.bank.entries if self.bank else ()
        if own and not self.with_built_in:
            return own
        # An instructor's edited copy of a question takes the original's place.
        taken = {each for entry in own for each in (entry.id, entry.prompt)}
        built_in = built_in_bank("usual_topics").entries
        if self.topics:  # An exam that names none must not ask what its course never taught.
            built_in += built_in_bank("further_topics").entries
        return own + tuple(each for each in built_in if not taken & {each.id, each.prompt})

    @property
    def pool(self) -> list[Entry]:
        topics = [topic.lower() for topic in self.topics or ()]
        takes_all = not topics or EVERY_TOPIC in topics
        return [entry for entry in self.whole_bank if takes_all or entry.topic in topics]

    @model_validator(mode="after")
    def _has_enough_questions(self) -> Self:
        for topic in self.topics or ():
            known = sorted({entry.topic for entry in self.whole_bank if entry.topic})
            if topic.lower() not in (*known, EVERY_TOPIC):
                way_out = suggestion(topic, known) if known else "Give the questions a `topic`."
                raise ValueError(f"no question has the topic {quoted(topic)}. {way_out}")
        if self.count and self.count > len(self.pool):
            raise ValueError(
                f"`count` is {self.count}, but there are only {len(self.pool)} to draw from. "
                "Lower it, or add topics or questions."
            )
        return self


def _capitals(answer: object) -> object:
    letters = answer if isinstance(answer, list | tuple) else [answer]
    if not all(isinstance(letter, str) for letter in letters):
        raise ValueError('give a letter such as "B" or, for multiple choice, a list of letters.')
    capitals = tuple(str(letter).strip().upper() for letter in letters)
    return capitals[0] if isinstance(answer, str) else capitals


class Question(Record):
    """The options are in their printed order. A list as `answer` makes it multiple choice."""

    prompt: Prose
    options: tuple[Option, ...]
    answer: Annotated[str | tuple[str, ...], BeforeValidator(_capitals)]

    @property
    def multiple(self) -> bool:
        return not isinstance(self.answer, str)

    @property
    def right(self) -> tuple[str, ...]:
        return (self.answer,) if isinstance(self.answer, str) else self.answer

    @property
    def lettered(self) -> dict[str, Option]:
        return dict(zip(LETTERS, self.options, strict=False))

    @model_validator(mode="after")
    def _has_an_answer(self) -> Self:
        check_options(self.options)
        if unknown := [letter for letter in self.right if letter not in self.lettered]:
            raise ValueError(
                f"the answer {quoted(unknown[0])} is not one of {', '.join(self.lettered)}. "
                'For several right options, give a list, as in ["A", "C"].'
            )
        if len(set(self.right)) < len(self.right):
            raise ValueError("the answer lists a letter twice.")
        if not 0 < len(self.right) < len(self.options):
            raise ValueError("at least one option must be right, and at least one wrong.")
        return self


class Givens(MarkedUp):
    questions: tuple[Question, ...] = Field(min_length=1, max_length=MOST_ASKED)

    def passages(self) -> Iterator[Passage]:
        for number, question in enumerate(self.questions, 1):
            yield from passages_of(f"givens, question {number}", question.prompt, question.options)


def statement(given: Givens) -> list[Block]:
    rules: list[Block] = []
    if not all(question.multiple for question in given.questions):
        rules += [say("“Choose one”: exactly one option is right. A wrong choice earns 0.")]
    if any(question.multiple for question in given.questions):
        rules += [
            say(
                "“Choose all that apply”: you earn the share of the right options that you chose, "
                "less the share of the wrong options that you chose, and never less than 0. "
                "Choosing every option earns 0."
            )
        ]
    return rules


def _mistake(option: Option, markup: Markup) -> Mistake:
    # The letter differs from sheet to sheet, so a class report could not quote it.
    name = option.mistake or "-".join(["chose", *option.text.lower().split()])[:60]
    text, why = (as_text(each or "", markup).spans for each in (option.text, option.why))
    told = joined("“", *text, "” is wrong.", " " if option.why else "", *why)
    title = "" if option.mistake else "A wrong option"
    return Mistake(name, line_of(told, markup), main=True, title=title)


def _ask_question(name: str, question: Question, markup: Markup, ask: Ask) -> None:
    options, right, multiple = question.lettered, question.right, question.multiple
    rule = "Choose all that apply." if multiple else "Choose one."
    texts = tuple(prose_line(option.text, markup) for option in question.options)
    step = Step(
        name,
        joined(*as_text(question.prompt, markup).spans, f" ({rule})"),
        Choice(tuple(options), texts, multiple),
        role="final",
        hints=MULTIPLE_HINTS if multiple else SINGLE_HINTS,
    )
    reasons = [
        joined(f"{letter} is right. ", *as_text(option.why, markup).spans)
        for letter, option in options.items()
        if letter in right and option.why
    ]
    ask(
        step,
        question.answer,
        {
            _mistake(option, markup): (*right, letter) if multiple else letter
            for letter, option in options.items()
            if letter not in right
        },
        working=lambda: reasons,
    )


def work(given: Givens, ask: Ask) -> None:
    for number, question in enumerate(given.questions, 1):
        _ask_question(f"answer{number}", question, given.markup or "plain", ask)


# How many questions, and how many of them are multiple choice.
SIZES = {"easy": (4, 1), "medium": (5, 2), "hard": (6, 3)}
CANDIDATES = 7


def _quotas(pool: Sequence[Entry], difficulty: Difficulty, count: int | None) -> tuple[int, int]:
    """The numbers of single- and multiple-choice questions, as near to `SIZES` as possible."""
    usual, usual_multiple = SIZES[difficulty]
    count = count or min(usual, len(pool))
    available = sum(entry.multiple for entry in pool)
    multiple = min(count * usual_multiple // usual, available)
    multiple = max(multiple, count - (len(pool) - available))
    return count - multiple, multiple


def _picked(
    random: Random, pool: Sequence[Entry], difficulty: Difficulty, quotas: tuple[int, int]
) -> list[Entry]:
    """Each question is from the least used topic, and then as near to the difficulty as can be."""
    level, uses, picked = DIFFICULTIES.index(difficulty), Counter[str | None](), list[Entry]()
    for multiple, quota in enumerate(quotas):
        left = [entry for entry in pool if entry.multiple == multiple]
        random.shuffle(left)
        left.sort(key=lambda entry: abs(DIFFICULTIES.index(entry.difficulty or difficulty) - level))
        for _ in range(quota):
            picked.append(left.pop(min(range(len(left)), key=lambda at: uses[left[at].topic])))
            uses[picked[-1].topic] += picked[-1].topic is not None
    return picked


def _numbers_in_reasons(entries: Sequence[Entry]) -> int:
    reasons = " ".join(option.why or "" for entry in entries for option in entry.right)
    return len(re.findall(r"\d[\d.]*", reasons))


def _shuffled(random: Random, entry: Entry) -> Question:
    options = random.sample(entry.right + entry.wrong, len(entry.right + entry.wrong))
    right = sorted(LETTERS[options.index(option)] for option in entry.right)
    answer = tuple(right) if entry.multiple else right[0]
    return Question(prompt=entry.prompt, options=tuple(options), answer=answer)


def draw(random: Random, difficulty: Difficulty, options: Options) -> Givens:
    pool = options.pool
    quotas = _quotas(pool, difficulty, options.count)
    # Some questions need a calculation. Of several sets we keep the median by the amount of it, so
    # that no student gets far more than another.
    sets = sorted(
        (_picked(random, pool, difficulty, quotas) for _ in range(CANDIDATES)),
        key=_numbers_in_reasons,
    )
    questions = [_shuffled(random, entry) for entry in sets[CANDIDATES // 2]]
    return Givens.drawn(options, questions=questions)


def notes(difficulty: Difficulty, options: Options) -> list[str]:
    if not (options.bank or options.topics):
        return []
    asked = sum(_quotas(options.pool, difficulty, options.count))
    return [f"Each sheet has {asked} of {counted(len(options.pool), 'question')}."]


KIND = Kind(
    name="concepts",
    title="Concepts",
    summary="Single- and multiple-choice questions from a bank",
    keywords=("multiple choice", "quiz", "theory", "question bank"),
    givens=Givens,
    options=Options,
    draw=draw,
    statement=statement,
    work=work,
    variations=(Variation("on the whole syllabus", topics=EVERY_TOPIC),),
    notes=notes,
)
