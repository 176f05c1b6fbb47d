"""Commands that are killed or run out of room. benchmarks/faults.py does this at full size."""

import hashlib
import os
import re
import resource
import shutil
import signal
import sqlite3
import subprocess
import sys
import traceback
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from time import monotonic

PATIENCE = 300

_FORKS = get_context("forkserver")
_FORKS.set_forkserver_preload(["tests.support.preloaded", "tests.support.disturbing"])


@dataclass(frozen=True)
class Fault:
    """A kill comes after `seconds`, or just before the `write`th commit, renaming or removal.

    Its `victim` is "group", "parent" or "worker". No file may grow past `largest_file` bytes.
    """

    seconds: float | None = None
    write: int | None = None
    victim: str = "group"
    largest_file: int | None = None


@dataclass(frozen=True)
class Run:
    status: int
    said: str
    seconds: float
    writes: int


def _kill(pid, victim):
    with suppress(ProcessLookupError):
        if victim == "worker":
            children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
            workers = [
                c for c in children if b"tracker" not in Path(f"/proc/{c}/cmdline").read_bytes()
            ]
            os.kill(int(workers[0]), signal.SIGKILL)
        else:
            (os.killpg if victim == "group" else os.kill)(pid, signal.SIGKILL)


def _command(desk, words, fault, pipe):
    """Prints a NUL as it starts, and another for each write."""
    import sqlalchemy as sa

    import tests.support.preloaded  # noqa: F401  (The fork server would hide a failure to import it.)
    from stepmark.cli.main import main
    from stepmark.exam import built_exam, print_run, workers
    from stepmark.report import feedback_files

    os.setsid()
    os.chdir(desk)
    os.dup2(pipe.fileno(), 1)
    sys.stdout = sys.stderr = os.fdopen(1, "w", buffering=1)
    os.dup2(1, 2)
    # A small class then has workers and several batches, as a large one does.
    workers.WORTH_SHARING = print_run.SHEETS_PER_COMMIT = feedback_files.SHEETS_PER_COMMIT = 2
    built_exam.SCRIPTS_PER_SHEET = 1
    if fault.largest_file is not None:
        resource.setrlimit(resource.RLIMIT_FSIZE, (fault.largest_file, fault.largest_file))
    parent, writes = os.getpid(), []

    def before_write(*_):
        if os.getpid() == parent:
            writes.append(os.write(1, b"\0"))
            if len(writes) == fault.write:
                _kill(parent, fault.victim)

    sa.event.listen(sa.Engine, "commit", before_write)
    sys.addaudithook(lambda event, _: event in ("os.rename", "os.remove") and before_write())
    os.write(1, b"\0")
    try:
        main(list(words), "stepmark")
    except Exception:
        traceback.print_exc()
        raise SystemExit(99) from None


def run(desk, words, fault=None):
    """Returns only when the command's workers have ended too."""
    fault = fault or Fault()
    reading, writing = _FORKS.Pipe(duplex=False)
    process = _FORKS.Process(target=_command, args=(desk, words, fault, writing))
    process.start()
    writing.close()
    with reading:
        os.read(reading.fileno(), 1)
        start, said = monotonic(), b""
        if fault.seconds is not None:
            process.join(fault.seconds)
            if process.exitcode is None:
                _kill(process.pid, fault.victim)
        while (is_ready := reading.poll(PATIENCE)) and (more := os.read(reading.fileno(), 65536)):
            said += more
        if not is_ready:
            _kill(process.pid, "group")
            raise TimeoutError(f"{words} or one of its workers never ended, after {fault}")
    process.join()
    text = said.replace(b"\0", b"").decode()
    return Run(process.exitcode, text, monotonic() - start, said.count(b"\0"))


def _hashed(data):
    # A joined PDF says when it was made, and has a random id.
    return hashlib.sha256(re.sub(rb"/CreationDate ?\(.*?\)|/ID ?\[.*?\]", b"", data)).hexdigest()


def contents(folder):
    """Each file, and each table less its times and what is derived from them."""
    found = {}
    with closing(sqlite3.connect(folder / "stepmark.db")) as store:
        store.row_factory = sqlite3.Row
        assert store.execute("PRAGMA integrity_check").fetchone()[0] == "ok"
        assert not store.execute("PRAGMA foreign_key_check").fetchall()
        for (table,) in store.execute("SELECT name FROM sqlite_master WHERE type = 'table'"):
            rows = [dict(row) for row in store.execute(f"SELECT * FROM {table}")]
            found[f"table {table}"] = sorted(repr(_timeless(row, folder)) for row in rows)
    for path in folder.rglob("*"):
        if path.is_file() and path.name not in ("stepmark.db", ".lock"):
            found[path.relative_to(folder).as_posix()] = _hashed(path.read_bytes())
    return found


def _timeless(row, folder):
    if "path" in row:
        file = folder / row["path"]
        is_true = (
            file.exists() and hashlib.sha256(file.read_bytes()).hexdigest() == row["file_hash"]
        )
        return row["path"], is_true
    if row.get("source", "").startswith("scan"):
        del row["modified"]
    timed = ("token", "signature")
    return {name: row[name] for name in row if not (name.endswith("_at") or name in timed)}


def differences(one, other):
    return sorted(name for name in one | other if one.get(name) != other.get(name))


@contextmanager
def small_disk(folder):
    """Mounts a tmpfs, and gives a function that sets its options. None if that is not allowed."""

    def mount(options):
        words = ["mount", "-t", "tmpfs", "-o", options, "stepmark", folder]
        return subprocess.run(words, capture_output=True).returncode == 0

    def remount(options):
        assert mount(f"remount,{options}")

    if not (shutil.which("mount") and mount("size=100m")):
        yield None
        return
    try:
        yield remount
    finally:
        subprocess.run(["umount", folder], check=True)
