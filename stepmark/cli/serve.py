"""The commands that put an exam on the web, and that move it to PostgreSQL and back."""

import re
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import click

from exercises.errors import counted
from stepmark.cli.courses import course_session_of, grade_course
from stepmark.cli.exam_session import exam_folder, finish, session_of
from stepmark.cli.output import PATH, command_line, say, warn
from stepmark.extras import require_extra
from stepmark.name_list import listed

if TYPE_CHECKING:
    from stepmark.exam.copies import Side
    from stepmark.web.push_pull import Exchange
    from stepmark.web.site import AnySite

LOOPBACK = "127.0.0.1"

_URL = re.compile(
    r"(?P<origin>https?://([\w.-]+|\[[\da-f:]+\])(:\d+)?)(?P<path>(?a:/[\w~][\w.~-]*)*)/?", re.I
)

postgresql = click.option(
    "--database", metavar="URL", required=True, help="As in postgresql://user@host/name."
)
kept_side = click.option(
    "--keep",
    type=click.Choice(["folder", "database"]),
    help="Whose setting stands, if this folder and another copy have both changed it.",
)


def public_url(_context: click.Context, _option: click.Parameter, url: str | None) -> str | None:
    if not url:
        return None
    if not (parts := _URL.fullmatch(url)):
        raise click.BadParameter("give a scheme, a host and any path: https://example.edu/nlp")
    return parts["origin"].lower() + parts["path"]


@click.command()
@click.argument("folder", metavar="[DIR]", type=PATH, required=False)
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, help="0 picks one.  [default: 8000]"
)
@click.option("--host", default=LOOPBACK, help="Where to listen.  [default: this machine only]")
@click.option(
    "--url", callback=public_url, help="What links start with: your HTTPS proxy's address."
)
@click.option("--database", metavar="URL", help="Serve the exam from this PostgreSQL database.")
@click.option("--new-secret", is_flag=True, help="Replace the instructor's link.")
def serve(
    folder: Path | None,
    port: int,
    host: str,
    url: str | None,
    database: str | None,
    new_secret: bool,
) -> None:
    """Serve an exam or a course, its staff pages and practice.

    Writes each student's private link to DIR/links.csv, and prints the instructor's. With no
    exam, it serves practice alone.
    """
    if new_secret and not (folder or database):
        raise click.UsageError("--new-secret needs DIR or --database. No link was replaced.")
    require_extra("web")
    if database:
        require_extra("postgres")
    from stepmark.web import server
    from stepmark.web.app import create_app
    from stepmark.web.chores import doing_chores
    from stepmark.web.lti.courier import sending_marks
    from stepmark.web.places import require_free

    require_free(path := urlsplit(url or "").path)
    with server.stopping_as_on_ctrl_c(), ExitStack() as stack:
        listener = stack.enter_context(server.listening_on(host, port))
        address, site = url or server.address_of(listener), None
        if folder or database:
            site = stack.enter_context(_opened(folder, database, address))
            _announce(site, new_secret)
            stack.enter_context(doing_chores(site))
            stack.enter_context(sending_marks(site))
        say(f"Practice:   {address}/practice")
        if site and not address.startswith("https:"):
            if server.is_private(listener):
                say("Only this machine can open these links.")
                say('To serve a class, see "Run the server" in the manual.')
            else:
                warn("Warning: links and answers cross the network unencrypted. Use HTTPS.")
        say(f"Listening on port {listener.getsockname()[1]}. Ctrl-C stops it.")
        server.run(create_app(site, path), listener)
    if folder and not database:
        say(f"Next: for the gradebook and feedback as files, `{command_line('grade', folder)}`.")


def _opened(
    folder: Path | None, database: str | None, address: str
) -> AbstractContextManager["AnySite"]:
    from stepmark.course.folder import CourseFolder, is_course
    from stepmark.exam.folder import ExamFolder
    from stepmark.web.course.hosting import is_hosted_course, open_course
    from stepmark.web.server import open_site

    if is_course(folder) if folder else is_hosted_course(database or ""):
        return open_course(CourseFolder(folder) if folder else None, database, address)
    return open_site(ExamFolder(folder) if folder else None, database, address)


