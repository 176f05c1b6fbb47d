"""Running the server."""

import gc
import signal
import socket
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from ipaddress import ip_address

import sqlalchemy as sa
import uvicorn
from fastapi import FastAPI

from exercises.errors import InputError
from stepmark.exam.folder import ExamFolder
from stepmark.store.connection import open_store
from stepmark.store.store import Store
from stepmark.web.push_pull import push, require_an_exam, require_same_exam
from stepmark.web.site import Site

BACKLOG = 2048


def listening_on(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=BACKLOG)
    except OSError as error:
        raise InputError(
            f"Cannot listen on {host}, port {port} ({error.strerror}). Change --port or --host."
        ) from None


def is_private(listener: socket.socket) -> bool:
    return ip_address(listener.getsockname()[0]).is_loopback


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    name = socket.gethostname() if ip_address(host).is_unspecified else host
    return f"http://[{name}]:{port}" if ":" in name else f"http://{name}:{port}"


@contextmanager
def open_site(folder: ExamFolder | None, database: str | None, address: str) -> Iterator[Site]:
    if folder:
        folder.require_built()
    with ExitStack() as stack:
        if database:
            store = stack.enter_context(open_store(database))
            _require_hosted(folder, store)
        else:
            assert folder
            store = stack.enter_context(open_store(folder.store))
            stack.enter_context(write_ahead(store))
        yield Site(store, address, folder)


def _require_hosted(folder: ExamFolder | None, host: Store) -> None:
    """The first server to meet an empty database moves its folder's exam there."""
    if folder is None:
        require_an_exam(host)
        return
    with open_store(folder.store) as home:
        if host.exam() is None:
            push(home, host)
        require_same_exam(home, host)


@contextmanager
def write_ahead(store: Store) -> Iterator[None]:
    """Use SQLite's WAL mode while serving, so that no reader blocks a submission.

    Afterwards the store is one file again, which can be copied safely.
    """
    store.rows(sa.text("PRAGMA journal_mode = WAL"))
    try:
        yield
    finally:
        store.engine.dispose()
        with suppress(sa.exc.OperationalError):  # Another command still has it open.
            store.rows(sa.text("PRAGMA wal_checkpoint(FULL)"))
            store.rows(sa.text("PRAGMA journal_mode = DELETE"))


@contextmanager
def stopping_as_on_ctrl_c() -> Iterator[None]:
    """Treat SIGTERM as Ctrl-C, so that the database is closed before the process ends.

    uvicorn finishes its requests on that signal, but then raises it again.
    """
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


def run(app: FastAPI, listener: socket.socket) -> None:
    # The access log is off, since a student's link is their secret.
    settings = uvicorn.Config(
        app,
        access_log=False,
        log_level="warning",
        server_header=False,
        ws="none",
        backlog=BACKLOG,
        timeout_graceful_shutdown=10,
    )
    gc.freeze()
    # A page that is being drawn would otherwise hold up a submission by 5 ms at each query.
    sys.setswitchinterval(0.001)
    with suppress(KeyboardInterrupt):
        uvicorn.Server(settings).run([listener])
