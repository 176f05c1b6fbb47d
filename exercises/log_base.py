"""The base of a logarithm, as an option of a kind and as a question prints it."""

import math
from typing import Annotated, Literal

from pydantic import BeforeValidator

# An exam file may give 2 or "2".
LogBase = Annotated[Literal["e", "2", "10"], BeforeValidator(str)]

LOGARITHMS = {
    "e": "natural logarithms",
    "2": "logarithms to base 2",
    "10": "logarithms to base 10",
}
LOG_SIGNS = {"e": r"\ln", "2": r"\log_2", "10": r"\log_{10}"}
BASE_VALUES = {"e": math.e, "2": 2.0, "10": 10.0}
# Some kinds name the logarithm in their option `scores`, as in scores = "log2".
BASE_OF_SCORES = {"log2": "2", "ln": "e"}


def likeliest_wrong_base(base: str) -> str:
    """The name of the mistake made by pressing the wrong one of a calculator's ln and log keys."""
    return "natural-log" if base == "10" else "log-base-10"
