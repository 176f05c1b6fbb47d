"""The served course's LMS. The `lti` extra is needed only once one is registered."""

from typing import TYPE_CHECKING

from exercises.errors import InputError
from stepmark.course.lti.accounts import match
from stepmark.course.lti.platform import Platform, platform_of
from stepmark.extras import require_extra
from stepmark.store.lti import Account
from stepmark.web.site import CourseSite

if TYPE_CHECKING:
    from stepmark.course.lti.tool import Tool

# The name in the history for what a launch or the LMS's roster has changed.
LMS = "the LMS"


def registered(site: CourseSite) -> Platform:
    if platform := platform_of(site.store):
        return platform
    raise InputError("No LMS is registered yet. The instructor does that on stepmark's LMS page.")


def tool_of(site: CourseSite) -> "Tool":
    require_extra("lti")
    from stepmark.course.lti.tool import Tool

    return Tool(site.store, registered(site))


def match_roster(site: CourseSite, tool: "Tool") -> list[Account]:
    seen = [member.account for member in tool.learners()]
    return match(site.store, tool.platform.scope, site.course(), seen, site.stamp(LMS))
