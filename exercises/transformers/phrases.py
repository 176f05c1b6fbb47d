"""The words that label the rows of a drawn problem."""

from random import Random

from exercises.parsing import lexicon
from exercises.parsing.grammar import draw_sentence

# Each means something else when its words change places.
COMPOUNDS = ["race horse", "house boat", "milk chocolate", "flower garden", "card game"]
MUTUAL_VERBS = ["followed", "helped", "called", "thanked", "visited", "taught", "watched"]


def ordinal(number: int) -> str:
    """As in 1st, 12th and 22nd."""
    endings = {} if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{endings.get(number % 10, 'th')}"


def draw_tokens(random: Random, count: int) -> tuple[str, ...] | None:
    """A sentence of so many words. A single row needs no word."""
    if count == 2:
        return random.choice(lexicon.NAMES), random.choice(lexicon.INTRANSITIVE).past
    return draw_sentence(random, count).words if count > 2 else None


def draw_reversible(random: Random, count: int) -> tuple[str, ...]:
    """Two or three words that also make sense backwards."""
    if count == 2:
        return tuple(random.sample(random.choice(COMPOUNDS).split(), 2))
    one, other = random.sample(lexicon.NAMES, 2)
    return one, random.choice(MUTUAL_VERBS), other


def draw_opening(random: Random, count: int, choices: int) -> tuple[list[str], list[str]]:
    """The first three or four words of a sentence, and nouns that could each come next."""
    verb = random.choice(lexicon.TRANSITIVE)
    action = [verb.past] if count == 3 else [random.choice(lexicon.AUXILIARIES), verb.base]
    opening = [random.choice(lexicon.NAMES), *action, random.choice(["the", "this", "that"])]
    return opening, sorted(random.sample((verb.objects or lexicon.PEOPLE).nouns, choices))
