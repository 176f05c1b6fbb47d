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
    | dict.fromkeys("\u200b\u200e\u200f\u2060\ufeff\ufe0f\u00ad\u202a\u202c")
)


def _mixed_fraction(match: re.Match[str]) -> str:
    return repr(int(match[1]) + unicodedata.numeric(match[2]))


def plain_text(text: str) -> str:
    if not text.isascii():
        # Normalising alone would turn 10² into 102, and 1½ into 11/2.
        text = re.sub(f"(?<=[\\d)])(?=[{_RAISED}])", "^", text)
        text = re.sub(r"(?<![\d.])(\d{1,9})([¼-¾⅐-⅞])", _mixed_fraction, text)
        text = unicodedata.normalize("NFKC", text).translate(_LOOKALIKES)
    return "\n".join([" ".join(line.split()) for line in text.splitlines()]).strip()
