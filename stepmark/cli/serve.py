"""The commands that put an exam on the web."""

from contextlib import ExitStack
from pathlib import Path

import click

from stepmark.cli.output import PATH, say


@click.command()
@click.argument("folder", metavar="[DIR]", type=PATH, required=False)
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option("--host", default="127.0.0.1", show_default=True, help="Where to listen.")
@click.option("--url", help="The address at which students reach it, such as your proxy's.")
@click.option("--database", metavar="URL", help="Serve the exam in this PostgreSQL database.")
def serve(folder: Path | None, port: int, host: str, url: str | None, database: str | None) -> None:
    """Serve an exam, its staff pages and practice. With no exam, practice alone."""
    from stepmark.exam.folder import ExamFolder
    from stepmark.store.links import INSTRUCTOR, links_for
    from stepmark.store.records import Stamp
    from stepmark.web import serving
    from stepmark.web.app import create_app
    from stepmark.web.links import address_of, write_links

    with ExitStack() as stack:
        listener = stack.enter_context(serving.listening_on(host, port))
        address, site = url or f"http://{host}:{listener.getsockname()[1]}", None
        if folder or database:
            found = ExamFolder(folder) if folder else None
            site = stack.enter_context(serving.open_site(found, database, address))
            write_links(site)
            own = links_for(site.store, "instructor", [INSTRUCTOR], Stamp.now())[INSTRUCTOR]
            say(f"Instructor: {address_of(site, own)}")
        say(f"Practice: {address}/practice")
        serving.run(create_app(site), listener)
