"""A student's released work and practice in a course, as a history like the drill's."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from random import Random
from typing import cast

from exercises.catalogue import kind_names
from exercises.engine.difficulty import Difficulty
from exercises.engine.mistakes import name_in_words
from stepmark.exam.class_marks import ClassMarks
from stepmark.exam.definition import Question
from stepmark.exam.scripts import Case, Result
from stepmark.practice.history import Attempt
from stepmark.practice.progress import Progress, progress_by_kind
from stepmark.practice.scheduler import Pick, next_kind, next_problem
from stepmark.practice.suggestions import suggested
from stepmark.store.practice_tries import Try


def history_of(marked: Iterable[Attempt], tries: Sequence[Try]) -> list[Attempt]:
    """Oldest first. Full marks on a question clear the earlier mistakes in its kind."""
    by_problem: dict[tuple[object, ...], list[Try]] = defaultdict(list)
    for each in tries:
        by_problem[each.kind, each.difficulty, each.seed, *each.options.items()].append(each)
    known = set(kind_names())
    attempts = [
        each for each in (*marked, *map(_practised, by_problem.values())) if each.kind in known
    ]
    attempts.sort(key=lambda attempt: attempt.time)
    for at, attempt in enumerate(attempts):
        if attempt.exam and attempt.score == 1:
            earlier = (a for a in attempts[:at] if a.kind == attempt.kind and a.time < attempt.time)
            cleared = tuple(sorted({name for each in earlier for name in each.mistakes}))
            attempts[at] = attempt.model_copy(update={"avoided": cleared})
    return attempts


def _practised(tries: Sequence[Try]) -> Attempt:
    """As in the drill, each step counts as it was first tried. Starting again changes nothing."""
    end = next((at for at, each in enumerate(tries) if each.is_last), len(tries) - 1)
    tries, last = tries[: end + 1], tries[end]
    firsts = {each.step: each for each in reversed(tries)}.values()
    earned, out_of = sum(t.weight * t.share for t in firsts), sum(t.weight for t in firsts)
    titles = {each.mistake: each.title for each in tries if each.mistake}
    return Attempt(
        version=1,
        time=datetime.fromisoformat(last.tried_at),
        kind=last.kind,
        seed=last.seed,
        difficulty=cast(Difficulty, last.difficulty),
        options=last.options,
        score=round(earned / (out_of or 1), 4) if last.is_last else None,
        mistakes=titles,
        titles=titles,
        avoided=tuple(sorted({name for each in firsts for name in each.avoided} - titles.keys())),
    )


def released_attempts(marks: ClassMarks, with_recipes: bool = False) -> dict[str, list[Attempt]]:
    """Each student's released questions, as attempts.

    `with_recipes` also finds a practice problem on which each mistake would show, which is slower.
    """
    questions = [
        each for each in marks.exam.definition.questions if not (each.own_kind or each.is_open)
    ]
    return {
        case.student.id: list(_marked(questions, case, result, with_recipes))
        for case, result in zip(marks.cases, marks.results, strict=True)
        if result.is_released and result.status == "marked"
    }


def _marked(
    questions: Sequence[Question], case: Case, result: Result, with_recipes: bool
) -> Iterator[Attempt]:
    """A question that was left blank says nothing of what the student knows."""
    work = next((each for each in case.handed_in if each[0].number == result.submission), None)
    if not (work and result.script):
        return
    shown = {question.id: question.steps for question in result.script.questions}
    for question in questions:
        own = result.marks.get(question.id)
        if not (own and own.out_of) or all(s.verdict == "blank" for s in own.steps.values()):
            continue
        mistaken, recipe = [step for step in shown.get(question.id, ()) if step.mistake], None
        if mistaken and with_recipes:
            problem = question.problem_on(work[1])
            recipe = suggested(question, problem, mistaken[-1], on_the_web=True)
        titles = {s.mistake: s.title or name_in_words(s.mistake) for s in mistaken if s.mistake}
        yield Attempt(
            version=1,
            # A file in a zip may have no real time.
            time=datetime.fromtimestamp(max(work[0].modified, 200_000), UTC),
            kind=question.kind,
            seed=recipe.seed if recipe else 0,
            difficulty=question.difficulty,
            options=dict(recipe.options) if recipe else {},
            exam=True,
            score=min(1, max(0, own.score / own.out_of)),
            mistakes=titles,
            titles=titles,
        )


def progress_in(history: Sequence[Attempt]) -> dict[str, Progress]:
    """Progress in the kinds that the student has met. Listing others would reveal future work."""
    return progress_by_kind(history, dict.fromkeys(each.kind for each in history))


def next_pick(history: Sequence[Attempt], now: datetime, random: Random) -> Pick:
    """A mistake in marked work comes first, until its kind has been practised."""
    progress = progress_in(history)
    owed = {
        kind: own for kind, own in progress.items() if own.attempts[-1].exam and own.recent_mistakes
    }
    kind = next_kind(owed or progress, now)
    return next_problem(kind, progress[kind], random)
