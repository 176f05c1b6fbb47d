"""Links as addresses, and the table of them that is ready for a mail merge."""

from stepmark.files.tables import csv_text
from stepmark.files.text import write_whole
from stepmark.store.links import Link, links_for
from stepmark.store.records import Stamp
from stepmark.web.site import Site


def address_of(site: Site, link: Link) -> str:
    return f"{site.address}/{'s' if link.role == 'student' else 'sign-in'}/{link.token}"


def links_table(site: Site) -> str:
    """A student who has no link yet gets one."""
    students = site.exam().students
    links = links_for(site.store, "student", [student.id for student in students], Stamp.now())
    rows = ([s.id, s.name, s.email, address_of(site, links[s.id])] for s in students)
    return csv_text([["id", "name", "email", "link"], *rows])


def write_links(site: Site) -> None:
    table = links_table(site)
    if site.folder:
        write_whole(site.folder.root / "links.csv", table)
