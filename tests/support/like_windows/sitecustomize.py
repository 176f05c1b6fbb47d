"""Takes from Python on Linux what it lacks on Windows: fork, readline and UTF-8 by default.

`make test-spawn` puts this folder on PYTHONPATH, so every process that the tests start runs this.
"""

import os
import sys
import threading
import warnings

del os.fork, os.sched_getaffinity
sys.modules["readline"] = None

# stepmark forks only a process that has one thread. With this one, it spawns, as it does elsewhere.
threading.Thread(target=threading.Event().wait, daemon=True).start()

# With PYTHONWARNDEFAULTENCODING set, our code may not open a text file without naming an encoding.
warnings.filterwarnings("ignore", category=EncodingWarning)
warnings.filterwarnings(
    "error", category=EncodingWarning, module=r"(stepmark|templates|grader|exercises)\."
)
