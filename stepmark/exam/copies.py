"""Keeping one copy of an exam folder from undoing what another has pushed.

Records are only added to, so they merge. The exam's settings and the roster's rows are replaced
instead. So each push records which of those parts it changes, and what they were before. A folder
that lacks such a record can then tell the other copy's changes from its own.
"""

import json
from collections import Counter
from dataclasses import replace
from typing import Any, Literal
from uuid import uuid4

from exercises.errors import InputError
from stepmark.exam.definition import Definition
from stepmark.exam.sheet_draws import digest
from stepmark.name_list import listed
from stepmark.store.records import Action, Decision, Stamp, Student
from stepmark.store.spares import set_holder, spare_holders
from stepmark.store.store import Store

Side = Literal["folder", "database"]
# By name: a field of the exam file, such as "online", or a row of the roster, as "student 007".
Parts = dict[str, Any]

_STUDENT = "student "
_ORDERS = "earlier_orders"


def _definition(store: Store) -> dict[str, Any]:
    """With today's defaults, so that a field which an upgrade adds is no change."""
    record = store.exam()
    return Definition.model_validate(record.definition).model_dump(mode="json") if record else {}


def _parts(store: Store) -> Parts:
    settings = {name: value for name, value in _definition(store).items() if name != _ORDERS}
    rows = {_STUDENT + each.id: [each.name, each.email, each.cells] for each in store.students()}
    return settings | rows


def _version(part: object) -> str:
    return digest(json.dumps(part, sort_keys=True))[:10]


def record_push(home: Store, host: Store, stamp: Stamp) -> list[str]:
    """Records what a push will change, and gives the names of the parts that it overwrites."""
    theirs, changed = _parts(host), dict[str, str]()
    for name, part in _parts(home).items():
        if part != theirs.get(name):
            changed[name] = _version(theirs.get(name))
    if changed:
        details = {"push": uuid4().hex, "based_on": changed if theirs else None}
        home.decide([Decision("push", None, details, "", stamp)])
    return [name for name in changed if name in theirs]


def record_change(store: Store, part: str, stamp: Stamp) -> None:
    """Call it before a server changes a setting, so that a later push does not undo the change."""
    details = {"push": uuid4().hex, "based_on": {part: _version(_definition(store)[part])}}
    store.decide([Decision("push", None, details, "", stamp)])


def catch_up(home: Store, host: Store, keep: Side | None) -> list[str]:
    """Takes the parts that other copies have pushed, and names them. Do it before the merge.

    Where the folder has changed one too, only `keep` can say which stands.
    """
    known = {each.details["push"] for each in home.decisions_to("push")}
    unseen = [each for each in host.decisions_to("push") if each.details["push"] not in known]
    ours, theirs, taken, disputed = _parts(home), _parts(host), list[str](), list[str]()
    for name in (name for name in ours if ours[name] != theirs.get(name, ours[name])):
        bases = [each.details["based_on"] for each in unseen]
        if versions := [base and base[name] for base in bases if base is None or name in base]:
            (taken if versions[0] == _version(ours[name]) else disputed).append(name)
    if disputed and keep is None:
        raise InputError(
            f"Another copy of this exam was pushed, by {unseen[-1].stamp.who} at "
            f"{unseen[-1].stamp.when}, and both it and this folder have changed: "
            f"{listed(disputed)}. Nothing was done. To say which stands, add `--keep database` or "
            "`--keep folder`. Submissions and marks are kept from both."
        )
    taken += disputed if keep == "database" else []
    _take(home, host, {name: theirs[name] for name in taken})
    return taken


def _take(home: Store, host: Store, parts: Parts) -> None:
    record, ours, theirs = home.exam(), _definition(home), _definition(host)
    assert record
    fields = ours | {name: part for name, part in parts.items() if name in ours}
    # A sheet may have been printed, and its labels used, in any order that either copy has had.
    orders = [
        tuple(order)
        for each in (ours, theirs)
        for order in (*each[_ORDERS], [question["id"] for question in each["questions"]])
    ]
    present = tuple(question["id"] for question in fields["questions"])
    fields[_ORDERS] = [list(order) for order in dict.fromkeys(orders) if order != present]
    if parts or fields != ours:
        students = [
            Student(each.id, *parts[name]) if (name := _STUDENT + each.id) in parts else each
            for each in home.students()
        ]
        home.issue(replace(record, definition=fields), students, [])


def settled_spares(home: Store, host: Store) -> dict[str, str | None]:
    """Who holds each spare sheet, according to whichever side assigned it since the last merge."""
    ours, theirs = _moves(home), _moves(host)
    moved_here = {sheet for sheet, *_ in ours - theirs}
    moved_there = {sheet for sheet, *_ in theirs - ours}
    with home.reading() as here, host.reading() as there:
        own, hosted = spare_holders(here), spare_holders(there)
    for code in sorted(moved_here & moved_there & own.keys() & hosted.keys()):
        if own[code] != hosted[code]:
            whose = f"student {hosted[code]}'s" if hosted[code] else "nobody's"
            raise InputError(
                f"Spare sheet {code} is {whose} in the database, and this folder says otherwise. "
                "Nothing was done. Make them agree with `stepmark assign`, and try again. "
                "You can assign it again afterwards."
            )
    return hosted | {code: holder for code, holder in own.items() if code not in moved_there}


def _moves(store: Store) -> Counter[tuple[str, Action, str | None, Stamp]]:
    """Counted, because a move that is made again within one second equals the first."""
    return Counter(
        (each.details["sheet"], each.action, each.student, each.stamp)
        for each in store.decisions_to("assign", "untie")
    )


def give_spares(store: Store, holders: dict[str, str | None]) -> None:
    with store.writing() as connection:
        for code, holder in spare_holders(connection).items():
            if holders[code] != holder:
                set_holder(connection, code, holders[code])
