"""Finding students by what an LMS knows them by: a number, a login, an email or its own id."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from stepmark.lms.headers import columns_of, id_key, spelt, without_zeros
from stepmark.lms.origins import NUMBER_PREFIX, Origin
from stepmark.store.records import Student

SHORTEST_TELLING_ID = 5

# Anyone can have an address at these, so jsmith@gmail.com says nothing about the login jsmith.
_PUBLIC_MAIL = re.compile(
    r"(gmail|googlemail|outlook|hotmail|live|msn|yahoo|icloud|me|aol|proton|protonmail|gmx|web"
    r"|mail|yandex|qq|163|126|naver)(\.com?)?\.[a-z]{2,3}"
)


class Handles(NamedTuple):
    """The identifiers of one student. Each is empty if the roster does not give it."""

    canvas_id: str = ""
    number: str = ""
    email: str = ""
    login: str = ""


def handles_of(student: Student) -> Handles:
    if not (student.cells or student.name):
        return Handles()  # The id only numbers a variant.
    columns = columns_of(tuple(student.cells))

    def cell(title: str | None) -> str:
        text = student.cells.get(title or "", "").strip()
        return text.removeprefix("#") if columns.system == "D2L" else text

    canvas_id, login = cell(columns.canvas_id), cell(columns.login)
    email = student.email or (student.id if "@" in student.id else "")
    is_no_number = id_key(student.id) in map(
        id_key, (canvas_id, email, login, cell(columns.participant))
    )
    has_own_column = columns.system and columns.number
    number = cell(columns.number) if has_own_column or is_no_number else student.id
    return Handles(canvas_id, "" if "@" in number else number, email, login)


def _participant(student: Student) -> str:
    """Moodle's grading worksheet has `Participant 3` for the person whose files bear the 3."""
    title = columns_of(tuple(student.cells)).participant
    return re.sub(r"\D", "", student.cells[title]) if title else ""


def is_anothers_account(origin: Origin, student: Student) -> bool:
    """Whether a sender who was not matched to this student is surely someone else.

    That is so if the roster has the student's account in the same LMS, since it would have matched.
    """
    own_system = columns_of(tuple(student.cells)).system
    if origin.system != own_system:
        return False
    known = handles_of(student)
    return bool(
        (origin.canvas_id and known.canvas_id) or (own_system == "Blackboard" and known.login)
    )


def name_key(name: str) -> str:
    """The same for a name's words in any order, however they are punctuated."""
    return " ".join(sorted(filter(None, map(spelt, re.split(r"[\s,]", name)))))


def _letters(name: str) -> str:
    """The same for a name in any order, even where an LMS has run its words together."""
    return "".join(sorted(spelt(name)))


class Directory:
    """Finds students by their identifiers. One that two students share finds neither."""

    def __init__(self, students: Sequence[Student]) -> None:
        self._found: dict[tuple[str, str], list[Student]] = defaultdict(list)
        for student in students:
            own = handles_of(student)
            keys = own._asdict() | {
                "bare number": without_zeros(own.number),
                "name": _letters(student.name),
                "words": name_key(student.name),
                "participant": _participant(student),
                # Where a roster gives no login, its ids may be logins.
                "login": own.login or (student.id if any(own) else ""),
                "mailbox": "" if own.email else own.login or student.id,
            }
            for kind, value in keys.items():
                if value:
                    self._found[kind, id_key(value)].append(student)

    def _by(self, kind: str, value: str) -> Student | None:
        found = self._found.get((kind, id_key(value)), ())
        return found[0] if len(found) == 1 else None

    def _by_number(self, number: str) -> Student | None:
        return self._by("number", number) or self._by("bare number", without_zeros(number))

    def _by_account(self, account: str) -> Student | None:
        if account.startswith(NUMBER_PREFIX):
            return self._by_number(account.removeprefix(NUMBER_PREFIX))
        if student := self._by("email", account) or self._by("login", account):
            return student
        mailbox, _, domain = id_key(account).partition("@")
        # Canvas and Blackboard export logins but no emails.
        is_institutional = domain and not _PUBLIC_MAIL.fullmatch(domain)
        return self._by("mailbox", mailbox) if is_institutional else None

    def matching(self, handles: Handles) -> list[Student]:
        """Everyone whom these handles point to. More than one means that they disagree."""
        found = (
            self._by("canvas_id", handles.canvas_id),
            self._by_number(handles.number) or self._by("login", handles.number),
            self._by("email", handles.email) or self._by("login", handles.email),
            self._by("login", handles.login),
        )
        return list(dict.fromkeys(filter(None, found)))

    def senders(self, origin: Origin) -> list[Student]:
        """The students who sent a submission: several, if a group did.

        A name alone matches nobody.
        """
        found = [self._by("canvas_id", origin.canvas_id), *map(self._by_account, origin.accounts)]
        found.append(self._by("participant", origin.participant))
        if origin.system in ("Moodle", "D2L"):
            found += self._in_label(origin.label)
        students = list(dict.fromkeys(filter(None, found)))
        return students[:1] if origin.system == "Blackboard" else students

    def _in_label(self, label: str) -> list[Student | None]:
        """Students whose login or number stands beside the name, as in "Ada Byron (ab123)".

        A word such as "ada" may be part of the name. It counts only if the rest is that student's
        name.
        """
        words, found = re.findall(r"[^\s(),]+", label), list[Student | None]()
        for at, word in enumerate(words):
            if student := self._by("number", word) or self._by_account(word):
                rest = "".join(words[:at] + words[at + 1 :])
                is_no_name = len(word) >= SHORTEST_TELLING_ID and re.search(r"[\d@]", word)
                found += [student] if is_no_name or student in self.namesakes(rest) else []
        return found

    def called(self, name: str) -> list[Student]:
        """The students whose name has exactly these words. Use it only to doubt a match."""
        return self._found.get(("words", name_key(name)), [])

    def namesakes(self, name: str) -> list[Student]:
        """The students whose name has the same letters.

        Use it to doubt a match, never to make one.
        """
        return self._found.get(("name", id_key(_letters(name))), [])
