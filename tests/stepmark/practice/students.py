"""What a student types, and a real terminal to type it into."""

import os
import re
import sys
from pathlib import Path

import pexpect

import stepmark
from exercises.engine.problem import key_steps
from grader.reading.typed_text import typed_lines
from stepmark.options import as_typed

ESCAPES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")


def lines_for(asked, cells=None, decimals=6):
    step = asked.step
    return typed_lines(step.shape, step.round_cells(cells or asked.cells, decimals))


def right_lines(problem):
    steps = key_steps(problem).values()
    return [line for each in steps for line in lines_for(each, None, problem.givens.decimals)]


def flags(options):
    return " ".join(f"-o {name}={value}" for name, value in as_typed(options).items())


def flowed(text):
    return " ".join(text.split())


def child_settings(**more):
    source = str(Path(stepmark.__file__).parents[1])
    path = os.pathsep.join(filter(None, [source, os.environ.get("PYTHONPATH")]))
    return os.environ | {"PYTHONPATH": path, "TERM": "xterm", "PYTHONUTF8": "1"} | more


class Terminal:
    def __init__(self, words, **settings):
        command = ["-m", "stepmark", "drill", *words.split()]
        env = child_settings(**settings)
        self.child = pexpect.spawn(
            sys.executable, command, env=env, encoding="utf-8", timeout=60, dimensions=(24, 80)
        )
        self.child.delaybeforesend = None
        self.raw = ""
        self.opening = self._wait()

    def _wait(self):
        at_prompt = self.child.expect([r"> \Z", pexpect.EOF]) == 0
        printed = self.child.before + "> " * at_prompt
        self.raw += printed
        return ESCAPES.sub("", printed).replace("\r", "")

    def type(self, *lines):
        """What was printed in reply."""
        replies = ""
        for line in lines:
            self.child.sendline(line)
            # The echo of an arc can look like a prompt.
            self.child.expect_exact("\r\n")
            self.raw += self.child.before + "\r\n"
            replies += self._wait()
        return replies

    def press(self, letter):
        self.child.sendcontrol(letter)
        return self._wait()

    def status(self):
        self.child.close()
        return self.child.exitstatus

    @property
    def lines(self):
        return ESCAPES.sub("", self.raw).replace("\r", "").splitlines()
