"""Our side of LTI 1.3: checking launches, signing links, and calling the LMS's services."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from itertools import islice
from typing import Any

import requests
from jwcrypto.jwk import JWK
from pylti1p3.assignments_grades import AssignmentsGradesService
from pylti1p3.deep_link import DeepLink
from pylti1p3.deep_link_resource import DeepLinkResource
from pylti1p3.exception import LtiException, LtiServiceException, ToolConfException
from pylti1p3.grade import Grade
from pylti1p3.lineitem import LineItem
from pylti1p3.message_launch import MessageLaunch
from pylti1p3.names_roles import NamesRolesProvisioningService
from pylti1p3.registration import Registration
from pylti1p3.service_connector import ServiceConnector
from pylti1p3.tool_config.dict import ToolConfDict

from exercises.errors import InputError, quoted
from stepmark.course.lti.messages import ASSIGNMENT, Launch, Member
from stepmark.course.lti.platform import OWN, Platform, origin_of
from stepmark.store.lti import keep_settings, settings_in
from stepmark.store.lti_outbox import Cell, Mark
from stepmark.store.records import Stamp
from stepmark.store.store import Store

SECONDS_TO_WAIT = 15
MOST_PAGES = 1000

SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/"
# Without this, Canvas records each score as a submission made at the time of sending. It would
# then call the work late, take off its own late penalty, and use up one of the student's attempts.
NO_NEW_SUBMISSION = {"https://canvas.instructure.com/lti/submission": {"new_submission": False}}

# What the library raises on a message or a reply that has the wrong form.
_MALFORMED = (ValueError, TypeError, LookupError, AttributeError)


def own_keys(store: Store) -> dict[str, str]:
    """Made on first use, and kept in the store so that every server signs alike."""
    if "keys" not in settings_in(store, OWN):
        key = JWK.generate(kty="RSA", size=2048)
        pair = {"private": key.export_to_pem(True, None), "public": key.export_to_pem()}
        with store.writing():
            if "keys" not in settings_in(store, OWN):
                keys = {name: pem.decode() for name, pem in pair.items()}
                keep_settings(store, OWN, {"keys": keys}, Stamp.now())
    return dict(settings_in(store, OWN)["keys"])


def key_set(store: Store) -> dict[str, Any]:
    return {"keys": [Registration.get_jwk(own_keys(store)["public"])]}


class _Session(requests.Session):
    """Refuses to call any address but the registered LMS's, even after a redirection."""

    def __init__(self, platform: Platform) -> None:
        super().__init__()
        self.origins = platform.origins
        self.headers["User-Agent"] = "stepmark"

    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        if origin_of(address := request.url or "") not in self.origins:
            raise InputError(
                f"The LMS named {quoted(origin_of(address) or address)}, which is not among its "
                "registered addresses. Add it there if it is the LMS's own."
            )
        options["timeout"] = SECONDS_TO_WAIT
        return super().send(request, **options)


class _Connector(ServiceConnector):
    def __init__(self, registration: Registration, session: requests.Session) -> None:
        super().__init__(registration, session)
        self.tokens: dict[str, tuple[str, float]] = {}

    def _get_cached_access_token(self, scope_key: str) -> str | None:
        token, expires = self.tokens.get(scope_key, ("", 0))
        return token if time.monotonic() < expires else None

    def _cache_access_token(self, scope_key: str, access_token: str, expires_in: float) -> None:
        self.tokens[scope_key] = access_token, time.monotonic() + float(expires_in) / 2


class _Message(MessageLaunch[Any, Any, Any, Any]):
    def _get_request_param(self, key: str) -> str:
        return str(self._request[key])


@contextmanager
def _calling() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except LtiServiceException as error:
        raise InputError(f"The LMS refused, with status {error.response.status_code}.") from None
    except (LtiException, *_MALFORMED):
        raise InputError("The LMS's reply cannot be read.") from None
    except requests.RequestException:
        raise InputError("The LMS did not answer.") from None


