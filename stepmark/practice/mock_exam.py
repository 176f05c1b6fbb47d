"""A mock exam: fresh variants on the blank form, with no feedback until the end."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from exercises.engine.markup import blocks_of
from exercises.engine.material import file_options
from exercises.engine.problem import Problem, form, key_steps, kind_of
from exercises.engine.rounding import printed
from exercises.engine.step import Step
from exercises.errors import InputError, counted
from grader.marking.diagnosis import follow
from grader.marking.follower import Script
from grader.marking.judgement import Judgement
from grader.marking.marks import Marks, mark
from grader.reading.arithmetic import ARITHMETIC_RULE
from grader.reading.typed_text import typed_lines
from stepmark.command_lines import command_line
from stepmark.exam.definition import Definition, Question
from stepmark.exam.exam_file import read_exam_file
from stepmark.exam.papers import question_title
from stepmark.exam.scripts import NOT_COUNTED
from stepmark.exam.sections import best_total, surplus, undrawn
from stepmark.exam.sheet_draws import digest
from stepmark.options import as_typed
from stepmark.practice.dialogue import MEANINGS, Back, Dialogue, NextProblem, Quit, SkipStep
from stepmark.practice.display import show_heading, show_statement, show_step
from stepmark.practice.entry import Entry
from stepmark.practice.history import Attempt, History
from stepmark.practice.recipe import Recipe
from stepmark.practice.screen import Screen
from stepmark.practice.session import Clock, utc_now
from stepmark.practice.suggestions import suggested
from stepmark.practice.tally import Tally, traps
from templates.feedback import feedback_on
from templates.marked_script import (
    MarkedQuestion,
    MarkedScript,
    MarkedStep,
    in_detail,
    marked_steps,
    question_heading,
)
from templates.print.feedback import feedback_text
from templates.print.views import QuestionView

EXAM_MEANINGS = {name: meaning for name, meaning in MEANINGS.items() if name != "?"} | {
    "skip": "leave the rest of this step blank, as an empty line does",
    "next": "leave the rest of this question blank",
    "problem": "show the question again",
    "quit": "hand in now, and see your marks",
    "back": "start this answer again or, if it is not begun, the one before",
}
RULES = (
    "There are no hints, and no feedback until the end. An empty line leaves a step blank. "
    "Type back to answer the last step again, = 2*exp(1.41) to calculate, quit to hand in, or help."
)

# More than an exam has questions, so that two sittings share no seed.
SEEDS_PER_SITTING = 100


@dataclass
class Sitting:
    """One question.

    With fixed givens or an inline kind it has no recipe, and cannot be replayed.
    """

    question: Question
    problem: Problem
    recipe: Recipe | None
    number: int = 0
    answers: dict[str, str] = field(default_factory=dict)
    is_finished: bool = False
    arithmetic: bool = False

    @property
    def title(self) -> str:
        return question_title(self.question)


def sit_exam(
    screen: Screen, history: History, path: Path, seed: int, clock: Clock = utc_now
) -> None:
    definition, _ = read_exam_file(path, default_seed="unused")
    sittings, lacking = [], undrawn(definition.sections, partial(digest, "pool", seed))
    for number, question in enumerate(definition.questions):
        if question.dropped or question.id in lacking:
            continue
        if question.is_open:
            screen.say(f"Question {question.id} is left out, since only a person can mark it.")
        else:
            sittings.append(_drawn(question, seed * SEEDS_PER_SITTING + number, definition.folder))
    for sitting in sittings:
        sitting.number = definition.number_of(sitting.question.id)
        sitting.arithmetic = definition.arithmetic
    if not sittings:
        raise InputError(f"{path}: there is no question that can be marked here.")
    screen.say(f"Mock exam: {definition.title}", "bold")
    screen.command("Replay:", command_line("drill", "--exam", path, "--seed", seed))
    length = f" The real exam takes {definition.duration}." if definition.duration else ""
    screen.say(f"{counted(len(sittings), 'question')}.{length} {RULES}")
    if definition.arithmetic:
        screen.say(ARITHMETIC_RULE)
    dialogue, start = Dialogue(screen, EXAM_MEANINGS), clock()
    try:
        with suppress(Quit):
            for sitting in sittings:
                _open_section(screen, definition, sitting, sittings)
                _ask_question(dialogue, sitting)
    finally:
        marks = [_marks(definition, sitting) for sitting in sittings]
        for sitting, own in zip(sittings, marks, strict=True):
            if sitting.recipe and (sitting.is_finished or sitting.answers):
                tally = _tally(definition, sitting, own)
                history.add(Attempt.of(sitting.recipe, tally, clock(), exam=True))
        _show_script(
            screen, definition, sittings, marks, round((clock() - start).total_seconds() / 60)
        )


def _drawn(question: Question, seed: int, folder: Path) -> Sitting:
    problem = question.drawn(str(seed), folder)
    if question.givens is not None or (question.own_kind and question.own_kind.is_inline):
        return Sitting(question, problem, None)
    options = as_typed(question.options)
    for name in file_options(kind_of(problem).options).keys() & options:
        options[name] = str(folder / Path(options[name]).expanduser())
    source = str(folder / question.own_kind.file) if question.own_kind else question.kind
    recipe = Recipe(kind_of(problem), source, seed, question.difficulty, options)
    return Sitting(question, problem, recipe)


def _open_section(
    screen: Screen, definition: Definition, sitting: Sitting, sittings: list[Sitting]
) -> None:
    section = definition.section_of(sitting.question)
    own = [s.question.id for s in sittings if section and s.question.id in section.questions]
    if not section or own[0] != sitting.question.id:
        return
    if section.title:
        show_heading(screen, section.title)
    if section.instructions:
        screen.draw(blocks_of(definition.shown(section.instructions).strip()))
    if section.choose and section.choose < len(own):
        numbers = ", ".join(str(definition.number_of(name)) for name in own)
        screen.say(f"Answer {section.choose} of questions {numbers}. Type next to pass over one.")


def _ask_question(dialogue: Dialogue, sitting: Sitting) -> None:
    question, screen = sitting.question, dialogue.screen
    heading = question_heading(sitting.number, sitting.title)
    show_heading(screen, f"{heading} ({counted(question.points, 'mark')})")
    if question.intro:
        screen.say()
        screen.draw(blocks_of(question.shown_intro))
    show_statement(screen, sitting.problem)
    steps, at = form(sitting.problem), 0
    with suppress(NextProblem):
        while at < len(steps) or screen.is_live:
            try:
                if at == len(steps):
                    sitting.is_finished = True
                    dialogue.pause("\nEnter ends this question, or back > ", may_go_back=True)
                    break
                if steps[at].part and (not at or steps[at - 1].part != steps[at].part):
                    screen.say(f"\n{steps[at].part}")
                _ask_step(dialogue, sitting, steps[at])
                at += 1
            except Back:
                at = max(0, at - 1)
    sitting.is_finished = True


def _ask_step(dialogue: Dialogue, sitting: Sitting, step: Step) -> None:
    screen = dialogue.screen

    def pose() -> None:
        show_step(screen, sitting.problem, step, number=sitting.number)
        if advice := step.shape.how_to_type():
            screen.remark(advice, "dim")
        if earlier := sitting.answers.get(step.name):
            screen.remark(f"An empty line keeps: {'; '.join(earlier.splitlines())}", "dim")

    def show_again() -> None:
        show_statement(screen, sitting.problem)
        pose()

    dialogue.actions = {
        "problem": show_again,
        "?": lambda: screen.remark("A mock exam has no hints.", "dim"),
    }
    pose()
    entry = Entry(dialogue, step.shape, arithmetic=sitting.arithmetic)
    try:
        with suppress(SkipStep):
            entry.take()
    finally:
        if entry.cells:
            sitting.answers[step.name] = "\n".join(typed_lines(step.shape, entry.cells))


def _marks(definition: Definition, sitting: Sitting) -> Marks:
    policy = definition.policy(sitting.question)
    return mark(sitting.problem, sitting.answers, policy, sitting.question.points)


def _judgements(definition: Definition, sitting: Sitting) -> dict[str, Judgement]:
    policy = definition.policy(sitting.question)
    script = Script(sitting.problem, sitting.answers, arithmetic=policy.arithmetic)
    return follow(script, policy.follow_through).judgements


def _tally(definition: Definition, sitting: Sitting, marks: Marks) -> Tally:
    problem = sitting.problem
    tally = Tally(score=marks.score / marks.out_of if sitting.is_finished else None)
    for name, judgement in _judgements(definition, sitting).items():
        tally.note(judgement.mistake)
        if judgement.share == 1 and name in key_steps(problem):
            tally.avoided |= traps(judgement.asked, problem.givens.decimals)
    return tally


def _show_script(
    screen: Screen,
    definition: Definition,
    sittings: list[Sitting],
    marks: list[Marks],
    minutes: int,
) -> None:
    show_heading(screen, "Your marked script")
    scores = {s.question.id: own.score for s, own in zip(sittings, marks, strict=True)}
    maxima = {s.question.id: s.question.points for s in sittings if not s.question.bonus}
    left_out = surplus(definition.sections, scores)
    score, out_of = (printed(best_total(definition.sections, each)) for each in (scores, maxima))
    by_id, judged, questions, views = {s.question.id: s for s in sittings}, {}, [], []
    for sitting, own in zip(sittings, marks, strict=True):
        question, problem = sitting.question, sitting.problem
        number, intro = sitting.number, question.shown_intro
        views.append(QuestionView(question.id, number, "", intro, question.points, problem))
        judged[question.id] = found = _judgements(definition, sitting)
        steps = marked_steps(problem, sitting.answers, own)
        steps = [in_detail(step, problem, found.get(step.name)) for step in steps]
        title = sitting.title + NOT_COUNTED * (question.id in left_out)
        figures = printed(own.score), printed(own.out_of)
        questions.append(MarkedQuestion(question.id, title, *figures, steps))

    def practising(view: QuestionView, step: MarkedStep) -> str:
        recipe = suggested(by_id[view.id].question, view.problem, step)
        return recipe.command if recipe else ""

    script = MarkedScript(definition.title, "", "", score, out_of, questions)
    feedback = feedback_on(script, views, left_out, lambda view: judged[view.id], practising)
    screen.verbatim(feedback_text(feedback, None, screen.console.width) + "\n")
    for sitting, view in zip(sittings, views, strict=True):
        if sitting.recipe:
            screen.command(f"Replay question {view.number}:", sitting.recipe.command)
    screen.say(f"\nTotal: {score} of {out_of}, in {counted(max(1, minutes), 'minute')}.", "bold")
    screen.say("Next: add --worked to a question's replay command to see it solved.")
