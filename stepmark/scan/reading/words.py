"""Reading a word or a list, by scoring each word that the box may hold against the ink."""

from math import exp
from typing import NamedTuple

from stepmark.scan.reading.boxes import BoxReading, BoxToRead
from stepmark.scan.reading.columns import BEAM, likeliest
from stepmark.scan.reading.doubts import CROSSED_OUT, OUT_OF_PLACE, TWO_LINES, UNCLEAR
from stepmark.scan.reading.frames import Darkness
from stepmark.scan.reading.meanings import letters_for, meaning
from stepmark.scan.reading.number_reader import OTHER, sight_of
from stepmark.scan.reading.numbers import number_texts
from stepmark.scan.reading.recogniser import is_east_asian, recognise
from stepmark.scan.reading.strokes import Strokes

# How much of the picture's height the ink fills, and how much it is widened. Letters need room.
FIRST_LOOK, SECOND_LOOK = (0.8, 1.35), (0.62, 1.1)
# A first look that is this sure needs no second.
SURE = 0.98
CLOSEST_RIVAL = 0.1
# A word fits if its log probability trails the likeliest text's by less than SLACK for each letter.
# The count of letters is kept between SHORT and LONG.
SLACK = 1.5
SHORT, LONG = 2, 10
# Joined letters look a little crossed out, so this threshold is higher than a number's.
CANCELLED = 0.7


class Look(NamedTuple):
    """One pass of the recogniser. `seen` is the likeliest text, whether or not the box may hold it.

    `chances` has the probability of each allowed answer, relative to that of `seen`.
    """

    chances: dict[str, float]
    seen: str


def read_words(strokes: Strokes, box: BoxToRead) -> BoxReading:
    # In a long line the recogniser drops spaces, and whole syllables too.
    parts = strokes.words() if box.holds in ("names", "list") else [strokes.darkness]
    looks = [_look(parts, box, *FIRST_LOOK)]
    if not _is_sure(looks[0].chances):
        looks.append(_look(parts, box, *SECOND_LOOK))
    texts = dict.fromkeys(text for look in looks for text in look.chances)
    chances = {
        text: sum(look.chances.get(text, 0) for look in looks) / len(looks) for text in texts
    }
    best = max(chances, key=chances.__getitem__, default="")
    fits = bool(best) and chances[best] > _least_chance(best, box)
    text = best if fits else looks[0].seen
    if any(sight_of(part).cancelled > CANCELLED for part in parts):
        return BoxReading(text, CROSSED_OUT)
    if strokes.has_two_lines:
        return BoxReading(text, TWO_LINES)
    if not fits:
        return BoxReading(text, OUT_OF_PLACE)
    # "elephant" nearly fits elephant_1, but fits elephant_4 almost as well. So the worse a word
    # fits, the farther it must lead.
    chance = chances.pop(best)
    is_clear = sum(chances.values()) < chance * min(CLOSEST_RIVAL, chance**0.5)
    return BoxReading(text, "" if is_clear else UNCLEAR)


def _is_sure(chances: dict[str, float]) -> bool:
    return max(chances.values(), default=0) > SURE * max(sum(chances.values()), 1)


def _least_chance(text: str, box: BoxToRead) -> float:
    """How well a word must fit to be accepted.

    One badly formed letter still leaves a long word recognisable, but not a tag or a word piece.
    """
    letters = min(map(len, text.split()))
    return exp(-SLACK * min(max(letters, SHORT), SHORT if box.holds == "list" else LONG))


def _look(parts: list[Darkness], box: BoxToRead, fill: float, stretch: float) -> Look:
    texts = {"": 1.0}
    for part in parts:
        # A word that was not seen at all must not vanish from the list.
        endings = {text or "?": p for text, p in _texts(part, box, fill, stretch).items()}
        longer = {f"{a} {b}".strip(): p * q for a, p in texts.items() for b, q in endings.items()}
        texts = likeliest(longer, 4 * BEAM)
    chances: dict[str, float] = {}
    for text, chance in texts.items():
        if meant := meaning(text, box):
            chances.setdefault(meant, chance)
    return Look(chances, next(iter(texts)))


def _texts(part: Darkness, box: BoxToRead, fill: float, stretch: float) -> dict[str, float]:
    """The recogniser's likely texts and the box's own words, each relative to the likeliest."""
    columns = recognise(part, fill, stretch, not any(map(is_east_asian, box.words)))
    if all(map(str.isdigit, box.words)) and (sight := sight_of(part)).other < OTHER:
        chances = number_texts(sight, columns)
    elif box.words:
        letters_of = letters_for(box.words)
        letters = columns.merged(letters_of)
        texts = (*columns.likely_texts(), *box.words)
        chances = {text: letters.chance_of(letters_of(text)) for text in texts}
    else:
        chances = columns.likely_texts()
    # Dog and dog are one reading, and must not crowd out another.
    most, meant = max(chances.values()) or 1, dict[str, float]()
    for text, chance in likeliest(chances, 2 * BEAM).items():
        meant.setdefault(meaning(text, box) or text, chance / most)
    return meant
