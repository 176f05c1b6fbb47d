"""`push` and `pull`: an exam goes from its folder to PostgreSQL, and its records come back."""

from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from exercises.errors import InputError
from stepmark.exam.built_exam import ExamSession
from stepmark.exam.copies import Side, catch_up, give_spares, record_push, settled_spares
from stepmark.exam.folder import ExamFolder
from stepmark.exam.online.hand_in import hand_in_expired
from stepmark.exam.workers import Workers
from stepmark.review.assignments import take_back
from stepmark.scan.trust.submissions import file_scripts
from stepmark.store.connection import without_password
from stepmark.store.hosting import Host, note_host
from stepmark.store.merge import give_up_drafts, merge, mirror
from stepmark.store.pages import scans_on_record
from stepmark.store.records import ExamRecord, Stamp
from stepmark.store.renames import share_renames
from stepmark.store.spares import spare_holders
from stepmark.store.store import Store


class Exchange(NamedTuple):
    """`arrived` counts submissions. `taken` and `sent` name settings, and rows of the roster."""

    arrived: int = 0
    taken: Sequence[str] = ()
    sent: Sequence[str] = ()


def push(home: Store, host: Store, keep: Side | None = None) -> Exchange:
    """It pulls first, so that nothing on the host is lost."""
    with host.writing() as there:
        pulled = pull(home, host, keep) if host.exam() else Exchange()
        sent = record_push(home, host, Stamp.now())
        with home.reading() as here:
            mirror(here, there)
            give_spares(host, spare_holders(here))
    _note(home, host)
    return pulled._replace(sent=sent)


def pull(home: Store, host: Store, keep: Side | None = None) -> Exchange:
    """Bring the host's records home. If both changed a setting, `keep` says which side wins."""
    with host.writing() as there, home.writing() as here:
        require_same_exam(home, host)
        share_renames(home, host)
        _require_same_sheets(home, host)
        hand_in_expired(host, _session(host).exam(), datetime.now(UTC))
        before = sum(map(len, home.attempts().values()))
        holders, taken = settled_spares(home, host), catch_up(home, host, keep)
        formers = {*spare_holders(here).items(), *spare_holders(there).items()}
        merge(there, here)
        give_spares(home, holders)
        for code, former in formers - holders.items():
            if former:
                take_back(_session(home), code, former, Stamp.now())
        # Boxes of one script may have been corrected on both sides.
        scanned = [scan.sheet for scan in scans_on_record(home) if scan.sheet]
        file_scripts(_session(home), scanned, Stamp.now())
        _note(home, host)
        return Exchange(max(0, sum(map(len, home.attempts().values())) - before), taken)


def require_an_exam(host: Store) -> ExamRecord:
    if record := host.exam():
        return record
    name = without_password(host.engine.url)
    raise InputError(f"{name} holds no exam. Put one there with `stepmark push`.")


def require_same_exam(home: Store, host: Store) -> None:
    ours, theirs, name = home.exam(), require_an_exam(host), without_password(host.engine.url)
    if ours is None or ours.seed_hash != theirs.seed_hash:
        raise InputError(f"{name} holds another exam. Each exam needs a database of its own.")
    # In folders from the first release, two builds of one exam file share their sheets' codes.
    issued = {sheet.code: sheet.problems for sheet in home.sheets()}
    is_changed = any(issued.get(s.code, s.problems) != s.problems for s in host.sheets())
    if is_changed or ours.code != theirs.code:
        raise _another_build(host)


def _require_same_sheets(home: Store, host: Store) -> None:
    """Refuse if the two copies gave a student different problems, as they may after an edit."""
    ours, theirs = (
        {
            (s.student.id, s.sitting, s.replaces): s.problems
            for s in store.sheets()
            if s.sitting != "spare" and s.student.id
        }
        for store in (home, host)
    )
    if any(ours[place] != theirs[place] for place in ours.keys() & theirs.keys()):
        raise _another_build(host)


def _another_build(host: Store) -> InputError:
    return InputError(
        f"{without_password(host.engine.url)} holds another exam with this seed, or another build "
        "of this one, with other problems. Give the folder that it was pushed from, or a new "
        "database."
    )


def _session(store: Store) -> ExamSession:
    return ExamSession(ExamFolder(Path()), store, Workers())


def _note(home: Store, host: Store) -> None:
    with home.writing() as here:
        give_up_drafts(here)
        note_host(home, Host(without_password(host.engine.url), Stamp.now().when))
