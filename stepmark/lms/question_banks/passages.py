"""Moodle's text, with its TeX, as the Markdown that a question in TOML holds."""

import html
import re

from markdownify import markdownify

from stepmark.lms.question_banks.entries import CannotImportError, Passage

LONGEST_PASSAGE = 20_000

# Moodle shows $$x$$ inline. A $ is a price if it has no closing $, or a digit follows that one.
_MATHS = re.compile(
    r"\\\((.+?)\\\)|\$\$(.+?)\$\$|\$(?! )([^$\n<]+)(?<! )\$(?!\d)|\\\[(.+?)\\\]", re.S
)
_RAISED_OR_LOWERED = re.compile(r"<(sup|sub)\b[^<>]*>(.*?)</\1>", re.IGNORECASE | re.DOTALL)
_MEDIA = re.compile(
    r"<(?:img|svg|video|audio|iframe|object|embed|math)\b|!\[[^\]]*\]\(|@@PLUG", re.I
)
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")
# In Moodle's own format, text such as <s> or <unk> is more likely a token than a tag.
_NO_HTML = re.compile(r"<(?!/?(?:p|br|b|i|em|strong|su[bp]|code|pre|[uo]l|li|span|div|t\w{1,4})\b)")
_HELD = re.compile("\U000f0100(\\d+)\U000f0101")


def as_markdown(passage: Passage) -> str:
    if len(passage.text) > LONGEST_PASSAGE:
        raise CannotImportError("its text is too long")
    if _MEDIA.search(passage.text):
        raise CannotImportError("it has a picture or other media")
    formulas: list[str] = []

    def held(latex: str, fence: str = "$") -> str:
        # In a question's text, {{ and {% would start a template's value or statement.
        formulas.append(fence + re.sub(r"\{(?=[{%])", "{ ", " ".join(latex.split())) + fence)
        return f"\U000f0100{len(formulas) - 1}\U000f0101"

    def held_maths(match: re.Match[str]) -> str:
        latex = next(filter(None, match.groups()))
        latex = html.unescape(_TAG.sub(" ", latex) if passage.format == "html" else latex)
        return held(latex, "$$" if match[4] else "$")

    def held_script(match: re.Match[str]) -> str:
        words = re.sub(r"[\\{}$&#%_^~]", " ", html.unescape(_TAG.sub("", match[2])))
        return held(rf"{{}}{'^' if match[1].lower() == 'sup' else '_'}{{\text{{{words}}}}}")

    text = _MATHS.sub(held_maths, _HELD.sub("", passage.text))
    if passage.format != "markdown":
        source = _RAISED_OR_LOWERED.sub(held_script, _as_html(text, passage.format))
        text = markdownify(source, escape_misc=True, bullets="-", newline_style="backslash")
        # To us, an escaped pair of square brackets would hold a formula.
        text = re.sub(r"(\\\\)|\\(\[|\](?!\())", lambda match: match[1] or match[2], text)
    # Outside code, a dollar sign would start a formula.
    text = re.sub(r"(```[\s\S]*?```|`[^`\n]*`|\\.)|\$", lambda m: m[1] or r"\$", text)
    text = re.sub(r"\{+[{%]", lambda match: f'{{{{ "{match[0]}" }}}}', text)
    text = re.sub(r"\\\n(?=\s*(?:\n|\Z))|\\\Z", "\n", text.expandtabs(4).replace("\r", ""))
    return _HELD.sub(lambda match: formulas[int(match[1])], text).strip()


def _as_html(text: str, markup: str) -> str:
    if markup == "html":
        return text
    safe = html.escape(text) if markup.startswith("plain") else _NO_HTML.sub("&lt;", text)
    return re.sub(r"\n\s*\n", "<p>", safe.strip()).replace("\n", "<br>")


def as_line(passage: Passage) -> str:
    return " ".join(as_markdown(passage).replace("\\\n", " ").split())