def _announce(site: "AnySite", new_secret: bool) -> None:
    from stepmark.exam.online.timetable import rules_of
    from stepmark.store.hosting import host_of
    from stepmark.store.links import INSTRUCTOR, issue_links, links_for
    from stepmark.store.records import Stamp
    from stepmark.web.links import address_of, write_links
    from stepmark.web.site import Site

    if any(rules_of(each.exam()).takes("photos") for each in site.sites().values()):
        require_extra("scan")
    if host := host_of(site.store):
        warn(f"Warning: this exam is also in {host.address}. To serve that, give --database.")
    write_links(site)
    if new_secret:
        issue_links(site.store, "instructor", [INSTRUCTOR], Stamp.now())
    own = links_for(site.store, "instructor", [INSTRUCTOR], Stamp.now())[INSTRUCTOR]
    definition = site.exam().definition if isinstance(site, Site) else site.course().definition
    links = site.folder.root / "links.csv" if site.folder else "on the instructor's page"
    say(f"{definition.title}: {counted(len(site.students()), 'student')}.")
    say(f"Links:      {links}")
    if isinstance(site, Site) and not site.exam().definition.links_open_the_exam:
        say("            They show only feedback. To open the exam, add [online] and build again.")
    say(f"Instructor: {address_of(site, own)}  (keep it secret)")


@click.command()
@exam_folder
@postgresql
@kept_side
def push(folder: Path, database: str, keep: "Side | None") -> None:
    """Move an exam to PostgreSQL, for several servers.

    Run it again after each build, scan or regrade. It pulls first, so nothing there is lost.
    """
    require_extra("postgres")
    from stepmark.course.folder import is_course
    from stepmark.exam.built_exam import at_work_in
    from stepmark.store.connection import open_store, without_password
    from stepmark.web import push_pull
    from stepmark.web.course.hosting import push_course

    if is_course(folder):
        with course_session_of(folder) as course:
            _tell_each(push_course(course, database, keep))
        say("The course is in the database. Next: `stepmark serve --database URL` on each server.")
        return
    with at_work_in(folder) as session, open_store(database) as host:
        size = len(session.exam().students)
        done = push_pull.push(session.store, host, keep)
        if done.arrived or done.taken:
            _tell_what_came(done)
        if done.sent:
            say(f"Changed in the database: {listed(done.sent)}.")
        address = without_password(host.engine.url)
    say(f"The exam and its {counted(size, 'student')} are in {address}.")
    say(f"Next: on each server, `{command_line('serve', '--database', address)}`.")


@click.command()
@exam_folder
@postgresql
@kept_side
def pull(folder: Path, database: str, keep: "Side | None") -> None:
    """Bring submissions and decisions back from PostgreSQL.

    Then it marks them, as `grade` does. The servers may go on running.
    """
    require_extra("postgres")
    from stepmark.course.folder import is_course
    from stepmark.store.connection import open_store
    from stepmark.web import push_pull
    from stepmark.web.course.hosting import pull_course

    if is_course(folder):
        with course_session_of(folder) as course:
            _tell_each(pull_course(course, database, keep))
            grade_course(course)
        return
    with session_of(folder) as session:
        with open_store(database) as host:
            _tell_what_came(push_pull.pull(session.store, host, keep))
        finish(session)


def _tell_each(exchanges: dict[str, "Exchange"]) -> None:
    for name, done in exchanges.items():
        say(f"{name}: changed in the database: {listed(done.sent)}." if done.sent else f"{name}:")
        _tell_what_came(done)


def _tell_what_came(done: "Exchange") -> None:
    say(f"Brought back {counted(done.arrived, 'new submission')}.")
    if done.taken:
        warn(
            f"Another copy of this exam has changed: {listed(done.taken)}. This folder now has "
            "that too. Get that copy's exam file and roster before you build or regrade here."
        )
