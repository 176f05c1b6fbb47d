"""The LMS that the instructor has registered, which LTI calls a platform."""

import re
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from stepmark.store.lti import settings_in
from stepmark.store.store import Store

# The scope of settings that belong to no one LMS, such as our signing key.
OWN = ""

# An origin goes into a header, so it may hold nothing but a plain host and port.
_ADDRESS = re.compile(
    r"(https://[a-z0-9.-]+|http://(localhost|127\.0\.0\.1))(:\d{1,5})?(/[!-~]*)?", re.I | re.A
)


def origin_of(address: str) -> str:
    """The scheme, host and port. Empty unless the address is HTTPS, or HTTP on this machine."""
    if not _ADDRESS.fullmatch(address):
        return ""
    parts = urlsplit(address)
    return f"{parts.scheme}://{parts.netloc}".lower().removesuffix(":443")


def _secure(address: str) -> str:
    if not origin_of(address):
        raise ValueError("give a whole address that starts with https://")
    return address


def _all_secure(addresses: str) -> str:
    return " ".join(map(_secure, addresses.replace(",", " ").split()))


Word = Annotated[str, Field(min_length=1, max_length=1000, pattern=r"^[ -~]*$")]
Address = Annotated[Word, AfterValidator(_secure)]


class Platform(BaseModel):
    """`addresses` are where people open it. `context` is its id for this one course."""

    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)

    addresses: Annotated[Word, AfterValidator(_all_secure)]
    issuer: Word
    client_id: Word
    deployment_id: Word
    login_url: Address
    token_url: Address
    keys_url: Address
    context: Annotated[str, Field(max_length=255, pattern=r"^[ -~]*$")] = ""

    @property
    def scope(self) -> str:
        return f"{self.issuer} {self.context}"

    @property
    def origins(self) -> list[str]:
        known = (*self.addresses.split(), self.login_url, self.token_url, self.keys_url)
        return sorted(set(map(origin_of, known)))


def platform_of(store: Store) -> Platform | None:
    fields = settings_in(store, OWN).get("platform")
    return Platform.model_validate(fields) if fields else None
