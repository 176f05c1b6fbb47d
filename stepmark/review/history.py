"""All that has happened to one student's exam, in words."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from exercises.engine.rounding import printed
from stepmark.exam.scripts import Case, Result
from stepmark.exam.sheet_labels import item_code
from stepmark.scan.trust.corrections import corrections_in_words
from stepmark.store.links import link_changes
from stepmark.store.records import Decision
from stepmark.store.store import Store


class Event(NamedTuple):
    when: str
    who: str
    what: str


def history(store: Store, case: Case, result: Result) -> list[Event]:
    """Oldest first, with the decisions that concern the whole class."""
    scanned = [sheet.code for attempt, sheet in case.handed_in if attempt.is_scanned]
    corrections = map(Event._make, corrections_in_words(store, scanned))
    events = [*_events(case, result, store.decisions([case.student.id])), *corrections]
    events += [
        Event(stamp.when, stamp.who, f"{done} their link.")
        for stamp, done in link_changes(store, "student", case.student.id)
        if done != "Issued"
    ]
    return sorted(events, key=lambda event: event.when)


def _events(case: Case, result: Result, decisions: Sequence[Decision]) -> Iterator[Event]:
    for number, (attempt, sheet) in enumerate(case.handed_in, 1):
        counts = ", which counts" if attempt.number == result.submission else ""
        what = f"Took in submission {number}{counts}: {attempt.source}, for sheet {sheet.code}."
        yield Event(attempt.stamp.when, attempt.stamp.who, what)
    for decision in decisions:
        reason = f" Reason: {decision.reason}" if decision.reason else ""
        yield Event(decision.stamp.when, decision.stamp.who, f"{in_words(decision)}.{reason}")


def moves(before: Mapping[str, str], after: Mapping[str, str]) -> str:
    return "; ".join(f"{name} {before[name]} → {after[name]}" for name in before)


def in_words(decision: Decision) -> str:
    details = decision.details
    match decision.action:
        case "override":
            item = item_code(details["question"], details["step"])
            if details["score"] is None:
                return f"Cleared the override on {item}"
            mark = f"{printed(details['score'])} of {printed(details['out_of'])}"
            is_by_rubric = details.get("ticks", {}).get("is_sum")
            return f"Set {item} to {mark}{', by the rubric' if is_by_rubric else ''}"
        case "accept":
            item = item_code(details["question"], details["step"])
            return f"Accepted the mark of {details['mark']} on {item}"
        case "rubric":
            item = f"{details['question']}.{details['step']}"
            if "edit" in details:
                return f"Set “{details['text']}” to {printed(details['points'])} in {item}'s rubric"
            return f"{'Hid' if details['is_hidden'] else 'Showed'} the rubric of {item}"
        case "appeal-period":
            return f"Set the time for appeals to {details['length'] or 'none'}"
        case "appeal":
            return f"Appealed against {details['mark']} on {details['question']}.{details['step']}"
        case "reply":
            return f"Replied to the appeal on {details['question']}.{details['step']}"
        case "attendance":
            return f"Recorded as {details['status']}"
        case "assign":
            return f"Assigned {details.get('source') or 'spare sheet ' + details['sheet']}"
        case "untie":
            return f"Untied spare sheet {details['sheet']}"
        case "choose":
            return f"Chose to count {details['what']}"
        case "refile" if details["sheet"]:
            return f"Moved {details['source']} to sheet {details['sheet']}"
        case "refile":
            return f"Took back {details['source']}, which was assigned in error"
        case "rename":
            return f"Changed their id from {details['from']} to {details['to']}"
        case "remove":
            return "Took them out of the class"
        case "return":
            return "Put them back in the class"
        case "make-up":
            return f"Issued make-up sheet {details['sheet']}"
        case "redraw":
            return f"Drew {', '.join(details['questions'])} again, for sheets not yet handed in"
        case "release":
            return f"Released at {details['total']}"
        case "waive":
            return "Waived their lateness" if details["waived"] else "Took back the waiver"
        case "late-days":
            whose = "their" if decision.student else "each student's"
            return f"Set {whose} free late days for this to {details['days']}"
        case "push":
            return "Pushed the exam to its database"
        case "regrade" if decision.student:
            return f"The regrade moved {moves(details['before'], details['after'])}"
        case "regrade":
            return f"Regraded the class: {'; '.join(details['rules']) or 'the rules are the same'}"
