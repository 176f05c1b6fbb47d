"""Every table, whichever module declares it."""

from importlib import import_module
from pkgutil import iter_modules

import sqlalchemy as sa

from stepmark import store
from stepmark.store import schema


def every_table() -> list[sa.Table]:
    """Each comes after those that it refers to."""
    for module in iter_modules(store.__path__, f"{store.__name__}."):
        import_module(module.name)
    return schema.metadata.sorted_tables
