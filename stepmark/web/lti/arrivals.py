"""Where a launch leads, once it is known to come from the LMS."""

from hashlib import sha256
from typing import TYPE_CHECKING

from fastapi import Response
from fastapi.responses import RedirectResponse

from exercises.errors import InputError
from stepmark.course.lti.accounts import match
from stepmark.course.lti.messages import Launch
from stepmark.course.lti.platform import origin_of
from stepmark.store.links import INSTRUCTOR, Link, issue_links, links_for, standing_links
from stepmark.store.lti import keep_settings, settings_in
from stepmark.web.links import address_of
from stepmark.web.lti.connection import LMS
from stepmark.web.pages import page
from stepmark.web.site import CourseSite

if TYPE_CHECKING:
    from stepmark.course.lti.tool import Tool


def arrive(site: CourseSite, tool: "Tool", launch: Launch, is_own_tab: bool) -> Response:
    scope = tool.platform.scope
    # One registration may serve a whole university, and another course's teacher must not get in.
    if not launch.context or launch.context != tool.platform.context:
        context = launch.context if launch.role == "instructor" else ""
        return page("lti/unconnected", 403, context=context)
    if not launch.role:
        return page("error", 403, message="Only this course's students and teachers can open it.")
    _note_services(site, scope, launch)
    if launch.is_deep_linking:
        return _choices(site, tool, launch)
    if not (link := _link_of(site, scope, launch)):
        return page("lti/waiting", 403)
    address = address_of(site, link)
    if link.role == "student" and launch.assignment in site.course().definition.names:
        address += f"/{launch.assignment}"
    if is_own_tab:
        return RedirectResponse(address, 303)
    return page("lti/own_tab", title=site.course().definition.title, address=address)


def _note_services(site: CourseSite, scope: str, launch: Launch) -> None:
    offered = launch.model_dump(include={"members_url", "line_items_url"})
    # A launch from outside an assignment may offer fewer rights than we have.
    held = settings_in(site.store, scope).get("grade_scopes", [])
    offered["grade_scopes"] = sorted({*held, *launch.grade_scopes})
    if launch.link and not launch.is_deep_linking:
        offered[f"link {launch.link}"] = launch.assignment
    keep_settings(site.store, scope, {k: v for k, v in offered.items() if v}, site.stamp(LMS))


def _link_of(site: CourseSite, scope: str, launch: Launch) -> Link | None:
    stamp, course = site.stamp(LMS), site.course()
    if launch.role == "instructor":
        return links_for(site.store, "instructor", [INSTRUCTOR], stamp)[INSTRUCTOR]
    if launch.role == "assistant":
        return _assistants_link(site, scope, launch)
    (account,) = match(site.store, scope, course, [launch.account], stamp)
    if account.student and (student := course.find_student(account.student)):
        return links_for(site.store, "student", [student.id], stamp)[student.id]
    return None


def _assistants_link(site: CourseSite, scope: str, launch: Launch) -> Link:
    """Issued once, so that one which the instructor has withdrawn stays withdrawn."""
    setting, stamp = f"assistant {launch.user_id}", site.stamp(LMS)
    with site.store.writing():
        if not (name := settings_in(site.store, scope).get(setting)):
            # Two assistants may share a name.
            code = sha256(f"{scope} {launch.user_id}".encode()).hexdigest()[:6]
            name = f"{launch.name[:45] or 'Assistant'} (LMS {code})"
            keep_settings(site.store, scope, {setting: name}, stamp)
            issue_links(site.store, "assistant", [name], stamp)
    if link := standing_links(site.store, "assistant").get(name):
        return link
    raise InputError("The instructor has withdrawn your link to this course.")


def _choices(site: CourseSite, tool: "Tool", launch: Launch) -> Response:
    if launch.role != "instructor":
        return page("error", 403, message="Only the instructor can add links to this course.")
    back = str(launch.linking.get("deep_link_return_url"))
    if origin_of(back) not in tool.platform.origins:
        raise InputError("The LMS wants the link sent outside its registered addresses.")
    exams = {name: each.exam().definition for name, each in site.sites().items()}
    links = [(exam.title, name, float(exam.points)) for name, exam in exams.items()]
    links.append((site.title, "", 0))
    url = f"{site.address}/lti/launch"
    choices = [(*link[:2], tool.signed_link(launch, url, *link)) for link in links]
    return page("lti/choices", back=back, choices=choices)
