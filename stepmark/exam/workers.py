"""Spreading work over the machine's cores, and reporting its progress."""

import gc
import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from multiprocessing import get_context, parent_process
from pathlib import Path
from typing import Any, Self, TypeVar

from exercises.errors import InputError
from stepmark.own_kinds import own_fault

Task = TypeVar("Task")
Result = TypeVar("Result")

# Takes the results as they come, how many there will be, and what to call the work.
Progress = Callable[[Iterable[Any], int, str], Iterable[Any]]

# Starting a process takes about as long as this many tasks.
WORTH_SHARING = 16
MOST_WORKERS = 4


def silently(results: Iterable[Any], total: int, title: str) -> Iterable[Any]:
    return results


def _collect_seldom() -> None:
    """The work makes many short-lived objects and few cycles."""
    gc.set_threshold(50_000)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Each worker has one core, on which Typst's own threads would only get in each other's way.
    os.environ["RAYON_NUM_THREADS"] = "1"
    _collect_seldom()

    def stop_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=stop_with_parent, daemon=True).start()


def _placing_faults(work: Callable[[Task], Result], task: Task) -> Result:
    """An error loses its frames on the way back from a worker, so it is placed here."""
    try:
        return work(task)
    except Exception as error:
        if not isinstance(error, InputError) and (fault := own_fault(error)):
            raise InputError(fault) from None
        raise


def _has_one_thread() -> bool:
    """Forking saves each worker a second of imports, but is unsafe once Typst has run threads."""
    return len(list(Path("/proc/self/task").glob("*"))) == 1


def _cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1


@dataclass
class Workers:
    """Works in this process, until it is told to expect enough work to share."""

    progress: Progress = silently
    _pool: ProcessPoolExecutor | None = None

    def expect(self, tasks: int) -> None:
        if tasks >= WORTH_SHARING and not self._pool:
            context = get_context("fork" if _has_one_thread() else "spawn")
            self._pool = ProcessPoolExecutor(min(MOST_WORKERS, _cores()), context, _start_worker)
            gc.freeze()
            _collect_seldom()
            # The first task starts the processes, which must not inherit an open store or lock.
            self._pool.submit(int)

    def map(
        self, work: Callable[[Task], Result], tasks: Sequence[Task], title: str
    ) -> Iterator[Result]:
        try:
            if self._pool:
                size = min(20, 1 + len(tasks) // 50)
                results = self._pool.map(partial(_placing_faults, work), tasks, chunksize=size)
            else:
                results = map(work, tasks)
            yield from self.progress(results, len(tasks), title)
        except BrokenExecutor:
            raise InputError(
                "A worker process was stopped, most likely for lack of memory. Nothing is lost: "
                "close other programs, and run the same command again."
            ) from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
        self._pool = None
