"""Opening a course to serve it, and moving it to PostgreSQL and back.

In PostgreSQL the course's tables are in the default schema, and each assignment has its own schema.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from exercises.errors import InputError
from stepmark.course.built_course import (
    CourseSession,
    at_work_in_course,
    holds_a_course,
    read_course,
)
from stepmark.course.folder import CourseFolder
from stepmark.exam.copies import Side
from stepmark.store import renames
from stepmark.store.connection import open_schemas, open_store, without_password
from stepmark.store.hosting import Host, note_host
from stepmark.store.merge import merge, mirror
from stepmark.store.records import Stamp
from stepmark.store.store import Store
from stepmark.web.push_pull import Exchange, pull, push
from stepmark.web.server import write_ahead
from stepmark.web.site import CourseSite


def is_hosted_course(database: str) -> bool:
    with open_store(database) as store:
        return holds_a_course(store)


@contextmanager
def open_course(
    folder: CourseFolder | None, database: str | None, address: str
) -> Iterator[CourseSite]:
    with ExitStack() as stack:

        def in_folder(name: str) -> Store:
            assert folder
            (own := folder.assignment(name) if name else folder).require_built()
            store = stack.enter_context(open_store(own.store))
            stack.enter_context(write_ahead(store))
            return store

        if database:
            store = stack.enter_context(open_store(database))
            if folder:
                _require_hosted(folder, store, database)
            site = CourseSite(store, stack.enter_context(open_schemas(database)), address, folder)
        else:
            site = CourseSite(in_folder(""), in_folder, address, folder)
        site.sites()
        yield site


def _require_hosted(folder: CourseFolder, host: Store, database: str) -> None:
    """The first server to meet an empty database moves its folder's course there."""
    if host.exam() is None:
        with at_work_in_course(folder.root) as session:
            push_course(session, database)
    with open_store(folder.store) as home:
        _require_same_course(home, host)


def _require_same_course(home: Store, host: Store) -> None:
    name = without_password(host.engine.url)
    if (theirs := host.exam()) is None:
        raise InputError(f"{name} holds no course. Put one there with `stepmark push`.")
    if theirs.code != read_course(home).code:
        raise InputError(f"{name} holds another course or exam. Each needs a database of its own.")


def push_course(
    session: CourseSession, database: str, keep: Side | None = None
) -> dict[str, Exchange]:
    """The course's store goes last, so that no server lists an assignment that is not there yet."""
    with open_store(database) as host, open_schemas(database) as schema_of:
        if host.exam():
            _require_same_course(session.store, host)
        done = {
            name: push(each.store, schema_of(name), keep)
            for name, each in session.assignments.items()
        }
        with host.writing() as there:
            _pull_own(session.store, host)
            with session.store.reading() as here:
                mirror(here, there)
    return done


def pull_course(
    session: CourseSession, database: str, keep: Side | None = None
) -> dict[str, Exchange]:
    with open_store(database) as host, open_schemas(database) as schema_of:
        _require_same_course(session.store, host)
        _pull_own(session.store, host)
        hosted = read_course(host).definition.names
        return {
            name: pull(each.store, schema_of(name), keep)
            for name, each in session.assignments.items()
            if name in hosted
        }


def _pull_own(home: Store, host: Store) -> None:
    with host.writing() as there, home.writing() as here:
        if host.exam():
            _share_renames(home, host)
            merge(there, here)
        note_host(home, Host(without_password(host.engine.url), Stamp.now().when))


def _share_renames(one: Store, other: Store) -> None:
    """A link names its holder by id, so both must agree on ids before links are compared."""
    for source, target in ((one, other), (other, one)):
        for each in source.decisions_to("rename")[len(target.decisions_to("rename")) :]:
            old, new = each.details["from"], each.details["to"]
            if any(student.id == old for student in target.everyone()):
                renames.rename(target, old, new, "", each.stamp)
