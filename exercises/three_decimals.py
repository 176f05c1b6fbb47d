"""A base for the options and givens of kinds whose numbers are too small for two decimals."""

from pydantic import Field

from exercises.authoring import Conventions


class ThreeDecimals(Conventions):
    """List it first among a model's bases, since the first base decides a field's default."""

    decimals: int = Field(3, ge=2, le=6, description="Decimal places asked for")
