"""Taking in submissions: from files to attempts in the store."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from exercises.errors import InputError
from grader.reading.answers import LONGEST_ANSWER
from grader.reading.submission import Codes, SetAside
from stepmark.exam.answer_files import as_typed
from stepmark.exam.attempts import content, new_attempts, oldest_first
from stepmark.exam.built_exam import ExamSession
from stepmark.exam.matcher import Matcher, UnmatchedError
from stepmark.lms.origins import origin_of
from stepmark.store.records import Attempt, Stamp


@dataclass(frozen=True)
class Intake:
    taken_in: list[Attempt]
    already_held: int
    set_aside: list[str]
    notes: list[str]


def take_in(session: ExamSession, paths: Sequence[Path]) -> Intake:
    """Also tries again those that matched nobody before, since the class may have changed."""
    store, exam = session.store, session.exam()
    waiting = store.unmatched()
    if not (paths or waiting):
        return Intake([], 0, [], [])
    matcher = Matcher(exam, store.attempts())
    kept = set(map(_as_kept, store.unmatched_ever()))
    settled_before = kept - set(map(_as_kept, waiting))
    codes = matcher.labels.codes() if paths else Codes()
    doubts: dict[str, str] = {}
    found = list(as_typed(paths, codes, matcher.claimed_id, doubts, session.workers))
    matcher.set_aside += [each.message for each in found if isinstance(each, SetAside)]
    arrived, unmatched, still_unmatched = list[Attempt](), [], set()
    twins: dict[str, list[Attempt]] = {_answers(raw): [] for raw in waiting}
    for raw in oldest_first([each for each in found if isinstance(each, Attempt)]):
        try:
            arrived.append(matcher.matched(raw))
            if twins and (same := twins.get(_answers(raw))) is not None:
                same.append(arrived[-1])
        except UnmatchedError as error:
            still_unmatched.add(key := _as_kept(raw))
            matcher.set_aside += [] if key in settled_before else [str(error)]
            if raw.answers and key not in kept:
                kept.add(key)
                unmatched.append(raw)
        except InputError as error:
            matcher.set_aside.append(str(error))
    settled = []
    for raw in waiting:
        if _as_kept(raw) in still_unmatched:
            continue
        if any(_mends(raw, twin, matcher.held) for twin in twins[_answers(raw)]):
            settled.append(raw.number)
        elif attempt := _matched_now(matcher, raw):
            settled.append(raw.number)
            arrived.append(attempt)
    to_store = new_attempts(sorted(arrived, key=lambda attempt: attempt.modified), matcher.held)
    store.take_in(to_store, Stamp.now(), unmatched, settled)
    new = [a for a in to_store if not any(a is old for old in matcher.held.get(a.student, ()))]
    notes = [*dict.fromkeys(matcher.notes), *_too_long(new), *_doubts_that_matter(arrived, doubts)]
    return Intake(new, len(arrived) - len(new), matcher.set_aside, notes)


def _too_long(attempts: Sequence[Attempt]) -> Iterator[str]:
    for attempt in attempts:
        for question, steps in attempt.answers.items():
            for step, answer in steps.items():
                if isinstance(answer, str) and len(answer) > LONGEST_ANSWER:
                    yield (
                        f"{attempt.source}: {question}.{step} has {len(answer):,} characters. It "
                        f"is stored whole, but only the first {LONGEST_ANSWER:,} are shown for "
                        "marking, so read the rest in that file."
                    )


def _answers(attempt: Attempt) -> str:
    return json.dumps(attempt.answers, sort_keys=True)


def _as_kept(raw: Attempt) -> tuple[str, str]:
    return content(raw), origin_of(raw.source).sender


def _mends(raw: Attempt, twin: Attempt, held: Mapping[str, Sequence[Attempt]]) -> bool:
    """Whether `twin` is `raw` handed in again with the id corrected.

    The two have the same answers, but `twin` might only be a classmate's identical work.
    """
    is_new = content(twin) not in map(content, held.get(twin.student, ()))
    sender = origin_of(raw.source).sender
    return raw.source == twin.source or (is_new and sender in ("", origin_of(twin.source).sender))


def _doubts_that_matter(arrived: Sequence[Attempt], doubts: Mapping[str, str]) -> list[str]:
    rows = Counter((a.student, doubts[a.source]) for a in arrived if a.source in doubts)
    return list(dict.fromkeys(doubt for (_, doubt), count in rows.items() if count > 1))


def _matched_now(matcher: Matcher, raw: Attempt) -> Attempt | None:
    try:
        return matcher.matched(raw)
    except InputError:
        return None
