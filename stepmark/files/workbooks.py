"""The cells of an xlsx workbook, as a spreadsheet program shows them."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from exercises.errors import InputError
from stepmark.files.text import MEGABYTE

LARGEST_UNPACKED = 300 * MEGABYTE


def _damaged(place: str) -> InputError:
    return InputError(f"{place}: this is not an xlsx workbook, or it is damaged. Save it as CSV.")


@dataclass
class Worksheet:
    """openpyxl gives either a sheet's formulas or their saved values, so we load it both ways.

    As rows are read, `uncalculated` collects the cells, such as B2, whose formula has no saved
    value.
    """

    place: str
    values: Any
    formulas: Any
    width: int
    uncalculated: list[str] = field(default_factory=list)

    @property
    def title(self) -> str:
        return str(self.values.title)

    def rows(self) -> Iterator[list[str]]:
        self.values.reset_dimensions()
        self.formulas.reset_dimensions()
        try:
            for values, formulas in zip(self.values.rows, self.formulas.rows, strict=True):
                yield list(map(self._shown, values[: self.width], formulas))
        except Exception:
            raise _damaged(self.place) from None

    def _shown(self, cell: Any, formula: Any) -> str:
        value = cell.value
        # A formula whose value is empty text has the type "str".
        if value is None and formula.data_type == "f" and cell.data_type != "str":
            self.uncalculated.append(formula.coordinate)
            return formula.value if isinstance(formula.value, str) else "="
        if type(value) in (int, float) and float(value).is_integer():
            # The number 7 under the format 000 is the id 007.
            zeros = re.fullmatch("0+", cell.number_format or "")
            return str(int(value)).zfill(len(zeros[0]) if zeros else 0)
        return "" if value is None else str(value)


def worksheets(data: bytes, place: str, width: int) -> list[Worksheet]:
    """The visible ones, cut to `width` columns."""
    from openpyxl import load_workbook

    try:
        unpacked = sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(data)).infolist())
        if unpacked <= LARGEST_UNPACKED:
            with warnings.catch_warnings(action="ignore"):
                values, formulas = (
                    load_workbook(io.BytesIO(data), read_only=True, data_only=is_values).worksheets
                    for is_values in (True, False)
                )
    except Exception:  # The library raises whatever its zip and XML readers do.
        raise _damaged(place) from None
    if unpacked > LARGEST_UNPACKED:
        raise InputError(
            f"{place}: the workbook unpacks to over {LARGEST_UNPACKED // MEGABYTE} MB."
        )
    return [
        Worksheet(place, sheet, twin, width)
        for sheet, twin in zip(values, formulas, strict=True)
        if sheet.sheet_state == "visible"
    ]
