import pytest

from stepmark.course.lti.messages import Member
from stepmark.course.lti.platform import origin_of

VOCABULARY = "http://purl.imsglobal.org/vocab/lis/v2/"


@pytest.mark.parametrize(
    ("roles", "role"),
    [
        (["membership#Instructor"], "instructor"),
        (["membership#Instructor", "membership/Instructor#TeachingAssistant"], "assistant"),
        (["membership#Instructor", "membership#Learner"], "student"),
        (["institution/person#Instructor", "membership#Learner"], "student"),
        (["membership/Learner#Instructor"], "student"),
        (["institution/person#Instructor", "system/person#Administrator"], None),
        (["membership#Mentor"], None),
        ([], None),
    ],
)
def test_only_the_least_role_in_this_course_counts(roles, role):
    assert Member(user_id="1", roles=[VOCABULARY + each for each in roles]).role == role


def test_a_member_may_have_a_short_role_a_number_and_no_email():
    member = Member.model_validate({"user_id": 12, "roles": ["Learner"], "email": None})
    assert (member.user_id, member.role, member.email) == ("12", "student", "")


@pytest.mark.parametrize(
    ("address", "origin"),
    [
        ("https://LMS.example:443/mod/lti/auth.php?a=1", "https://lms.example"),
        ("https://lms.example:8443", "https://lms.example:8443"),
        ("http://lms.example", ""),
        ("https://*.example", ""),
        ("https://lms.example; script-src *", ""),
        ("https://lms.example@other.example/", ""),
        ("lms.example", ""),
    ],
)
def test_an_origin_is_a_plain_secure_host(address, origin):
    assert origin_of(address) == origin


@pytest.mark.parametrize(
    ("said", "is_active"),
    [({}, True), ({"status": None}, True), ({"status": "Inactive"}, False)],
)
def test_a_member_with_no_status_is_active(said, is_active):
    assert Member(user_id="1", roles=[], **said).is_active == is_active
