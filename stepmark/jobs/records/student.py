"""Finding one student in every store, and their own files."""

from collections.abc import Iterator

from exercises.errors import InputError, quoted
from stepmark.exam.folder import file_stem
from stepmark.jobs.records.holdings import Holdings
from stepmark.lms.headers import id_key
from stepmark.report.marked_pages import ENDING
from stepmark.store.records import Student
from stepmark.store.store import Store
from stepmark.store.student_rows import ids_of, sheets_held


def known_in(store: Store, typed: str) -> Student | None:
    """Finds even a student who has left. The id must match, so 7 does not find 007."""
    return next((each for each in store.everyone() if id_key(each.id) == id_key(typed)), None)


def find_student(holdings: Holdings, typed: str) -> Student:
    """Refuses if a rename is not yet pushed, since the id could then mean two people."""
    for name, store in holdings.stores.items():
        host = holdings.hosted.get(name.lower())
        if host and host.former_ids() != store.former_ids():
            raise InputError("An id was changed since the last push. Run `stepmark push` first.")
    for store in reversed([*holdings.hosted.values(), *holdings.stores.values()]):
        if student := known_in(store, typed):
            return student
    raise InputError(f"{holdings.root} holds no student with the id {quoted(typed)}.")


def own_files(store: Store, student: Student) -> list[str]:
    """Their sheets, keys and feedback, as paths within the folder. Some may not exist."""

    def paths() -> Iterator[str]:
        stems = [file_stem(each) for each in ids_of(store, student.id)]
        spares = [f"spares/{code}" for code in sheets_held(store, student.id)]
        for place in (*stems, *(f"make-up/{stem}" for stem in stems), *spares):
            yield from (f"handout/{place}.pdf", f"handout/{place}.txt", f"keys/{place}.pdf")
        for stem in stems:
            yield from (f"results/feedback/{stem}{end}" for end in (".txt", ".pdf", ENDING))

    return sorted(paths())
