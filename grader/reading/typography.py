"""Undoing what phone keyboards and word processors do to typed text."""

import re
import unicodedata

_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻"
_LOOKALIKES = str.maketrans(
    dict.fromkeys("−–—‐‑‒―﹣˗➖", "-")
    | dict.fromkeys("⁄∕÷", "/")
    | dict.fromkeys("×✕✖·⋅∙•∗", "*")
    | dict.fromkeys("٫。", ".")
    | dict.fromkeys("،、‚", ",")
    | dict.fromkeys("⟶➔➝➜➞➡⇒⇾↦", "→")
    | dict.fromkeys("⟵⬅⇐", "←")
    | dict.fromkeys("‘’", "'")
)
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060\ufeff\ufe0f\u00ad\u202a\u202c]")

# Raised figures, lowered ones, and signs such as ½ and ①, each of which is a number in itself.
SET_APART = "[⁰¹²³⁴-⁹]+|[₀-₉]+|[¼-¾⅐-⅟↉①-⒛⓪㉑-㉟㊱-㊿]"
_BESIDE_FIGURES = re.compile(rf"({SET_APART})(?=(,?)(\.?(?:\d|{SET_APART}))?)")


def _mixed_fraction(match: re.Match[str]) -> str:
    return repr(int(match[1]) + unicodedata.numeric(match[2]))


def _kept_apart(match: re.Match[str]) -> str:
    """Keeps a sign such as ½ from merging with the digits beside it.

    After a comma it gets a space. Otherwise it gets an underscore, which makes the number
    unreadable and not wrong.
    """
    before = match.string[max(0, match.start() - 2) : match.start()]
    lead = "_" if re.search(r"(?:\d|(?<![^\W\d])\.)$", before) else " " * before.endswith(",")
    return lead + match[1] + ("" if not match[3] else " " if match[2] else "_")


def plain_text(text: str) -> str:
    if not text.isascii():
        # Normalising alone would turn 10² into 102, 1½ into 11/2, and 1₂ into 12.
        text = _INVISIBLE.sub("", text)
        text = re.sub(f"(?<=[\\d)])(?=[{_RAISED}])", "^", text)
        text = re.sub(r"(?<![\d.])(\d{1,9})([¼-¾⅐-⅞])(?![.,]?\d)", _mixed_fraction, text)
        text = _BESIDE_FIGURES.sub(_kept_apart, text)
        text = unicodedata.normalize("NFKC", text).translate(_LOOKALIKES)
    return "\n".join([" ".join(line.split()) for line in text.splitlines()]).strip()
