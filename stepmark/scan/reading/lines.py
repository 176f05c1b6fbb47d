"""Reading one line of handwriting, and weighing the reading against the ink."""

import re
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from stepmark.scan.reading.boxes import BoxReading, BoxToRead
from stepmark.scan.reading.meanings import meaning, near_meaning
from stepmark.scan.reading.recogniser import BEAM, is_east_asian, likeliest, recognise
from stepmark.scan.reading.strokes import Strokes

# How much of the picture's height the ink fills, and how much it is widened. Letters need room.
AT_A_NUMBER, AT_A_WORD, SECOND_LOOK = (0.75, 1.0), (0.8, 1.35), (0.58, 1.3)
# Chances. A first look that is sure needs no second.
SURE = 0.98
LEAST_FOR_A_NUMBER, LEAST_FOR_A_WORD = 0.08, 0.02
WAVERS = 0.2
LEAST_LEAD = 0.65
MOST_LOOPS = {"0": 1, "2": 1, "4": 1, "6": 1, "8": 2, "9": 1}

OUT_OF_PLACE = "It does not read as anything that this box may hold."
UNCLEAR = "It can be read in two ways."


class Look(NamedTuple):
    """`chances` are of what the box may hold. `seen` is the likeliest text, allowed or not."""

    chances: dict[str, float]
    seen: str

    @property
    def best(self) -> str:
        return max(self.chances, key=self.chances.__getitem__, default="")

    @property
    def chance(self) -> float:
        return self.chances.get(self.best, 0)

    def loosely(self, box: BoxToRead) -> "Look":
        return Look({text: 1} if (text := near_meaning(self.seen, box)) else {}, self.seen)

    def keeping(self, is_kept: Callable[[str], bool]) -> "Look":
        return Look({text: p for text, p in self.chances.items() if is_kept(text)}, self.seen)


def read_line(strokes: Strokes, box: BoxToRead) -> BoxReading:
    is_number = box.holds == "number"
    looks = [_look(strokes, box, *(AT_A_NUMBER if is_number else AT_A_WORD))]
    if looks[0].chance < SURE:
        looks.append(_look(strokes, box, *SECOND_LOOK))
    least = LEAST_FOR_A_NUMBER if is_number else LEAST_FOR_A_WORD
    if _mean(looks).chance < least:
        looks = [look.loosely(box) for look in looks]
    both = _mean(looks)
    if not both.chances:
        return BoxReading(both.seen, OUT_OF_PLACE)
    if is_number:
        objection, guess = _against_ink(both.best, strokes), both.best
        looks = [look.keeping(lambda text: not _against_ink(text, strokes)) for look in looks]
        both = _mean(looks)
        # Where the recogniser wavers, the ink may settle it. Otherwise they disagree.
        if objection and both.chance < WAVERS:
            return BoxReading(guess, objection)
    differ = any(look.best != both.best and look.chance > least for look in looks)
    is_close = both.chance < LEAST_LEAD * sum(both.chances.values())
    return BoxReading(both.best, UNCLEAR if differ or is_close else "")


def _mean(looks: list[Look]) -> Look:
    texts = dict.fromkeys(text for look in looks for text in look.chances)
    means = {text: sum(look.chances.get(text, 0) for look in looks) / len(looks) for text in texts}
    return Look(means, looks[0].seen)


def _look(strokes: Strokes, box: BoxToRead, fill: float, stretch: float) -> Look:
    if box.holds in ("names", "list"):
        # In a long line the recogniser drops spaces, and whole syllables too.
        parts = strokes.words()
    else:
        parts = [strokes.with_clear_point() if box.holds == "number" else strokes.darkness]
    texts = {"": 1.0}
    in_letters = box.holds != "number" and not any(map(is_east_asian, box.words))
    for part in parts:
        seen = recognise(part, fill, stretch, in_letters)
        # A word that was not seen at all must not vanish from the list.
        endings = {text or "?": p for text, p in seen.items()}
        longer = {f"{a} {b}".strip(): p * q for a, p in texts.items() for b, q in endings.items()}
        texts = likeliest(longer, 4 * BEAM)
    chances: dict[str, float] = defaultdict(float)
    for text, chance in texts.items():
        if meant := meaning(text, box):
            chances[meant] += chance
    return Look(chances, next(iter(texts)))


def _against_ink(number: str, strokes: Strokes) -> str:
    """The recogniser is apt to drop a small mark, or one of two like digits, and be sure."""
    if number.startswith("-") != strokes.has_minus:
        return "It may or may not have a minus sign."
    if not re.fullmatch(r"-?[\d.,/]+", number):
        return ""
    if strokes.points and not re.search("[.,]", number):
        return "It may have a decimal point."
    if number == "6" and any(loop.height > 0.55 * strokes.height for loop in strokes.loops):
        return UNCLEAR
    characters = re.sub("[-.,]", "", number)
    if not len(characters) / 2 <= strokes.character_count <= len(characters):
        return "The ink has more or fewer marks than were read."
    loops = sum(MOST_LOOPS.get(each, 0) for each in characters)
    # Digits that touch may close in one more.
    if len(strokes.loops) > loops + (strokes.character_count < len(characters)):
        return "It may be crossed out, or written over."
    return ""
