"""A model's sizes, and the conventions that several tasks share."""

from random import Random
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from exercises.authoring import Conventions, Difficulty, Mistake, Step, Table
from exercises.engine.maths import Expression, symbol

ONE_BLOCK = Mistake(
    "one-block",
    "You counted one block. Multiply by the number of blocks.",
    main=True,
    title="Counts one block",
)
OTHER_UNIT = Mistake(
    "other-unit", "You mixed up powers of 1,000 and of 1,024. Use the unit as it is defined."
)

Count = Annotated[int, Field(ge=1, le=10**7, strict=True)]
Attention = Literal["multi-head", "grouped", "multi-query"]

# The bytes in each unit, as a base and a power.
UNITS = {"MB": (10, 6), "MiB": (2, 20), "GB": (10, 9), "GiB": (2, 30)}
# The symbol and the meaning of each size that a sheet may list.
SIZES = {
    "d": ("d", "model width"),
    "d_ff": ("f", "feed-forward width"),
    "layers": ("L", "blocks"),
    "heads": ("h", "query heads"),
    "kv_heads": ("g", "key-value heads"),
    "vocabulary": ("V", "vocabulary"),
    "positions": ("P", "positions"),
    "tokens": ("n", "tokens"),
    "batch": ("B", "sequences"),
    "rank": ("r", "rank"),
    "classes": ("C", "classes"),
}


class Storage(Conventions):
    bytes_per_value: Annotated[float, Field(ge=0.125, le=16)] = Field(
        2, description="How many bytes each stored number takes, such as 2 for 16-bit floats"
    )
    unit: Literal["MB", "MiB", "GB", "GiB"] = Field("MiB", description="The unit of memory")

    @property
    def unit_rule(self) -> str:
        base, power = UNITS[self.unit]
        size = f"{self.bytes_per_value:g} byte{'s' * (self.bytes_per_value != 1)}"
        return f"Each number takes {size}, and 1 {self.unit} is ${base}^{{{power}}}$ bytes."

    def in_units(self, size: Expression) -> tuple[Expression, dict[Mistake, Any]]:
        """A size in bytes as a number of the unit, and the mistake of mixing up MB and MiB."""
        base, power = UNITS[self.unit]
        twin = UNITS[self.unit.replace("i", "") if base == 2 else f"{self.unit[0]}iB"]
        divisor = symbol("", base) ** power
        return size / divisor, {OTHER_UNIT: size.value / twin[0] ** twin[1]}


class FeedForward(Conventions):
    gated: bool = Field(
        False, description="The feed-forward layer has three matrices, as in SwiGLU, and not two"
    )

    @property
    def matrices(self) -> int:
        return 3 if self.gated else 2

    @property
    def matrices_rule(self) -> str:
        up = "a gate and an up matrix, each" if self.gated else "an up matrix,"
        return rf"The feed-forward layer has {up} $d \times f$, and a down matrix, $f \times d$."


class Headed(Conventions):
    """With no `kv_heads`, each query head has keys and values of its own."""

    d: Count
    layers: Count
    heads: Count
    kv_heads: Count | None = None

    @model_validator(mode="after")
    def _heads_divide(self) -> Self:
        if self.d % self.heads:
            raise ValueError(f"{self.heads} heads cannot share a width of {self.d} equally.")
        if self.heads % (self.kv_heads or 1):
            raise ValueError(
                f"{self.heads} query heads cannot share {self.kv_heads} key-value heads equally."
            )
        return self


def sizes_table(given: Conventions) -> Table:
    listed = [(*SIZES[name], size) for name in SIZES if (size := getattr(given, name, None))]
    return Table(["size", "value"], [[f"{words}, {sign}", f"{n:,}"] for sign, words, n in listed])


def symbols(given: Conventions, *names: str) -> list[Expression]:
    return [symbol(SIZES[name][0], getattr(given, name)) for name in names]


def count_step(name: str, prompt: str, sign: str, hint: str, **more: Any) -> Step:
    return Step(name, prompt, symbol=sign, hints=(hint,), **more)


def drawn_sizes(
    random: Random, difficulty: Difficulty, attention: Attention = "multi-head"
) -> dict[str, Any]:
    """Easy sizes are round, and hard ones are those of large models. No two sizes are equal."""
    heads = random.choice([8, 12, 16, 20] if difficulty != "hard" else [24, 32, 40, 48])
    head_size = random.choice([10, 25, 30, 50] if difficulty == "easy" else [64, 80, 96, 128])
    groups = [g for g in range(3, heads) if heads % g == 0]
    d = heads * head_size
    blocks = {"easy": range(3, 12), "medium": range(10, 31), "hard": range(26, 49)}[difficulty]
    return {
        "d": d,
        "d_ff": d * random.choice([5, 6, 7, 8]) // 2,
        "layers": random.choice([n for n in blocks if n != heads and n not in groups]),
        "heads": heads,
        "kv_heads": {"grouped": random.choice(groups), "multi-query": 1}.get(attention),
        "vocabulary": random.randint(5, 20) * 1000
        if difficulty == "easy"
        else random.randint(300, 520) * 100 + (difficulty == "hard") * random.randint(1, 99),
    }


def sizes_for(model: type[Conventions], sizes: dict[str, Any]) -> dict[str, Any]:
    return {name: size for name, size in sizes.items() if name in model.model_fields}
