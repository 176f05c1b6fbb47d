import gzip
import re
from dataclasses import fields, is_dataclass
from functools import cache
from io import BytesIO
from xml.etree import ElementTree

import pytest
from fontTools.ttLib import TTFont

import stepmark
from exercises.catalogue import find_kind
from exercises.engine.arcs import Arc
from exercises.engine.blocks import Beside, Formula, Graph, Lines, Matrix, Parse, Table, say
from exercises.engine.problem import form, key_steps, statement
from templates.maths.mathml import GZIPPED_FONT, mathml
from templates.web.blocks import web_blocks

WORD = '"><script>'
# What Chromium draws.
CORE = set(
    "math mrow mi mn mo mtext mspace msub msup msubsup mfrac msqrt mroot mover munder munderover "
    "mtable mtr mtd mstyle mpadded mphantom span".split()
)
CHILDREN = {"msub": 2, "msup": 2, "mfrac": 2, "msubsup": 3, "mover": 2, "munder": 2}


@cache
def font():
    return TTFont(BytesIO(gzip.decompress(GZIPPED_FONT.read_bytes())))


def faults(latex):
    math = ElementTree.fromstring(mathml(latex))
    text = "".join(math.itertext())
    found = [each.tag for each in math.iter() if each.tag not in CORE]
    found += [each.tag for each in math.iter() if CHILDREN.get(each.tag, len(each)) != len(each)]
    found += re.findall(r"\\\w*|[&^$]", text)
    found += [letter for letter in text if ord(letter) not in font().getBestCmap()]
    bare = re.sub(r"\\[{}]", "", latex)
    return found + ["braces"] * (bare.count("{") != bare.count("}"))


def formulas_in(thing):
    if isinstance(thing, Formula):
        yield thing.latex
    elif is_dataclass(thing):
        for field in fields(thing):
            yield from formulas_in(getattr(thing, field.name))
    elif isinstance(thing, list | tuple):
        for each in thing:
            yield from formulas_in(each)


def every_block(problem):
    yield from statement(problem)
    for step in form(problem):
        yield from [step.prompt, *map(say, step.hints)]
    for asked in key_steps(problem).values():
        for made in filter(None, [asked.scene, asked.working]):
            yield from made()
        yield from (frame.caption for frame in (asked.pictures() if asked.pictures else ()))


@pytest.mark.parametrize("kind", stepmark.kinds())
def test_every_formula_of_a_kind_converts_cleanly(kind):
    problems = [stepmark.generate(kind, 1, level) for level in ("easy", "medium", "hard")]
    problems += [stepmark.generate(kind, 2, **options) for options in find_kind(kind).variations]
    blocks = [block for problem in problems for block in every_block(problem)]
    assert {latex: found for latex in set(formulas_in(blocks)) if (found := faults(latex))} == {}
    page = ElementTree.fromstring(f"<div>{web_blocks(blocks)}</div>")
    assert not [each for each in page.iter() if "style" in each.attrib or each.tag == "code"]


@pytest.mark.parametrize("typo", [r"\sofmax(x)", r"\frac{a}", "x^", r"\left( x", "{x", "x_{1"])
def test_the_check_of_formulas_sees_a_typo(typo):
    assert faults(typo)


def test_the_font_can_stretch_brackets():
    stretched = font()["MATH"].table.MathVariants.VertGlyphCoverage.glyphs
    assert {font().getBestCmap()[ord(sign)] for sign in "([√"} <= set(stretched)


def test_a_sign_is_no_subtraction_and_a_long_sum_can_wrap():
    math = ElementTree.fromstring(mathml(r"\mathrm{ReLU}(-1) \times 2 - 3 = -5"))
    assert ["".join(run.itertext()) for run in math[0]] == ["ReLU(−1)×2−", "3=", "−5"]
    signs = [each.get("form") for each in math.iter("mo") if each.text == "−"]
    assert signs == ["prefix", "infix", "prefix"]
    assert math.find(".//mi").text == "ReLU"


@pytest.mark.parametrize(
    "block",
    [
        say("%s and $x$", WORD),
        Formula(rf"\text{{{WORD}}}"),
        Matrix(Formula(rf"\text{{{WORD}}}"), [[1]]),
        Lines([say("%s", WORD)]),
        Beside([Table([WORD, "b"], [[WORD, WORD]], {(0, 1)})]),
        Parse([WORD, "b"], [Arc("b", WORD)], [WORD, "NOUN"]),
        Graph(["ROOT", WORD], {Arc("ROOT", WORD): 3}),
    ],
)
def test_users_words_are_never_markup(block):
    shown = ElementTree.fromstring(web_blocks([block]))
    assert WORD in "".join(shown.itertext()) and shown.find(".//script") is None


def test_a_formula_carries_no_link_or_style():
    assert not re.search("href|style", mathml(r"\href{page}{x} \style{color:red}{y}"))


def test_a_graph_is_described_for_a_screen_reader():
    graph = Graph(["ROOT", "go"], {Arc("ROOT", "go"): 3}, [Arc("ROOT", "go")])
    drawn = ElementTree.fromstring(web_blocks([graph])).find("svg")
    assert drawn.get("role") == "img" and "ROOT to go, 3 (chosen)" in drawn.get("aria-label")
