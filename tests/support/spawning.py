"""The plugin of `make test-spawn`. It sends even a class of two to worker processes.

The run fails unless spawned workers did some of the work, so it cannot pass by starting none.
"""

from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from multiprocessing.context import SpawnProcess

import pytest

from stepmark.exam import workers

_seen = Counter()


@pytest.fixture(autouse=True)
def _share_all_work(monkeypatch):
    share = ProcessPoolExecutor.map

    def counting(pool, *arguments, **settings):
        for result in share(pool, *arguments, **settings):
            assert {type(process) for process in pool._processes.values()} == {SpawnProcess}
            _seen["results"] += 1
            yield result

    monkeypatch.setattr(workers, "WORTH_SHARING", 0)
    monkeypatch.setattr(ProcessPoolExecutor, "map", counting)


def pytest_sessionstart():
    with pytest.raises(ImportError):
        import readline  # noqa: F401


def pytest_sessionfinish(session):
    if not _seen["results"]:
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


def pytest_terminal_summary(terminalreporter):
    terminalreporter.write_line(f"Results that came from spawned workers: {_seen['results']}")
