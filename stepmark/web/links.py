"""Links as addresses, and the table of them that is ready for a mail merge."""

from stepmark.files.tables import csv_text
from stepmark.files.text import write_whole
from stepmark.store.links import Link, issue_links, links_for, standing_links, withdraw_link
from stepmark.store.records import Stamp
from stepmark.web.pages import log
from stepmark.web.site import AnySite


def address_of(site: AnySite, link: Link) -> str:
    return f"{site.address}/{'s' if link.role == 'student' else 'sign-in'}/{link.token}"


def links_table(site: AnySite) -> str:
    """A student who has no link yet gets one."""
    students = site.top.students()
    links = links_for(site.top.store, "student", [student.id for student in students], Stamp.now())
    rows = ([s.id, s.name, s.email, address_of(site, links[s.id])] for s in students)
    return csv_text([["id", "name", "email", "link"], *rows])


def write_links(site: AnySite) -> None:
    table = links_table(site)
    if folder := site.top.folder:
        write_whole(folder.root / "links.csv", table)


def replace_students_link(site: AnySite, student: str, stamp: Stamp) -> Link:
    """In a course, it also ends any link that an exam gave them before it joined."""
    for each in site.top.sites().values():
        if each.within and student in standing_links(each.store, "student"):
            withdraw_link(each.store, "student", student, stamp)
    (link,) = issue_links(site.top.store, "student", [student], stamp)
    try:
        write_links(site)
    except OSError as error:
        # On Windows, it may be open in Excel. The old link is gone, so the new one must be shown.
        log.error("links.csv still has the old link of %s: %s", student, error.strerror)
    return link
