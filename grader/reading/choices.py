"""Ticks among a few options."""

import re
from collections.abc import Iterable
from functools import lru_cache

from exercises.engine.shapes import Choice
from exercises.errors import quoted
from grader.reading.outcome import Reading, UnreadableError
from grader.reading.typography import plain_text

_EDGES = " ,;:'\"“”()[]{}*"
_LEAD_IN = re.compile(r"^(?:(?:the |my )?(?:answers?|options?|choices?)(?: is| are)?|it)\b[ :=]*")
_JOINING = {"and", "option"}


@lru_cache(maxsize=256)
def _bare(text: str) -> str:
    """A full stop at the start is kept, since .5 is not 5."""
    unquoted = re.sub('["“”]', "", plain_text(text).casefold())
    return unquoted.lstrip(_EDGES).rstrip(_EDGES + ".!") or text.strip()


def read_choice(shape: Choice, raw: object) -> Reading:
    reading = Reading()
    items = raw if isinstance(raw, list | tuple) else [raw]
    ticked = {each for item in items if item is not None for each in _ticks(shape, item)}
    if len(ticked) > 1 and not shape.multiple:
        raise UnreadableError(f"there are {len(ticked)} choices, where one was expected")
    if ticked:
        reading.cells = shape.cells(ticked if shape.multiple else ticked.pop())
    return reading


def _ticks(shape: Choice, item: object) -> list[str]:
    """The options that an answer names.

    One unreadable line makes it all unreadable, since that line might take back the others.
    """
    if isinstance(item, bool) or not isinstance(item, str | int | float):
        raise UnreadableError(f"one of {', '.join(shape.options)} was expected here")
    ticks = []
    for line in filter(None, map(str.strip, str(item).splitlines())):
        if not (found := _on_one_line(shape, line)):
            raise UnreadableError(f"{quoted(line)} is not one of {', '.join(shape.options)}")
        ticks += found
    return ticks


def _on_one_line(shape: Choice, line: str) -> list[str]:
    if line in shape.options:
        return [line]
    if whole := _named(shape, line) or _copied(shape, line):
        return [whole]
    text = _bare(line)
    if text.split(" ")[0] not in map(_bare, shape.options):
        text = _bare(_LEAD_IN.sub("", text))
    if whole := _named(shape, text) or _copied(shape, text) or _inflected(shape, text):
        return [whole]
    words = [word for word in re.split(r"[\s,;&+/()\[\]]+", text) if word]
    if len(words) == 1 and shape.multiple:
        words = _run_together(shape, words[0], line.isupper())
    named = [_named(shape, word) for word in words if word not in _JOINING or _named(shape, word)]
    return list(filter(None, named)) if all(named) else []


def _only(options: Iterable[str]) -> str | None:
    found = set(options)
    return found.pop() if len(found) == 1 else None


def _named(shape: Choice, typed: str) -> str | None:
    return _only(option for option in shape.options if _bare(option) == _bare(typed))


def _copied(shape: Choice, typed: str) -> str | None:
    """An option's wording, whole, with or without its letter: "B. The decoder"."""
    text, lettered = _bare(typed), list(zip(shape.options, shape.texts, strict=False))
    if typed in shape.texts:
        return _only(option for option, wording in lettered if wording == typed)
    if bare := [option for option, wording in lettered if _bare(wording) == text]:
        return _only(bare)
    parts = re.fullmatch(r"(\w)(?:[.):\]]+ ?| [-=] | )(.+)", text)
    if not parts:
        return None
    letter, rest = _named(shape, parts[1]), _bare(parts[2])
    # In "A B", the second is a letter too, whatever option A says.
    fits = not _named(shape, rest) and (letter, rest) in [(o, _bare(w)) for o, w in lettered]
    return letter if fits else None


def _inflected(shape: Choice, text: str) -> str | None:
    """Another form of an option's word, such as "vanishing" for "vanishes"."""

    def stem(word: str) -> str:
        return re.sub(r"(?<=[a-z]{5})(?:ing|es|e|s)$", "", word)

    return _only(option for option in shape.options if stem(_bare(option)) == stem(text))


def _run_together(shape: Choice, word: str, in_capitals: bool) -> list[str]:
    """The letters of "AC" or "acd", but not those of a word such as "bad" or "added"."""
    letters = list(word.replace(".", ""))
    is_tidy = in_capitals or len(letters) == 2 or letters == sorted(letters)
    are_letters = all(len(option) == 1 and option.isalpha() for option in shape.options)
    return letters if are_letters and is_tidy and len(set(letters)) == len(letters) else [word]
