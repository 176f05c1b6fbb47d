"""The headers that class lists use, and which system a header row comes from."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

System = Literal["Canvas", "Moodle", "Blackboard", "D2L", "Gradescope"]

# Headers for each thing, the likeliest first, as `spelt` spells them.
NUMBER_HEADERS = (
    *("sisuserid", "orgdefinedid", "studentid", "studentnumber", "studentno", "idnumber", "sid"),
    *("idnummer", "matrikelnummer", "iddeestudiante"),
)
ID_HEADERS = ("id", *NUMBER_HEADERS)
LOGIN_HEADERS = (
    *("sisloginid", "username", "login", "loginid"),
    *("anmeldename", "benutzername", "nutzername", "nombredeusuario"),
)
EMAIL_HEADERS = ("email", "emailaddress", "emailadresse")
NAME_HEADERS = ("name", "fullname", "studentname", "student", "vollständigername")
FIRST_NAME_HEADERS = ("firstname", "givenname", "forename", "vorname", "nombre")
LAST_NAME_HEADERS = ("lastname", "familyname", "surname", "nachname", "apellidos")
DOWNLOAD_TIME_HEADERS = ("lastdownloadedfromthiscourse", "zuletztausdiesemkursgeladen")


def id_key(student_id: str) -> str:
    """Two ids that differ only in case are one id: on many disks they would share a file."""
    return unicodedata.normalize("NFKC", student_id).strip().casefold()


def without_zeros(student_id: str) -> str:
    """What a spreadsheet makes of an id that it takes for a number."""
    key = id_key(student_id).removesuffix(".0")
    return key.lstrip("0") or "0" if key.isdecimal() else key


@lru_cache(maxsize=4096)
def spelt(title: str) -> str:
    """A header with only its letters and digits, in lower case: "SIS User ID" gives "sisuserid"."""
    return re.sub(r"[\W_]", "", id_key(title))


def find_column(header: Sequence[str], names: Sequence[str]) -> int | None:
    titles = list(map(spelt, header))
    return next((titles.index(name) for name in names if name in titles), None)


def points_header(title: str) -> str:
    """The key under which a student's cells keep a Canvas column's "Points Possible"."""
    return f"{title} - Max Points"


@dataclass(frozen=True)
class Columns:
    """The header over each thing, or None. Several `names` are joined to make one."""

    system: System | None
    number: str | None
    login: str | None
    email: str | None
    canvas_id: str | None
    names: tuple[str, ...]
    participant: str | None


@lru_cache(maxsize=64)
def columns_of(header: tuple[str, ...]) -> Columns:
    def titled(*names: str) -> str | None:
        at = find_column(header, names)
        return None if at is None else header[at]

    system = _system_of(header)
    whole, first, last = (titled(*n) for n in (NAME_HEADERS, FIRST_NAME_HEADERS, LAST_NAME_HEADERS))
    # Beside a first name alone, "Name" is the family name.
    names = (first, last) if first and last else (first, whole) if whole else (first or last,)
    return Columns(
        system,
        titled("sisuserid") if system == "Canvas" else titled(*ID_HEADERS),
        titled(*LOGIN_HEADERS),
        titled(*EMAIL_HEADERS),
        titled("id") if system == "Canvas" else None,
        (whole,) if whole and (last or spelt(whole) != "name") else tuple(filter(None, names)),
        titled("identifier") if system == "Moodle" else None,
    )


def _system_of(header: Sequence[str]) -> System | None:
    def has(*names: str) -> bool:
        return find_column(header, names) is not None

    if has("sisuserid", "sisloginid"):
        return "Canvas"
    if has("orgdefinedid", "endoflineindicator"):
        return "D2L"
    has_column_id = any(re.search(r"\|\d+$", title) for title in header)
    if has_column_id or (has(*LOGIN_HEADERS) and has("lastaccess", "availability")):
        return "Blackboard"
    if has("id"):
        return None
    if has("identifier") and has("maximumgrade"):
        return "Moodle"
    if has("sid") and has("email"):
        return "Gradescope"
    has_names = has(*FIRST_NAME_HEADERS) and has(*LAST_NAME_HEADERS)
    numbered_otherwise = has(*NUMBER_HEADERS) and not has("idnumber", "idnummer")
    is_participants = has_names and has("emailaddress", "emailadresse") and not numbered_otherwise
    return "Moodle" if is_participants or has(*DOWNLOAD_TIME_HEADERS) else None
