"""Which submissions are new, and in what order they were handed in."""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from stepmark.lms.origins import origin_of
from stepmark.store.records import Attempt


def content(attempt: Attempt) -> str:
    return json.dumps([attempt.student, attempt.sheet, attempt.answers], sort_keys=True)


def _latest(attempts: Sequence[Attempt]) -> Attempt:
    """The last one, except that an untouched answer file never replaces real work."""
    return next((attempt for attempt in reversed(attempts) if attempt.answers), attempts[-1])


def oldest_first(attempts: Sequence[Attempt]) -> list[Attempt]:
    """Sorted by time. Submissions with the same time keep the order that they were given in.

    A file in an LMS's zip bears the time of the download, not of the upload. So one sender's files
    are ordered by the LMS's own numbering and then by the version in their names, as in
    `answers-2`, and their times are dealt out again in that order.
    """
    groups: dict[object, list[int]] = defaultdict(list)
    for at, attempt in enumerate(attempts):
        origin = origin_of(attempt.source)
        if origin.system and origin.sender:
            download = "" if origin.receipt else origin.download
            groups[origin.system, download, origin.sender, origin.time].append(at)
    ordered = list(attempts)
    for places in groups.values():
        own = [attempts[at] for at in places]
        times = sorted(attempt.modified for attempt in own)
        for at, attempt, time in zip(places, sorted(own, key=_rank), times, strict=True):
            ordered[at] = replace(attempt, modified=time)
    return sorted(ordered, key=lambda attempt: attempt.modified)


def _rank(attempt: Attempt) -> tuple[float, int, float]:
    origin = origin_of(attempt.source)
    return origin.order.sure or 0, origin.version, attempt.modified


def new_attempts(
    arrived: Sequence[Attempt], held: Mapping[str, Sequence[Attempt]]
) -> list[Attempt]:
    """The attempts to store. Answers that are already held are left out.

    The store takes the last one stored to be the latest. So if Monday's file turns up after
    Tuesday's was taken in, Tuesday's is stored again after it. That one is the very object that
    `held` has, so a caller can tell that it is not new.
    """
    by_student: dict[str, list[Attempt]] = defaultdict(list)
    for attempt in arrived:
        by_student[attempt.student].append(attempt)
    return [
        new
        for student, batch in by_student.items()
        for new in _new(
            batch, [each for each in held.get(student, []) if _is_in_series(each, batch)]
        )
    ]


def _is_in_series(attempt: Attempt, batch: Sequence[Attempt]) -> bool:
    """A scan or a late change competes with the files, and is not put in order among them."""
    is_rival = attempt.is_scanned or attempt.is_late
    return not is_rival or any(each.source == attempt.source for each in batch)


def _new(batch: Sequence[Attempt], held: Sequence[Attempt]) -> list[Attempt]:
    if len(batch) == 1 and not held:
        return list(batch)
    fresh, unseen = _fresh(batch, held)
    if unseen and _goes_back(_latest(unseen), batch, held, fresh):
        fresh.append(_latest(unseen))
    if not (held and fresh):
        return fresh
    before, now = _latest(held), _latest([*held, *fresh])
    is_overtaken = origin_of(before.source).follows(origin_of(now.source))
    return [*fresh, before] if is_overtaken and content(before) != content(now) else fresh


def _fresh(
    batch: Sequence[Attempt], held: Sequence[Attempt]
) -> tuple[list[Attempt], list[Attempt]]:
    """Two lists: the attempts with new answers, and those whose LMS receipt has not been seen.

    If one download has the same answers in two rows, both are new, since either may count.
    """
    copies = Counter(map(content, held))
    ages = {content(attempt): attempt.modified for attempt in reversed(held)}
    known = set(map(_identity, held))
    sources, seen = set[tuple[str, str]](), Counter[tuple[str, str]]()
    fresh, unseen, floors = [], [], dict[str, float]()
    for attempt in batch:
        origin, answers = origin_of(attempt.source), content(attempt)
        if (answers, attempt.source) in sources:
            continue
        sources.add((answers, attempt.source))
        seen[origin.download, answers] += 1
        is_known = origin.receipt and _identity(attempt) in known
        known.add(_identity(attempt))
        unseen += [] if is_known else [attempt]
        # A row is no older than those above it, even if they only got their file's time.
        floor = floors.get(origin.download, attempt.modified)
        if not is_known and seen[origin.download, answers] > copies[answers]:
            copies[answers] += 1
            fresh.append(replace(attempt, modified=max(floor, attempt.modified)))
        elif answers in ages:
            floors[origin.download] = max(floor, ages[answers])
    return fresh, unseen


def _identity(attempt: Attempt) -> tuple[str, str]:
    return content(attempt), origin_of(attempt.source).receipt


def _goes_back(
    last: Attempt, batch: Sequence[Attempt], held: Sequence[Attempt], fresh: Sequence[Attempt]
) -> bool:
    """Whether the student has really gone back to answers that they handed in before.

    Grading an old download a second time looks much the same, but must change nothing.
    """
    current = _latest([*held, *fresh])
    if not last.answers or content(last) == content(current):
        return False
    if (origin := origin_of(last.source)).receipt:
        theirs = origin_of(current.source)
        is_newer_than_a_file = not theirs.receipt and (origin.time or 0) > current.modified
        return origin.follows(theirs) or is_newer_than_a_file
    if any(attempt.answers for attempt in fresh):
        return True
    return last.modified > current.modified and content(current) not in map(content, batch)
