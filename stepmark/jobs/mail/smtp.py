"""Talking to the instructor's SMTP server."""

import re
import smtplib
import ssl
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate, make_msgid
from urllib.parse import urlsplit

from exercises.errors import InputError, quoted
from stepmark.jobs.mail.letters import ADDRESS, Letter

SECONDS_TO_WAIT = 60.0
# After each "try later", in seconds.
PAUSES = (5, 30, 120)
TLS_PORT, STARTTLS_PORT = 465, 587
THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


class RefusedError(Exception):
    """The server will not take this letter, though it may take others."""


class StoppedError(InputError):
    """The server will take no more for now."""


@dataclass(frozen=True)
class Account:
    """`security` is starttls, tls or none."""

    host: str
    port: int
    security: str
    user: str = ""
    password: str = field(default="", repr=False)


def account_at(server: str, security: str | None, user: str) -> Account:
    try:
        parts = urlsplit(f"//{server}")
        if not parts.hostname or parts.path or "@" in server:
            raise ValueError
        host, port = parts.hostname.encode("idna").decode(), parts.port
    except ValueError:
        # The message does not quote what was typed, since that may hold a password.
        raise InputError("--smtp takes a host and any port, as in smtp.example.edu:587.") from None
    security = security or ("tls" if port == TLS_PORT else "starttls")
    if security == "none" and host not in THIS_MACHINE:
        raise InputError("--security none is only for a server on this machine. Links are secret.")
    return Account(host, port or (TLS_PORT if security == "tls" else STARTTLS_PORT), security, user)


def header_text(text: str) -> str:
    """On one line, and with nothing that a mail program would decode, as it does =?utf-8?q?..?=."""
    printable = "".join(c if c.isprintable() else " " for c in text)
    return " ".join(printable.replace("=?", "= ?").split())


def sender_of(typed: str) -> Address:
    named = re.fullmatch(r"(.*)<(.*)>", typed.strip())
    name, address = named.groups() if named else ("", typed.strip())
    if not ADDRESS.fullmatch(address):
        raise InputError(f"--from: {quoted(typed)} is not like 'Ada Núñez <ada@example.edu>'.")
    return Address(header_text(name).strip('"'), addr_spec=address)


def message_of(letter: Letter, sender: Address, note: str) -> EmailMessage:
    message = EmailMessage(SMTP.clone(cte_type="7bit"))
    message["From"], message["To"] = sender, letter.address
    message["Subject"] = header_text(letter.subject)
    message["Date"], message["Message-ID"] = formatdate(), make_msgid(domain=sender.domain)
    message["Auto-Submitted"] = "auto-generated"
    message.set_content(letter.body(note))
    for path in letter.attachments:
        message.add_attachment(path.read_bytes(), "application", "pdf", filename=path.name)
    return message


def _reply(code: int, words: str | bytes) -> tuple[int, str]:
    text = words.decode(errors="replace") if isinstance(words, bytes) else words
    return code, f"{code} {text}"


@dataclass
class Courier:
    """Sends over one connection, and reconnects after a refusal. `tell` is told of each pause."""

    account: Account
    tell: Callable[[str], None]
    _connection: smtplib.SMTP | None = None

    def deliver(self, message: EmailMessage) -> None:
        server = f"{self.account.host}:{self.account.port}"
        for pause in (*PAUSES, None):
            try:
                (self._connection or self._connect()).send_message(message)
                return
            except smtplib.SMTPRecipientsRefused as error:
                code, answer = _reply(*next(iter(error.recipients.values())))
                is_about_letter = True
            except smtplib.SMTPResponseException as error:
                code, answer = _reply(error.smtp_code, error.smtp_error)
                is_about_letter = isinstance(error, smtplib.SMTPDataError)
            except OSError as error:
                self._drop()
                raise StoppedError(f"{server}: {str(error).rstrip('.')}.") from None
            self.close()
            if pause is None or code // 100 != 4:
                break
            self.tell(f"{server} answered {answer}. Trying again in {pause} s.")
            time.sleep(pause)
        raise (RefusedError if is_about_letter else StoppedError)(f"{server} answered {answer}.")

    def _connect(self) -> smtplib.SMTP:
        account, context = self.account, ssl.create_default_context()
        place = account.host, account.port
        self._connection = connection = (
            smtplib.SMTP_SSL(*place, timeout=SECONDS_TO_WAIT, context=context)
            if account.security == "tls"
            else smtplib.SMTP(*place, timeout=SECONDS_TO_WAIT)
        )
        if account.security == "starttls":
            connection.starttls(context=context)
        if account.user:
            if not (account.user + account.password).isascii():
                raise StoppedError("The user's name and the password must be plain ASCII.")
            connection.login(account.user, account.password)
        return connection

    def close(self) -> None:
        if self._connection:
            with suppress(OSError):
                self._connection.quit()
        self._drop()

    def _drop(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None
