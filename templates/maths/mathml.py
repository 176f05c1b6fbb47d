"""LaTeX as MathML that browsers set well, and the font that they need for it."""

import html
import re
from functools import lru_cache
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring

from latex2mathml.converter import convert_to_element
from markupsafe import Markup

# Its MATH table is what lets brackets and roots stretch. Its licence is beside it.
GZIPPED_FONT = Path(__file__).parent / "font" / "STIXTwoMath-Regular.ttf.gz"

_FUNCTIONS = frozenset("ln log lg exp sin cos tan tanh max min".split())
_RELATIONS = frozenset("=≈<>≤≥≠→←")
_OPENING, _CLOSING = frozenset("([{"), frozenset(")]}")
_SCRIPTED = ("msub", "msup", "msubsup", "munder", "munderover")
# Others, such as `style` and `href`, could carry more than mathematics.
_ATTRIBUTES = frozenset(
    "accent columnalign displaystyle fence form largeop linethickness lspace mathvariant maxsize "
    "minsize movablelimits rspace scriptlevel stretchy width".split()
)
# A bracket with more signs and numbers than this in it may be broken across lines.
_LONGEST_UNBROKEN = 8


@lru_cache(maxsize=8192)
def mathml(latex: str, display: bool = False) -> Markup:
    """A span of clauses, each a span of <math> runs. A narrow screen breaks between them."""
    try:
        row = convert_to_element(_as_arrays(latex))[0]
    except Exception:  # The library's errors share no base class.
        return Markup("<code>%s</code>") % latex
    _tidy(row)
    formula = Element("span", {"class": "maths"})
    for clause in _clauses(list(row)):
        span = SubElement(formula, "span")
        for run in _runs(clause):
            SubElement(span, "math", {"displaystyle": "true"} if display else {}).append(run)
    return Markup(tostring(formula, encoding="unicode", short_empty_elements=False))


def _as_arrays(latex: str) -> str:
    """The library would show the & of aligned lines."""

    def array(found: re.Match[str]) -> str:
        columns = "c" if found[2] == "gathered" else "rl"
        return rf"\begin{{array}}{{{columns}}}" if found[1] == "begin" else r"\end{array}"

    return re.sub(r"\\(begin|end)\{(aligned|gathered)\}", array, latex)


def _tidy(element: Element) -> None:
    # The library leaves character references in the text, and escapes nothing.
    element.text = element.text and html.unescape(element.text)
    element.attrib = {name: value for name, value in element.items() if name in _ATTRIBUTES}
    for child in element:
        _tidy(child)
    if element.tag == "mo" and element.text in ("/", "⊤", "|"):
        element.attrib.update(lspace="0", rspace="0")
    elif element.tag == "mo" and element.text in (*_FUNCTIONS, "∞"):
        element.tag, element.attrib = "mi", {}
    elif element.tag == "mrow" and len(element) > 1 and all(map(_is_upright, element)):
        # One word, so that a screen reader does not spell it.
        word = "".join(letter.text or "" for letter in element)
        element.clear()
        element.tag, element.text = "mi", word
    elif element.tag in ("mrow", "mtd"):
        _space(element)


def _is_upright(element: Element) -> bool:
    return element.tag == "mi" and element.get("mathvariant") == "normal"


def _space(row: Element) -> None:
    """Tell a sign from a subtraction, and part a function from its argument, as TeX does."""
    spaced: list[Element] = []
    before: Element | None = None
    for element in row:
        if element.tag == "mo" and "form" not in element.attrib:
            if element.text in ("−", "+"):
                is_sign = before is None or _awaits_operand(before)
                element.set("form", "prefix" if is_sign else "infix")
            elif element.text in _RELATIONS or element.text in (",", "×"):
                element.set("form", "infix")
        if before is not None and _needs_gap(before, element):
            spaced.append(Element("mspace", width="0.167em"))
        spaced.append(element)
        before = before if element.tag == "mspace" else element
    row[:] = spaced


def _awaits_operand(element: Element) -> bool:
    if element.tag in _SCRIPTED:
        return element[0].text in ("∑", "∏")
    return element.tag == "mo" and element.text not in (*_CLOSING, "|")


def _needs_gap(before: Element, after: Element) -> bool:
    if _is_function(after):
        return before.tag != "mo" or before.text in _CLOSING
    return _is_function(before) and after.tag not in ("mo", "mspace")


def _is_function(element: Element) -> bool:
    return (element[0] if element.tag in _SCRIPTED else element).text in _FUNCTIONS


def _clauses(elements: list[Element]) -> list[list[Element]]:
    """The parts that a wide space divides. blocks.css puts the space back, except at a break."""
    clauses: list[list[Element]] = [[]]
    for element in elements:
        if element.get("width") in ("1em", "2em") and clauses[-1]:
            clauses.append([])
        else:
            clauses[-1].append(element)
    return clauses


def _runs(elements: list[Element]) -> list[Element]:
    runs, unbroken = [Element("mrow")], _in_short_brackets(elements)
    for at, element in enumerate(elements):
        runs[-1].append(element)
        following = elements[at + 1] if at + 1 < len(elements) else None
        if at not in unbroken and following is not None and _ends_run(element, following):
            runs.append(Element("mrow"))
    return runs


def _ends_run(element: Element, following: Element) -> bool:
    if following.tag == "mspace":
        return False
    if element.tag == "mspace":
        return element.get("width") != "0.167em"
    return element.get("form") == "infix" and element.text != "×"


def _in_short_brackets(elements: list[Element]) -> set[int]:
    inside: set[int] = set()
    opened: list[int] = []
    for at, element in enumerate(elements):
        if element.text in _OPENING:
            opened.append(at)
        elif element.text in _CLOSING and opened:
            start = opened.pop()
            inside.update(range(start, at) if at - start <= _LONGEST_UNBROKEN else ())
    return inside
