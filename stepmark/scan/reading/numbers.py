"""Reading a number, by combining our own network with the general text recogniser."""

import re
from collections import defaultdict
from statistics import fmean

from stepmark.scan.reading.boxes import BoxReading, BoxToRead
from stepmark.scan.reading.columns import Columns, likeliest
from stepmark.scan.reading.doubts import CROSSED_OUT, OUT_OF_PLACE, TWO_LINES, UNCLEAR
from stepmark.scan.reading.meanings import meaning
from stepmark.scan.reading.number_reader import OTHER, Sight, sight_of
from stepmark.scan.reading.recogniser import recognise
from stepmark.scan.reading.strokes import Strokes

# How much of the picture's height the ink fills, and how much it is widened.
LOOK = (0.75, 1.15)
# The characters that the general recogniser mistakes for each digit or sign. It cannot see that an
# exponent is raised, so ^ is ignored.
LOOKALIKES = {
    "0": "oOоОοΟD",
    "1": "lI|丨",
    "2": "Zz",
    "5": "Ss",
    "6": "b",
    "9": "gq",
    ".": ",",
    "x": "X×*",
    "e": "E",
    "": " ^",
}
_PLAIN = str.maketrans({alike: each for each, alikes in LOOKALIKES.items() for alike in alikes})
# Added to each reader's probability, so that one that is sure and wrong cannot veto a text.
OWN_FLOOR, GENERAL_FLOOR = 1e-4, 1e-3
LEAST_LEAD = 0.85
CANCELLED = 0.4


def read_number(strokes: Strokes, box: BoxToRead) -> BoxReading:
    if not (stacked := strokes.stacked()):
        return _on_one_line(strokes, box)
    sign, *halves = stacked
    top, bottom = (_on_one_line(each, box) for each in halves)
    text = f"{sign}{top.text}/{bottom.text}"
    is_fraction = re.fullmatch(r"-?[\d.]+/[\d.]+", text)
    return BoxReading(text, top.doubt or bottom.doubt or ("" if is_fraction else TWO_LINES))


def _on_one_line(strokes: Strokes, box: BoxToRead) -> BoxReading:
    sight, general = sight_of(strokes.darkness), recognise(strokes.darkness, *LOOK, False)
    seen = next(iter(general.likely_texts()))
    chances: dict[str | None, float] = defaultdict(float)
    for text, chance in number_texts(sight, general).items():
        chances[meaning(text, box)] += chance
    best = max(chances, key=chances.__getitem__)
    if sight.cancelled > CANCELLED:
        return BoxReading(best or seen, CROSSED_OUT)
    if strokes.has_two_lines:
        return BoxReading(best or seen, TWO_LINES)
    if meaning(seen, box) == "-inf":
        return BoxReading("-inf")
    if not best or (sight.other > OTHER and meaning(seen.translate(_PLAIN), box) != best):
        return BoxReading(best or seen, OUT_OF_PLACE)
    return BoxReading(best, UNCLEAR if chances[best] < LEAST_LEAD else "")


def number_texts(sight: Sight, general: Columns) -> dict[str, float]:
    """The texts that either reader finds likely, scored by both. The probabilities add up to 1."""
    plain = general.merged(lambda character: character.translate(_PLAIN))
    texts = {text for each in (*sight.looks, plain) for text in likeliest(each.likely_texts(), 6)}
    weights = {
        text: (fmean(each.chance_of(text) for each in sight.looks) + OWN_FLOOR)
        * (plain.chance_of(text.translate(_PLAIN)) + GENERAL_FLOOR)
        for text in sorted(texts)
    }
    return {text: weight / sum(weights.values()) for text, weight in weights.items()}
