"""Running a command, for its time and the memory of all its processes. Needs Linux."""

import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import NamedTuple

STEPMARK = (sys.executable, "-m", "stepmark")


class Line(NamedTuple):
    """One line of the table. A figure with no `target` is only for information."""

    work: str
    figure: str
    target: str = ""
    is_met: bool = True


class Run(NamedTuple):
    """`start` is on the clock that stamps files."""

    start: float
    seconds: float
    megabytes: float

    def until(self, written: Path) -> float:
        return written.stat().st_mtime - self.start


def resident_megabytes(pid: int) -> float:
    """Of a process and all its descendants. Pages that they share are counted once."""
    try:
        usage = re.search(r"Pss: +(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text())
        lists = [task.read_text() for task in Path(f"/proc/{pid}/task").glob("*/children")]
    except OSError:
        return 0
    own = int(usage[1]) * 1024 / 1e6 if usage else 0
    return own + sum(resident_megabytes(int(c)) for c in " ".join(lists).split())


def timed(folder: Path, *words: object) -> Run:
    start, peak = time.time(), 0.0
    process = subprocess.Popen(list(map(str, words)), cwd=folder, stdout=subprocess.DEVNULL)
    with ThreadPoolExecutor(1) as waiter:
        finished = waiter.submit(process.wait)
        while not wait([finished], timeout=0.5).done:
            peak = max(peak, resident_megabytes(process.pid))
    if process.returncode:
        sys.exit(f"This failed: {' '.join(map(str, words))}")
    return Run(start, time.time() - start, peak)
