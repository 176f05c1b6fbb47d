"""Hiding a student's name, id and email in what they typed, since students sign their answers."""

import re
import unicodedata
from functools import lru_cache

from stepmark.store.records import Student

HIDDEN = "[hidden]"
# A shorter id or name is too likely to be part of the answer.
SHORTEST_TELLTALE = 3

# Thai, Korean, Japanese and Chinese, where no space need stand between a name and the next word.
_UNSPACED = "\u0e00-\u0e7f\u1100-\u11ff\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff"
# Neither inside a word, nor inside a number such as 0.007.
_START = rf"(?:(?=[{_UNSPACED}])|(?<![^\W_{_UNSPACED}])(?<!\d[.,]))"
_END = rf"(?:(?<=[{_UNSPACED}])|(?![^\W_{_UNSPACED}])(?!(?<=\d)[.,]\d))"
_SEPARATORS = r"\s,._·・\-\u2010-\u2014"
_BETWEEN_NAMES = rf"[{_SEPARATORS}]{{0,4}}(?:[a-z]\.?\s)?"
_APOSTROPHES = "'’‘ʼʻ`´"


def unnamed(text: str, student: Student) -> str:
    """Hides them in any capitals or accents, and with the parts of the name in any order."""
    exact = [_plain(each).strip() for each in (student.email, student.id)]
    patterns = [re.escape(each) for each in exact if len(each) >= SHORTEST_TELLTALE]
    patterns += _name_patterns(_plain(student.name))
    if not patterns:
        return text
    # For each letter of the plain text, its place in the real one.
    places = [at for at, letter in enumerate(text) for _ in _plain_letter(letter)] + [len(text)]
    found = re.finditer(f"{_START}(?:{'|'.join(patterns)}){_END}", _plain(text))
    for match in reversed(list(found)):
        text = text[: places[match.start()]] + HIDDEN + text[places[match.end()] :]
    return text


def _name_patterns(name: str) -> list[str]:
    """Two or more of the names together. One alone, such as Max, may be a word of the answer."""
    parts = sorted(re.findall(rf"[^{_SEPARATORS}()\"]+", name), key=len, reverse=True)
    if len("".join(parts)) < (2 if re.search(f"[{_UNSPACED}]", name) else SHORTEST_TELLTALE):
        return []
    any_part = f"(?:{'|'.join(map(_spellings, parts))})"
    further = f"{{{min(1, len(parts) - 1)},{len(parts) - 1}}}"
    return [f"{any_part}(?:{_BETWEEN_NAMES}{any_part}){further}"]


def _spellings(part: str) -> str:
    """O'Brien is also typed as OBrien, and 李明 as 李 明."""
    spaced = re.sub(f"(?<=[{_UNSPACED}])(?=[{_UNSPACED}])", " ?", re.escape(part))
    return spaced.replace("'", "[' ]?")


def _plain(text: str) -> str:
    return "".join(map(_plain_letter, text))


@lru_cache(maxsize=4096)
def _plain_letter(letter: str) -> str:
    if letter in _APOSTROPHES:
        return "'"
    # Unicode does not take ø, ł or ı apart, but their names give the bare letter.
    name = unicodedata.name(letter, "")
    if bare := re.fullmatch(r"LATIN \w+ LETTER (?:DOTLESS )?(\w)(?: WITH .*)?", name):
        return bare[1].lower()
    parts = unicodedata.normalize("NFKD", letter).casefold()
    return "".join(part for part in parts if unicodedata.category(part) not in ("Mn", "Cf"))
