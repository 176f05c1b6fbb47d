"""LaTeX as one line of Unicode, for terminals and text files."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Any

_LOWERED = dict(
    zip("0123456789+-=,aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₌,ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True)
)
_RAISED = dict(zip("0123456789+-()Tijkmntx′*", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᵀⁱʲᵏᵐⁿᵗˣ′*", strict=True))

_FUNCTIONS = "ln log lg max min exp sin cos tan tanh arg det".split()
_STYLES = "mathbf mathrm mathit mathsf mathtt boldsymbol bm operatorname texttt textsf".split()
_SYMBOLS = {"top": "T", "lVert": "‖", "rVert": "‖", "|": "‖", "lvert": "|", "rvert": "|"}
_SYMBOLS |= {"mid": "|", "gets": "←", "ne": "≠", "le": "≤", "ge": "≥", "bmod": "mod", "prime": "′"}
_UNSEEN = "! left right big Big bigl bigr Bigl Bigr displaystyle textstyle limits".split()
_SIMPLER = {r"\operatorname*": r"\operatorname", r"\left.": "", r"\right.": ""}
_SIMPLER |= {r"\overline": r"\bar", r"\widehat": r"\hat", r"\widetilde": r"\tilde"}
_ACCENTS = "hat|bar|tilde|vec|dot"

_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_SCRIPT = rf"{_GROUP}|\\[a-zA-Z]+(?:{_GROUP})?|\S"
_BRACKETED = r"\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"

# What may stand beside a fraction without seeming to belong to its top or its bottom.
_RELATIONS = r"\\(?:q?quad|approx|to|gets|leftarrow|[lg]eq?)"
_OPENS = re.compile(rf"(?:^|[-+=<>(\[{{,;:&]|\\\\|{_RELATIONS})\s*$")
_CLOSES = re.compile(rf"\s*(?:$|[-+=<>)\]}},;.&]|\\\\|\\right|\\end|\\text\{{ |{_RELATIONS})")

_ARITHMETIC_SIGNS = {r"\times ": "× ", r"\approx ": "≈ ", r"\quad ": "   ", r"\ln(": "ln("}
_ARITHMETIC = re.compile(
    r"(?:[0-9A-Za-z.,+/=() ]|-(?!-)|(?:\^|\\sqrt)\{-?[0-9.]+\}"
    rf"|{'|'.join(map(re.escape, _ARITHMETIC_SIGNS))})*"
)


def _grouped(text: str) -> str:
    """In brackets, unless it is one number, one name, or one function of something."""
    is_whole = re.fullmatch(rf"[\d.]+|√?[\w∂′,₊₋\u0300-\u036f]*(?:{_BRACKETED})?|√[\d.]+", text)
    return text if is_whole and not re.match(r"[0-9]+[^\W\d]", text) else f"({text})"


def _script(sign: str, text: str) -> str:
    """Small letters where Unicode has them all. A word reads better at full size."""
    small, tight = _LOWERED if sign == "_" else _RAISED, text.replace(" ", "")
    if all(letter in small for letter in tight) and not re.search("[a-z]{3}", tight):
        return "".join(map(small.__getitem__, tight))
    return sign + (f"({text})" if "," in text and _grouped(text) == text else _grouped(text))


def _arguments(node: Any, converter: Any) -> list[str]:
    given = filter(None, node.nodeargd.argnlist if node.nodeargd else ())
    return [converter.nodelist_to_text([each]).strip() for each in given]


def _fraction(node: Any, l2tobj: Any) -> str:
    # The library writes \frac{a+b}{c+d} as a+b/c+d.
    text, source = " / ".join(map(_grouped, _arguments(node, l2tobj))), node.parsing_state.s
    is_alone = _OPENS.search(source[: node.pos]) and _CLOSES.match(source, node.pos + node.len)
    return text if is_alone else f"({text})"


def _rows(node: Any, l2tobj: Any) -> str:
    body = l2tobj.nodelist_to_text(node.nodelist)
    rows = "; ".join(" ".join(row.split()) for row in body.split("\n") if row.strip())
    around = {"cases": "{ %s }", "aligned": "%s", "gathered": "%s"}
    return around.get(node.environmentname, "[%s]") % rows


@cache
def _converter() -> tuple[Any, Any]:
    from pylatexenc import latex2text, latexwalker, macrospec

    def last(node: Any, converter: Any) -> str:
        return "".join(_arguments(node, converter)[-1:])

    def root(node: Any, l2tobj: Any) -> str:
        *degree, under = _arguments(node, l2tobj) or [""]
        return f"{_script('^', ''.join(degree).strip('[]'))}√{_grouped(under)}"

    rules = {
        "sqrt": root,
        **dict.fromkeys(("stackrel", "overset"), lambda node, l2tobj: last(node, l2tobj)),
        "xrightarrow": "–%s→",
        "binom": lambda node, l2tobj: f"({' choose '.join(_arguments(node, l2tobj))})",
        **dict.fromkeys(("underbrace", "overbrace"), "(%s)"),
        "lowered": lambda node, l2tobj: _script("_", last(node, l2tobj)),
        "raised": lambda node, l2tobj: _script("^", last(node, l2tobj)),
        **dict.fromkeys(("frac", "tfrac", "dfrac"), _fraction),
        **dict.fromkeys(_STYLES, "%s"),
        **{name: name for name in _FUNCTIONS},
        **dict.fromkeys(_UNSEEN, ""),
        **_SYMBOLS,
    }
    writing = latex2text.get_default_latex_context_db()
    writing.add_context_category(
        "stepmark",
        macros=[latex2text.MacroTextSpec(name, rule) for name, rule in rules.items()],
        environments=[
            latex2text.EnvironmentTextSpec(name, _rows)
            for name in ("cases", "aligned", "gathered", "matrix", "bmatrix", "pmatrix")
        ],
        prepend=True,
    )
    # The library would drop a command that it does not know, and so change the formula.
    writing.set_unknown_macro_spec(latex2text.MacroTextSpec("", lambda node: node.macroname))
    taking = dict.fromkeys(
        ["lowered", "raised", "underbrace", "overbrace", "xrightarrow", *_STYLES], "{"
    ) | dict.fromkeys(("tfrac", "dfrac", "binom", "stackrel", "overset"), "{{")
    reading = latexwalker.get_default_latex_context_db()
    specs = [macrospec.MacroSpec(name, arguments) for name, arguments in taking.items()]
    reading.add_context_category("stepmark", macros=specs, prepend=True)
    return latex2text.LatexNodes2Text(writing, strict_latex_spaces=True), reading


def _scripts_as_macros(latex: str) -> str:
    """Turns x_i into x\\lowered{i}, since the library treats _ and ^ as plain letters."""

    def macro(match: re.Match[str]) -> str:
        name = "lowered" if match[1] == "_" else "raised"
        return rf"\{name}{{{_scripts_as_macros(match[2])}}}"

    return re.sub(rf"(?<!\\)([_^])\s*({_SCRIPT})", macro, latex)


@lru_cache(maxsize=1024)
def unicode_maths(latex: str) -> str:
    text = _arithmetic(latex) if _ARITHMETIC.fullmatch(latex) else _any_formula(latex)
    return unicodedata.normalize("NFC", re.sub(r" {2,}", "   ", text))


def _arithmetic(latex: str) -> str:
    """A worked line. Each student has their own, and the library takes half a millisecond."""
    for command, sign in _ARITHMETIC_SIGNS.items():
        latex = latex.replace(command, sign)
    latex = re.sub(r"\\sqrt\{(.+?)\}", lambda root: f"√{_grouped(root[1])}", latex)
    return re.sub(r"\^\{(.+?)\}", lambda power: _script("^", power[1]), latex)


def _any_formula(latex: str) -> str:
    for command, simpler in _SIMPLER.items():
        latex = latex.replace(command, simpler)
    latex = re.sub(r"(\\operatorname\{arg\}|\\arg)(?=\\m)", r"\1 ", latex)
    # One line has no room for a limit above another.
    latex = re.sub(rf"(\\sum|\\prod)_({_SCRIPT})\^({_SCRIPT})\s*", r"\1_{\2…\3} ", latex)
    latex = re.sub(r"\s*(?<!\\)\\[,;:]\s*", " ", latex)
    latex = re.sub(r"\\left([(\[])\s+|\s+\\right([)\]])", r"\1\2", latex)
    latex = re.sub(rf"(\\(?:{_ACCENTS}|sqrt|{'|'.join(_STYLES)})) ({_SCRIPT})", r"\1{\2}", latex)
    # LaTeX swallows the space after a command, which plain text needs.
    latex = re.sub(r"(\\[a-zA-Z]+) (?!\{)", r"\1{} ", latex.replace(r"\partial ", r"\partial{}"))
    converter, reading = _converter()
    text: str = converter.latex_to_text(_scripts_as_macros(latex), latex_context=reading)
    return text
