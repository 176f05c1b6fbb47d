from concurrent.futures import ThreadPoolExecutor

import pytest

from stepmark.store.connection import open_store
from stepmark.store.kept_marks import Kept, keep, kept


@pytest.fixture(params=["sqlite", "postgresql"])
def place(request, tmp_path):
    return tmp_path / "a.db" if request.param == "sqlite" else request.getfixturevalue("database")


def test_two_servers_can_keep_the_same_students_at_once(place):
    def work(store, students):
        for turn in range(10):
            keep(store, [Kept("summary", each, f"{each}{turn}", b"\0") for each in students])

    with open_store(place) as one, open_store(place) as two, ThreadPoolExecutor() as pool:
        list(pool.map(work, [one, two, one, two], ["ab", "ab", "a", "a"]))
        assert kept(one, "summary", ["a", "b"]) == {"a9": b"\0", "b9": b"\0"}
        assert kept(two, "summary", ["b"]) == {"b9": b"\0"}
        assert kept(two, "script", ["b"]) == {}
        assert len(kept(two, "summary", [str(at) for at in range(70_000)] + ["a", "b"])) == 2
