"""Which student an LMS's account belongs to. Whatever is in doubt waits for the instructor."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from exercises.errors import InputError
from stepmark.course.built_course import BuiltCourse
from stepmark.files.tables import csv_text
from stepmark.lms.headers import id_key
from stepmark.name_list import listed
from stepmark.store.lti import Account, accounts_in, keep_accounts
from stepmark.store.records import Stamp
from stepmark.store.store import Store

UNTIED = "You took this account from its student."


def match(
    store: Store, scope: str, course: BuiltCourse, seen: Sequence[Account], stamp: Stamp
) -> list[Account]:
    """Once tied, an account keeps its student, whatever id or email it shows later."""
    by_email = defaultdict(set)
    for student in course.students:
        by_email[id_key(student.email)].add(student.id)

    def proposed(account: Account) -> Account:
        by_id = course.find_student(account.sourced_id)
        same_email = by_email[id_key(account.email)] if account.email else set()
        fitting = sorted(same_email | ({by_id.id} if by_id else set()))
        if not fitting:
            return replace(account, doubt="No student has this id or email.")
        if len(fitting) > 1:
            return replace(account, doubt=f"The id and email fit {listed(fitting)}.")
        if by_id and by_id.email and account.email and not same_email:
            return replace(account, doubt=f"The id fits {by_id.id}, who has another email.")
        return replace(account, student=fitting[0])

    with store.writing():
        known = accounts_in(store, scope)
        settled = {id for id, each in known.items() if each.student or each.doubt == UNTIED}
        new = {each.user_id: proposed(each) for each in seen if each.user_id not in settled}
        waiting = {id: proposed(replace(known[id], doubt="")) for id in known.keys() - settled}
        # If two accounts fit one student, the new one is not tied, even if the other still waits.
        claims = Counter(each.student for each in (known | waiting | new).values())
        for id, each in new.items():
            if each.student and claims[each.student] > 1:
                doubt = f"Another account also fits {each.student}."
                new[id] = replace(each, student=None, doubt=doubt)
        keep_accounts(store, scope, [new[id] for id in new if new[id] != known.get(id)], stamp)
    now_known = known | new
    return [now_known[each.user_id] for each in seen]


def tie(store: Store, scope: str, user_id: str, student: str | None, stamp: Stamp) -> Account:
    """Ties an account to the student whom the instructor chose. Gives it as it was before."""
    with store.writing():
        known = accounts_in(store, scope)
        if user_id not in known:
            raise InputError("That account is not known. Reload the page.")
        if student and any(a.student == student for a in known.values() if a.user_id != user_id):
            raise InputError(f"Another account is tied to {student}. Untie that one first.")
        tied = replace(known[user_id], student=student, doubt="" if student else UNTIED)
        keep_accounts(store, scope, [tied], stamp)
    return known[user_id]


def roster_text(accounts: Sequence[Account]) -> str:
    """For `stepmark build`. A student keeps the id that they already have here."""
    rows = ([a.student or a.sourced_id or a.email, a.name, a.email] for a in accounts)
    return csv_text([["id", "name", "email"], *rows])
