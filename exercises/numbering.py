"""Labels for rows or columns that have no names."""

from functools import lru_cache


@lru_cache
def numbered(count: int) -> tuple[str, ...]:
    """The labels "1", "2" and so on, up to `count`."""
    return tuple(str(number) for number in range(1, count + 1))
