import csv
import re
import signal
import socket
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

import httpx2
import pytest

from stepmark.store.connection import open_store

ANSWERS = {"answers": {"q2": {"losses": "0,22 0,36 0,11", "total": 0.69}}}


@contextmanager
def running(*words):
    """The real command. Gives its process, and all that it says before it listens."""
    command = [sys.executable, "-m", "stepmark", "serve", *words, "--port", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, **pipes) as process:
        try:
            said = ""
            while "Listening" not in said and (line := process.stdout.readline()):
                said += line
            yield process, said
        finally:
            process.kill()


def links(desk):
    return {
        row["id"]: row["link"] for row in csv.DictReader(desk.read("exam/links.csv").splitlines())
    }


def post(address, body):
    return httpx2.post(address, json=body, trust_env=False, timeout=60)


def test_a_submission_with_a_receipt_outlives_a_kill(built):
    with running("exam") as (_, said):
        assert "http://127.0.0.1:" in said
        assert post(f"{links(built)['007']}/submit", ANSWERS).json()["receipt"]
    built.grade()
    assert built.totals() == {"007": "2", "s02": ""}


def test_links_last_and_no_token_is_logged_and_ctrl_c_leaves_one_file(built):
    tokens, secrets = [], []
    for more in ([], ["--new-secret"]):
        with running("exam", *more) as (process, said):
            tokens.append([link.split("/")[-1] for link in links(built).values()])
            secrets.append(re.search(r"/sign-in/(\w+)", said)[1])
            assert post(f"{links(built)['007']}/submit", []).status_code == 400
            process.send_signal(signal.SIGINT)
            assert tokens[-1][0] not in said + process.stdout.read()
            assert process.wait() == 0
    assert tokens[0] == tokens[1]
    assert secrets[0] != secrets[1]
    assert [path.name for path in Path("exam").glob("stepmark.db*")] == ["stepmark.db"]


def test_a_port_in_use_is_named(built):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port}" in built.run("serve", "exam", "--port", port, status=2)


@pytest.mark.parametrize("url", ["exam.example.edu", "https://example.edu/exam?x=1"])
def test_an_address_that_links_cannot_start_with_is_refused(built, url):
    assert "a scheme, a host" in built.run("serve", "exam", "--url", url, status=2)


def test_commands_beside_a_running_server_lose_nothing(built):
    late = built.write("s02.json", built.perfect("s02"))
    with running("exam"), ThreadPoolExecutor(1) as student:
        address = f"{links(built)['007']}/submit"
        bodies = [{"answers": {"q2": {"total": total}}} for total in range(15)]
        replies = student.map(partial(post, address), [*bodies, ANSWERS])
        built.grade(late)
        built.build("--no-keys")
        assert len({reply.json()["receipt"] for reply in replies}) == 16
    assert "has 16 submissions" in built.grade()
    assert built.totals() == {"007": "2", "s02": "8"}


@pytest.mark.slow
@pytest.mark.parametrize("is_open_elsewhere", [False, True])
def test_after_sigterm_the_database_file_alone_has_every_submission(built, is_open_elsewhere):
    with running("exam") as (process, _), closing(sqlite3.connect("exam/stepmark.db")) as other:
        if is_open_elsewhere:
            other.execute("SELECT * FROM students").fetchall()
        assert post(f"{links(built)['007']}/submit", ANSWERS).json()["receipt"]
        process.terminate()
        status = process.wait()
        built.write("copy/stepmark.db", Path("exam/stepmark.db").read_bytes())
    with open_store(Path("copy/stepmark.db")) as copy:
        assert (list(copy.attempts()), status) == (["007"], 0)


def test_a_new_secret_for_no_exam_is_refused(desk):
    with running("--new-secret") as (process, said):
        assert "No link was replaced" in said
        assert process.wait() == 2
