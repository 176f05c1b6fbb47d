"""How a change meets what a draft already holds.

A change replaces only the versions of its box that its writer had seen. If a phone and a laptop
both go on from one text, both results are kept. The later counts until the student chooses.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from typing import NamedTuple

from stepmark.store.drafts import Draft, Typed

# A browser only estimates the server's time. One that is far ahead must not win for ever.
MOST_AHEAD_MS = 60_000
MOST_VERSIONS = 20


class Change(NamedTuple):
    """New text for a box. `at` and `run` are as in `Typed`.

    `based_on` has the times of the versions that the writer had seen, which it replaces. Without
    that, whichever was typed later wins. With no `at`, it was typed just now.
    """

    text: str
    at: int | None = None
    based_on: Collection[int] | None = None
    run: str = ""


Changes = Mapping[str, Change]
Rule = Callable[[list[Typed], Change, int], list[Typed]]


def merged(draft: Draft, changes: Changes, now: float) -> Draft:
    changed = _applied(_in_time, draft, changes, now)
    if changed == draft:
        return draft
    differs = any(changed.versions(box)[0].text != draft.versions(box)[0].text for box in changes)
    return replace(changed, saved=now, is_unsent=draft.is_unsent or differs)


def with_late(draft: Draft, changes: Changes, now: float) -> Draft:
    """Keeps the changes as other versions, so that what counts stays as it is."""
    return _applied(_too_late, draft, changes, now)


def _applied(rule: Rule, draft: Draft, changes: Changes, now: float) -> Draft:
    boxes, others = dict(draft.boxes), dict(draft.others)
    for box, change in changes.items():
        held = draft.versions(box)
        if not _has_arrived(change, held) and (kept := rule(held, change, int(now * 1000))) != held:
            boxes[box], others[box] = kept[0], kept[1:MOST_VERSIONS]
    return replace(draft, boxes=boxes, others={box: each for box, each in others.items() if each})


def _has_arrived(change: Change, held: list[Typed]) -> bool:
    """A request may be sent twice, or be overtaken by the next from the same page."""
    return any(_same_run(each, change) and each.at >= (change.at or 0) for each in held)


def _same_run(version: Typed, change: Change) -> bool:
    return bool(change.run) and version.run == change.run


def _in_time(held: list[Typed], change: Change, now_ms: int) -> list[Typed]:
    latest = held[0].at
    told = max(now_ms, latest + 1) if change.at is None else change.at
    at = min(told, now_ms + MOST_AHEAD_MS)
    if change.based_on is None:
        return [Typed(change.text, max(latest, at))] if told > latest else held
    unseen = [e for e in held if e.at not in change.based_on and not _same_run(e, change)]
    if held[0] not in unseen:
        # No two versions in a row may share a time, since that is what names them.
        at = max(at, latest + 1)
    new = Typed(change.text, at, change.run)
    first, *rest = [new, *unseen] if at > latest else [held[0], new, *unseen]
    return _distinct([first, *(each for each in rest if each.text.strip())])


def _too_late(held: list[Typed], change: Change, now_ms: int) -> list[Typed]:
    if any(each.text == change.text for each in held):
        return held
    return [held[0], Typed(change.text, min(change.at or now_ms, now_ms), change.run), *held[1:]]


def _distinct(versions: list[Typed]) -> list[Typed]:
    by_text: dict[str, Typed] = {}
    for each in versions:
        by_text.setdefault(each.text, each)
    return list(by_text.values())
