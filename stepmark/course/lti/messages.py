"""What an LMS says of a person, in a launch or in its list of members."""

import re
from typing import Annotated, Any

from pydantic import AliasPath, BaseModel, BeforeValidator, Field

from stepmark.store.links import Role
from stepmark.store.lti import Account

CORE = "https://purl.imsglobal.org/spec/lti/claim/"
GRADES = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
MEMBERS = "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice"
LINKING = "https://purl.imsglobal.org/spec/lti-dl/claim/deep_linking_settings"

# The custom parameter by which a link in the LMS names its assignment.
ASSIGNMENT = "stepmark_assignment"

# A role in this course, such as .../membership#Learner or just Learner. A role in the whole
# institution, such as .../institution/person#Instructor, does not match.
_ROLE = re.compile(r"(?:http://purl\.imsglobal\.org/vocab/lis/v2/membership[#/])?(\w+)(?:#(\w+))?")


def _one_line(value: object) -> str:
    """An LMS may send null for what it withholds, and a number for an id."""
    text = "" if value is None else " ".join(str(value).split())
    return "".join(filter(str.isprintable, text))


Text = Annotated[str, BeforeValidator(_one_line)]
Id = Annotated[Text, Field(min_length=1, max_length=255)]


class Member(BaseModel):
    user_id: Id
    roles: list[str]
    name: Text = ""
    email: Text = ""
    sourced_id: Text = Field("", validation_alias="lis_person_sourcedid")
    status: Text = ""

    @property
    def is_active(self) -> bool:
        """The specification takes a member with no status to be active."""
        return self.status in ("Active", "")

    @property
    def role(self) -> Role | None:
        """Of several roles, the one with the fewest rights. An assistant is also an Instructor."""
        held = [found.groups("") for found in map(_ROLE.fullmatch, self.roles) if found]
        if any(main == "Learner" for main, _ in held):
            return "student"
        if any(name.startswith(("TeachingAssistant", "Grader")) for each in held for name in each):
            return "assistant"
        return "instructor" if any(main == "Instructor" for main, _ in held) else None

    @property
    def account(self) -> Account:
        return Account(self.user_id, self.name, self.email, self.sourced_id)


def _at(*path: str) -> Any:
    return Field("", validation_alias=AliasPath(*path))


class Launch(Member):
    """The claims of a launch whose signature has been checked."""

    user_id: Id = Field(validation_alias="sub")
    roles: list[str] = Field(validation_alias=CORE + "roles")
    sourced_id: Text = _at(CORE + "lis", "person_sourcedid")
    nonce: str
    aud: str | list[str]
    azp: str | None = None
    message_type: str = Field(validation_alias=CORE + "message_type")
    context: Text = _at(CORE + "context", "id")
    link: Text = _at(CORE + "resource_link", "id")
    assignment: Text = _at(CORE + "custom", ASSIGNMENT)
    members_url: Text = _at(MEMBERS, "context_memberships_url")
    line_items_url: Text = _at(GRADES, "lineitems")
    grade_scopes: list[str] = Field([], validation_alias=AliasPath(GRADES, "scope"))
    linking: dict[str, Any] = Field({}, validation_alias=LINKING)

    @property
    def is_deep_linking(self) -> bool:
        return self.message_type == "LtiDeepLinkingRequest"
