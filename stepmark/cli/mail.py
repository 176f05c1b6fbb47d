"""The command that mails students their links or feedback."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import click

from exercises.errors import InputError, counted
from stepmark.cli.exam_session import exam_folder
from stepmark.cli.output import PATH, SOME_SET_ASIDE, progress_bar, say, warn
from stepmark.cli.serve import public_url
from stepmark.name_list import listed

if TYPE_CHECKING:
    from stepmark.jobs.mail.letters import Letter

PASSWORD = "STEPMARK_SMTP_PASSWORD"


@click.command()
@exam_folder
@click.option("--feedback", is_flag=True, help="Send released feedback, not links.")
@click.option("--send", is_flag=True, help="Really send.  [default: only a preview]")
@click.option("--from", "sender", metavar="ADDRESS", help="As in 'Ada <ada@example.edu>'.")
@click.option("--smtp", metavar="HOST[:PORT]", help="Your mail server.  [default port: 587]")
@click.option(
    "--user", default="", help=f"Your account. Its password is asked for, or read from {PASSWORD}."
)
@click.option(
    "--security",
    type=click.Choice(["starttls", "tls", "none"]),
    help="How the connection is encrypted.  [default: by port]",
)
@click.option("--url", callback=public_url, help="What links start with.  [default: as served]")
@click.option("--note", "note_file", type=PATH, help="A text file, to go after the greeting.")
@click.option("--only", metavar="ID", multiple=True, help="Just this student. Repeat it for more.")
@click.option("--again", is_flag=True, help="Also send what has been sent before.")
@click.option("--pause", type=click.IntRange(0, 3600), default=0, help="Seconds between messages.")
def mail(
    folder: Path,
    feedback: bool,
    send: bool,
    sender: str | None,
    smtp: str | None,
    user: str,
    security: str | None,
    url: str | None,
    note_file: Path | None,
    only: tuple[str, ...],
    again: bool,
    pause: int,
) -> None:
    """Mail each student their link or their feedback.

    It shows a preview, until you add --send. If a run stops, the same command sends the rest.
    """
    from stepmark.exam.workers import Workers
    from stepmark.files.text import LARGEST_TABLE, decoded, read_bytes
    from stepmark.jobs.mail.delivery import deliver
    from stepmark.jobs.mail.outbox import outbox_of
    from stepmark.jobs.mail.smtp import account_at, sender_of

    if send and not (smtp and sender):
        raise click.UsageError("--send needs --smtp and --from.")
    account = account_at(smtp, security, user) if smtp else None
    author = sender_of(sender) if sender else None
    note = decoded(read_bytes(note_file, LARGEST_TABLE), note_file) if note_file else ""
    with Workers(progress_bar) as workers, outbox_of(folder, feedback, url, only, workers) as box:
        letters, faults = box.waiting + box.sent * again, list(dict.fromkeys(box.set_aside))
        for fault in faults:
            warn(f"Set aside: {fault} Correct the roster, and build again.")
        if letters and not feedback:
            _warn_of_address(letters[0].gist)
        say(f"{counted(len(letters), 'message')} to send, and {len(box.sent)} sent before.")
        if letters and not send:
            _preview(letters, note)
        elif letters and account and author:
            account = replace(account, password=_password(user))
            done = deliver(letters, account, author, note, pause, warn)
            for refusal in done.refused:
                warn(f"Refused: {refusal}")
            say(f"Sent {done.sent} of {len(letters)}.")
            if done.stopped:
                faults.append(stopped := f"{done.stopped} Run the command again to send the rest.")
                if not done.sent:
                    raise InputError(stopped)
                warn(stopped)
            faults += done.refused
    if faults:
        raise SystemExit(SOME_SET_ASIDE)


def _password(user: str) -> str:
    if not user:
        return ""
    return os.environ.get(PASSWORD) or str(click.prompt(f"Password of {user}", hide_input=True))


def _warn_of_address(link: str) -> None:
    from stepmark.jobs.mail.smtp import THIS_MACHINE

    if urlsplit(link).hostname in THIS_MACHINE:
        warn("Warning: these links open only on this machine. Give the class's address as --url.")


def _preview(letters: Sequence["Letter"], note: str) -> None:
    from stepmark.jobs.mail.smtp import header_text

    first = letters[0]
    say(f"For: {listed(list(dict.fromkeys(each.student.id for each in letters)))}. The first:\n")
    say(f"To: {first.address}\nSubject: {header_text(first.subject)}")
    for path in first.attachments:
        say(f"Attached: {path}")
    say(f"\n{first.body(note)}")
    say("Nothing was sent. To send, add --send, --smtp HOST and --from ADDRESS.")
