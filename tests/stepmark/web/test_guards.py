import pytest

from stepmark.web import rates
from stepmark.web.guards import LARGEST_REQUEST


@pytest.fixture
def served(built, serve):
    return serve()


def test_a_ready_server_says_so(served, serve):
    assert served.client().get("/healthz").status_code == 200
    assert serve(None).client().get("/healthz").status_code == 200


@pytest.mark.parametrize("path", ["/healthz", "/nowhere", "/static/site.css", "/sign-in/0"])
def test_every_response_has_a_strict_policy_and_no_referrer(served, path):
    headers = served.client().get(path).headers
    assert "default-src 'none'" in headers["content-security-policy"]
    assert "unsafe" not in headers["content-security-policy"]
    assert headers["referrer-policy"] == "no-referrer"


@pytest.mark.parametrize(
    "headers",
    [
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Origin": "https://elsewhere.example"},
        {"Origin": "null"},
    ],
)
def test_another_site_cannot_post(served, headers):
    client = served.client("instructor")
    assert client.post("/staff/sign-out", headers=headers).status_code == 403
    assert client.post("/staff/sign-out", headers={"Origin": served.address}).status_code == 200


def test_an_oversized_request_is_refused(served):
    reply = served.client("instructor").post("/staff/sign-out", content=b" " * LARGEST_REQUEST * 2)
    assert reply.status_code == 413


def test_an_unknown_link_shows_why(served, new_page):
    page = new_page()
    assert page.goto(f"{served.address}/sign-in/0").status == 404
    assert "This link is not known" in page.inner_text("main")


def test_a_flood_is_refused_and_locks_no_classmate_out(served, monkeypatch):
    for name in ("PER_STUDENT", "MISSES_PER_ADDRESS"):
        monkeypatch.setattr(rates, name, 2)
    monkeypatch.setattr(rates, "WINDOW_SECONDS", 3600)
    client = served.client()
    for address, status in ((served.link("007"), 200), ("/s/unknown", 404)):
        assert [client.get(address).status_code for _ in range(3)] == [status, status, 429]
    assert client.get(served.link("s02")).status_code == 200


def test_no_link_serves_in_another_role(served):
    student, staff = served.link("007"), served.link("007", "assistant")
    assert served.client().get(student.replace("/s/", "/sign-in/")).status_code == 404
    assert served.client().get(staff.replace("/sign-in/", "/s/")).status_code == 404
