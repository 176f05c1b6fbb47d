"""Headlines with named entities, and a tagger's errors on them."""

from random import Random

NAMES = {
    "PER": "Anna Berg, Omar Haddad, Mei Chen, Kofi Mensah, Lena Novak, Ravi Nair, Pablo Ruiz, "
    "Sara Lind, Nina, Hugo, Aiko, Ivan",
    "ORG": "Acme Foods, Polar Air, Delta Press, Union Bank, Maple Radio, Orbit Labs, Harbour Rail, "
    "Unesco, Interpol, Unicef",
    "LOC": "New York, Cape Town, Hong Kong, Buenos Aires, Sri Lanka, Costa Rica, Oslo, Lima, "
    "Cairo, Kyoto",
}
# Each has at most eight tokens, with its full stop.
HEADLINES = {
    1: ["PER resigns today", "ORG cuts prices", "Storms hit LOC"],
    2: ["PER visits LOC", "ORG hires PER", "PER leaves ORG", "ORG opens in LOC", "PER thanks PER"],
}
# The system always makes the first three errors, since each reveals one mistake in scoring.
ERRORS = ["retyped", "cut", "stray", "missed", "split", "retyped", "cut"]
NEED_TWO_WORDS = ("cut", "split")


def draw_news(random: Random, entities: int) -> tuple[list[str], list[str], list[str]] | None:
    """The words, the gold tags and the system's."""
    errors = ERRORS[:3] + random.choices(ERRORS, k=random.randint(1, entities - 4))
    # Otherwise ignoring types and crediting overlaps would give the same count.
    if errors.count("retyped") == errors.count("cut") + 2 * errors.count("split"):
        return None
    unused = {type: random.sample(names.split(", "), 10) for type, names in NAMES.items()}
    sizes = [2] * (entities // 2) + [1] * (entities % 2)
    slots = [slot for size in sizes for slot in [*random.choice(HEADLINES[size]).split(), "."]]
    fates = random.sample(errors + ["right"] * (entities - len(errors)), entities)
    if any(slots.count(type) > len(names) for type, names in unused.items()):
        return None
    words, gold, system = list[str](), list[str](), list[str]()
    for slot in slots:
        if slot not in NAMES:
            words, gold, system = [*words, slot], [*gold, "O"], [*system, "O"]
            continue
        fate = fates.pop()
        fitting = [name for name in unused[slot] if " " in name or fate not in NEED_TWO_WORDS]
        if not fitting:
            return None
        unused[slot].remove(fitting[0])
        name = fitting[0].split()
        words += name
        gold += _tags(slot, len(name))
        system += _tagged(random, fate, slot, len(name))
    return words, gold, system


def _tags(type: str, length: int) -> list[str]:
    return [f"B-{type}", *[f"I-{type}"] * (length - 1)]


def _tagged(random: Random, fate: str, type: str, length: int) -> list[str]:
    return {
        "right": _tags(type, length),
        "retyped": _tags(random.choice([each for each in NAMES if each != type]), length),
        "cut": random.sample([f"B-{type}", "O"], 2),
        "stray": [f"I-{type}"] * length,
        "missed": ["O"] * length,
        "split": [f"B-{type}"] * length,
    }[fate]
