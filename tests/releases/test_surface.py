from pathlib import Path

from tests.releases.surface import surface

PINNED = set(Path(__file__).with_name("surface.txt").read_text().splitlines())


def test_nothing_that_was_released_is_gone():
    assert sorted(PINNED - set(surface())) == []