class Tool:
    """Each failure is an `InputError`. The services' addresses are those that launches gave."""

    def __init__(self, store: Store, platform: Platform) -> None:
        self.platform, self._services = platform, settings_in(store, platform.scope)
        registered: Any = {
            "client_id": platform.client_id,
            "deployment_ids": [platform.deployment_id],
            "auth_login_url": platform.login_url,
            "auth_token_url": platform.token_url,
            "key_set_url": platform.keys_url,
        }
        keys, self._config = own_keys(store), ToolConfDict({platform.issuer: registered})
        self._config.set_private_key(platform.issuer, keys["private"])
        self._config.set_public_key(platform.issuer, keys["public"])
        self._registration = self._config.find_registration(platform.issuer)
        self._session = _Session(platform)
        self._connector = _Connector(self._registration, self._session)

    def checked(self, id_token: str, nonce: str) -> Launch:
        """The launch in this token, if the LMS signed it for this tool and this `nonce`.

        The caller makes sure that a nonce is used only once, since the library does not.
        """
        message = _Message(
            {"id_token": id_token},
            self._config,
            session_service=(),
            cookie_service=(),
            requests_session=self._session,
        ).set_auto_validation(False)
        # The LMS's clock may be ahead of ours. A fresh nonce shows that the launch is new.
        message.set_jwt_verify_options(
            {"require": ["exp", "iat"], "verify_iat": False, "verify_aud": False}
        )
        try:
            message.validate_jwt_format().validate_registration().validate_jwt_signature()
            message.validate_deployment().validate_message()
            launch = Launch.model_validate(message.get_launch_data())
        except InputError:
            raise
        except (LtiException, ToolConfException) as error:
            raise InputError(f"This launch was refused ({str(error)[:150]}).") from None
        except _MALFORMED:
            raise InputError("This launch cannot be read.") from None
        ours = self.platform.client_id
        if (
            launch.nonce != nonce
            or launch.aud not in (ours, [ours])
            or (launch.azp or ours) != ours
        ):
            raise InputError("This launch was meant for another sign-in or another tool.")
        if not (launch.is_deep_linking or launch.message_type == "LtiResourceLinkRequest"):
            raise InputError("stepmark does not take this kind of launch.")
        return launch

    def signed_link(self, launch: Launch, url: str, title: str, name: str, points: float) -> str:
        """A reply to deep linking. With no assignment's `name`, it links to the whole course."""
        resource = DeepLinkResource().set_url(url).set_title(title)
        if name:
            resource.set_custom_params({ASSIGNMENT: name})
        if points and launch.linking.get("accept_lineitem") is not False:
            column = LineItem().set_score_maximum(points).set_label(title)
            resource.set_lineitem(column.set_tag(f"{ASSIGNMENT}={name}"))
        settings: Any = launch.linking
        link: Any = DeepLink(self._registration, self.platform.deployment_id, settings)
        claims = link.get_message_jwt([resource])
        return str(link.encode_jwt({k: value for k, value in claims.items() if value is not None}))

    def learners(self) -> list[Member]:
        if not (address := self._services.get("members_url")):
            raise InputError(
                "The LMS has not offered its roster. Allow the names and roles service there, "
                "and open stepmark from the LMS once more."
            )
        service, members = NamesRolesProvisioningService(self._connector, {}), list[Member]()
        with _calling():
            for _ in range(MOST_PAGES):
                page, address = service.get_members_page(address)
                members += map(Member.model_validate, page)
                if not address:
                    return [m for m in members if m.role == "student" and m.is_active]
        raise InputError(f"The LMS's roster goes on for over {MOST_PAGES} pages.")

    def columns(self) -> dict[str, str]:
        """Each gradebook column's address, with its assignment."""
        with _calling():
            items = islice(
                self._grades("lineitem.readonly", "lineitem").get_lineitems(), MOST_PAGES
            )
            return {item["id"]: name for item in items if (name := self._assignment_of(item))}

    def _assignment_of(self, item: Mapping[str, Any]) -> str:
        """The one that a launch of the column's link named, or else the one in its tag."""
        _, _, tagged = (item.get("tag") or "").partition(f"{ASSIGNMENT}=")
        return str(self._services.get(f"link {item.get('resourceLinkId')}", tagged))

    def send(self, cell: Cell, mark: Mark, now: datetime) -> None:
        grade = Grade().set_user_id(cell.user_id).set_extra_claims(NO_NEW_SUBMISSION)
        grade.set_timestamp(now.isoformat(timespec="milliseconds"))
        if mark.points is None or mark.out_of is None:
            grade.set_activity_progress("Initialized").set_grading_progress("NotReady")
        else:
            grade.set_activity_progress("Completed").set_grading_progress("FullyGraded")
            grade.set_score_given(mark.points).set_score_maximum(mark.out_of)
        with _calling():
            self._grades("score").put_grade(grade, LineItem().set_id(cell.line_item))

    def _grades(self, *rights: str) -> AssignmentsGradesService:
        """Its token is for the first of these rights that the LMS has offered, and for no more."""
        address, offered = self._services.get("line_items_url"), self._services.get("grade_scopes")
        scopes: Any = [SCOPE + right for right in rights if SCOPE + right in (offered or ())]
        if not (address and scopes):
            raise InputError(
                "The LMS has not offered its gradebook. There, allow stepmark to read columns "
                "and to send scores, and then open stepmark from the LMS once more."
            )
        return AssignmentsGradesService(
            self._connector, {"lineitems": address, "scope": scopes[:1]}
        )
