"""Turning recognised text into something that a box may hold, such as "0,5" into "0.5"."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

from exercises.engine.arcs import folded
from stepmark.scan.reading.boxes import BoxToRead

_DECIMAL = r"(?:\d+(?:\.\d+)?|\.\d+)"
_NUMBER = re.compile(rf"[-+]?{_DECIMAL}(?:e[-+]?\d{{1,2}})?%?")
# A slash outside this pattern is taken for a slanted 1. So 0.03/2 is read as 0.0312.
_FRACTION = re.compile(r"[-+]?(?:[1-9]\d*|\d*\.\d)/[1-9]\d*")
_TEN_ALONE = re.compile(r"(?<![\d.x])10\^")
_TIMES_TEN = re.compile(r"(?<=\d)[x.]10\^")
_INFINITY = re.compile(r"-(?:[i1l]nf(?:inity)?|∞)", re.IGNORECASE)
# Characters that look alike in handwriting.
_ALIKE = str.maketrans("0о1i|/", "oollll")
_NEARLY_ALIKE = str.maketrans("25ß", "zsb")
_SEPARATORS = ",;>→+"
_IDLE = "-.[]'\""


def meaning(text: str, box: BoxToRead) -> str | None:
    """The answer that the text stands for, or None if the box cannot hold it."""
    if box.holds == "number":
        return _number(text.replace(" ", ""))
    if not box.words:
        return re.sub(r"(?<=\w)[.,;](?= |$)", "", text) or None
    if box.holds in ("names", "list"):
        return _several(text, box.words)
    return _one(text, box.words)


def _number(text: str) -> str | None:
    if _INFINITY.fullmatch(text):
        return "-inf"
    number = _TIMES_TEN.sub("e", _TEN_ALONE.sub("1e", text.replace(",", ".")))
    is_fraction = _FRACTION.fullmatch(number)
    number = number if is_fraction else number.replace("/", "1")
    # 05 is far more often 0.5 with a faint point than it is five.
    if not (is_fraction or _NUMBER.fullmatch(number)) or re.match(r"[-+]?0\d", number):
        return None
    # Keep the comma in 1,250. The marker decides whether it is a decimal comma.
    return text if re.fullmatch(r"[-+]?[1-9]\d*,\d{3}", text) else number


@lru_cache(maxsize=64)
def letters_for(words: tuple[str, ...]) -> Callable[[str], str]:
    """A function that simplifies text before it is compared with these words.

    It drops case and merges lookalikes. It drops accents too, unless they tell two of the words
    apart.
    """
    are_distinct = len(set(map(_bare_letters, words))) == len(set(map(_letters, words)))
    return _bare_letters if are_distinct else _letters


def _letters(text: str) -> str:
    return re.sub("[ _-]", "", text.lower().translate(_ALIKE))


def _bare_letters(text: str) -> str:
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", _letters(text)))
    return unicodedata.normalize("NFC", bare).translate(_NEARLY_ALIKE)


def _outline(word: str) -> str:
    """A word without the details that handwriting blurs. "C1", "cl" and "C-1." all give "cl"."""
    plain = folded(word).replace(" ", "")
    return (plain.strip(_IDLE).replace("-", "") or plain).translate(_ALIKE)


@lru_cache(maxsize=64)
def _by_outline(words: tuple[str, ...]) -> dict[str, str | None]:
    """Each word by its outline. An outline that two words share gives None, so a person decides."""
    found: dict[str, str | None] = {}
    for word in dict.fromkeys(words):
        found[_outline(word)] = None if _outline(word) in found else word
    return found


def _one(text: str, words: tuple[str, ...]) -> str | None:
    return _by_outline(words).get(_outline(text))


def _several(text: str, words: tuple[str, ...]) -> str | None:
    text = re.sub(r"^[({](.*)[)}]$", r"\1", text)
    separators = "".join(each for each in _SEPARATORS if each not in words)
    spaced = re.sub(r"#[# ]*", " ##", re.sub(f"[ {re.escape(separators)}]", " ", text))
    if all(word.isdigit() for word in words):
        found = [chunk if chunk in words else None for chunk in re.findall("[^ .]+", spaced)]
    else:
        found = [_parted(chunk, words) for chunk in spaced.split()]
    return " ".join(filter(None, found)) if found and all(found) else None


def _parted(chunk: str, words: tuple[str, ...]) -> str | None:
    """Split "thedog" into "the dog", if there is just one way to.

    The recogniser often misses a space.
    """
    if word := _one(chunk, words):
        return word
    outline, known = _outline(chunk), _by_outline(words)
    ways: list[list[list[str]]] = [[[]]]
    for end in range(1, len(outline) + 1):
        last_words = [(start, known.get(outline[start:end])) for start in range(end - 1)]
        ways.append([[*way, last] for start, last in last_words if last for way in ways[start]][:2])
    return " ".join(ways[-1][0]) if len(ways[-1]) == 1 else None
