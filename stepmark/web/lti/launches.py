"""The routes that an LMS uses. They alone may be framed by it, or take its forms.

A login is tied to its browser by a partitioned cookie, which a frame keeps even where third-party
cookies are blocked. A browser that keeps none is offered a tab of its own.
"""

import re
import secrets
from collections.abc import Callable
from typing import Annotated, Any
from urllib.parse import parse_qsl, urlencode

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import RedirectResponse

from exercises.errors import InputError
from stepmark.course.lti.platform import Platform, platform_of
from stepmark.extras import require_extra
from stepmark.store.lti import begin_login, take_nonce
from stepmark.web.access import ANYONE, TheCourse
from stepmark.web.guards import CONTENT_POLICY, is_cross_site
from stepmark.web.lti.arrivals import arrive
from stepmark.web.lti.connection import registered, tool_of
from stepmark.web.pages import page
from stepmark.web.places import PLACE
from stepmark.web.site import CourseSite

LOGIN, LAUNCH = "/lti/login", "/lti/launch"
SECONDS_TO_LAUNCH = 600
# A cookie that we set and then look for, to learn whether the browser keeps cookies here.
PROBE = "stepmark-lti"

router = APIRouter(dependencies=[ANYONE])


async def _fields(request: Request) -> dict[str, str]:
    body = (await request.body()).decode(errors="replace")
    return dict(parse_qsl(body if request.method == "POST" else request.url.query))


Fields = Annotated[dict[str, str], Depends(_fields)]


@router.get("/lti/jwks")
def public_keys(site: TheCourse) -> dict[str, Any]:
    require_extra("lti")
    from stepmark.course.lti.tool import key_set

    return key_set(site.store)


@router.api_route(LOGIN, methods=["GET", "POST"])
def login(request: Request, site: TheCourse, fields: Fields) -> Response:
    return _for_the_lms(request, site, lambda: _login(request, site, fields))


@router.post(LAUNCH)
def launch(request: Request, site: TheCourse, fields: Fields) -> Response:
    return _for_the_lms(request, site, lambda: _launch(request, site, fields))


def _for_the_lms(request: Request, site: CourseSite, respond: Callable[[], Response]) -> Response:
    """Lets the LMS frame the response. A refusal needs that too, or it shows as an empty box."""
    platform = platform_of(site.store)
    origins = platform.origins if platform else []
    try:
        is_foreign = request.method == "POST" and is_cross_site(request.headers)
        if platform and is_foreign and request.headers.get("origin") not in origins:
            message = "This came from a site that is not among the LMS's registered addresses."
            response: Response = page("error", 403, message=message)
        else:
            response = respond()
    except InputError as error:
        response = page("error", 400, message=str(error))
    if allowed := " ".join(origins):
        policy = CONTENT_POLICY.replace("frame-ancestors 'none'", f"frame-ancestors {allowed}")
        policy = policy.replace("form-action 'self'", f"form-action {allowed}")
        response.headers["Content-Security-Policy"] = policy
    return response


def _login(request: Request, site: CourseSite, fields: dict[str, str]) -> Response:
    platform = registered(site)
    named = fields.get("iss"), fields.get("client_id", platform.client_id)
    if named != (platform.issuer, platform.client_id) or "login_hint" not in fields:
        raise InputError("This sign-in does not name the registered issuer and client id.")
    if PROBE in request.cookies:
        return _to_the_lms(site, platform, fields)
    if fields.pop("probed", ""):
        return page("lti/own_tab", title=site.title, address=f"{LOGIN}?{urlencode(fields)}")
    again = RedirectResponse(f"{LOGIN}?{urlencode(fields | {'probed': 'yes'})}", 303)
    return _with_cookie(again, PROBE, SECONDS_TO_LAUNCH)


def _to_the_lms(site: CourseSite, platform: Platform, fields: dict[str, str]) -> Response:
    state, nonce = secrets.token_hex(16), secrets.token_hex(16)
    begin_login(site.store, state, nonce, site.now().timestamp(), SECONDS_TO_LAUNCH)
    query = {
        "scope": "openid",
        "response_type": "id_token",
        "response_mode": "form_post",
        "prompt": "none",
        "client_id": platform.client_id,
        "redirect_uri": site.address + LAUNCH,
        "state": state,
        "nonce": nonce,
    } | {hint: fields[hint] for hint in ("login_hint", "lti_message_hint") if hint in fields}
    address = platform.login_url + ("&" if "?" in platform.login_url else "?") + urlencode(query)
    return _with_cookie(RedirectResponse(address, 303), f"{PROBE}-{state}", SECONDS_TO_LAUNCH)


def _launch(request: Request, site: CourseSite, fields: dict[str, str]) -> Response:
    state = fields.get("state", "")
    is_ours = re.fullmatch("[0-9a-f]{32}", state) and f"{PROBE}-{state}" in request.cookies
    if not (nonce := is_ours and take_nonce(site.store, state, site.now().timestamp())):
        raise InputError(
            "This launch was used before, has expired, or began in another browser. "
            "Open the link in your LMS again."
        )
    if "id_token" not in fields:
        raise InputError("The LMS did not sign you in. Sign in there, and open the link again.")
    tool = tool_of(site)
    is_own_tab = request.headers.get("sec-fetch-dest") == "document"
    response = arrive(site, tool, tool.checked(fields["id_token"], nonce), is_own_tab)
    return _with_cookie(response, f"{PROBE}-{state}", 0)


def _with_cookie(response: Response, name: str, seconds: int) -> Response:
    # Starlette can write `Partitioned` only from Python 3.14.
    rules = f"Max-Age={seconds}; Path={PLACE.get().path}/lti; HttpOnly; Secure; SameSite=None"
    response.headers.append("set-cookie", f"{name}=1; {rules}; Partitioned")
    return response
