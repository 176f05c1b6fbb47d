"""Sending the letters one at a time, so that a run can stop anywhere and be resumed."""

import time
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from email.headerregistry import Address

from stepmark.jobs.mail.letters import Letter
from stepmark.jobs.mail.outbox import noted_as_sent
from stepmark.jobs.mail.smtp import Account, Courier, RefusedError, StoppedError, message_of

# This many refusals in a row are more likely a used-up quota than bad addresses.
MOST_REFUSALS = 5


@dataclass
class Delivery:
    """`stopped` says why the run ended early."""

    sent: int = 0
    refused: list[str] = field(default_factory=list)
    stopped: str = ""


def deliver(
    letters: Sequence[Letter],
    account: Account,
    sender: Address,
    note: str,
    pause: float,
    tell: Callable[[str], None],
) -> Delivery:
    done, in_a_row = Delivery(), 0
    with closing(Courier(account, tell)) as courier:
        for at, letter in enumerate(letters):
            time.sleep(pause if at else 0)
            try:
                with noted_as_sent(letter):
                    courier.deliver(message_of(letter, sender, note))
                done.sent, in_a_row = done.sent + 1, 0
            except RefusedError as error:
                done.refused.append(f"Student {letter.student.id}, {letter.address}: {error}")
                if (in_a_row := in_a_row + 1) == MOST_REFUSALS:
                    done.stopped = f"The server refused {MOST_REFUSALS} messages in a row."
                    break
            except StoppedError as error:
                done.stopped = f"Stopped at student {letter.student.id}. {error}"
                break
    return done
