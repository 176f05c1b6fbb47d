"""A picture of a real drill in the terminal."""

import json
import os
import sys
import tempfile
from io import BytesIO

import pexpect
import typst
from PIL import Image
from rich.console import Console
from rich.terminal_theme import MONOKAI
from rich.text import Text

import stepmark

COLUMNS = 100
DRILL_SEED = 3

TERMINAL = b"""
#set page(width: auto, height: auto, margin: 12pt, fill: rgb("1c1c1c"))
#set text(font: "DejaVu Sans Mono", size: 9pt, top-edge: 0.93em, bottom-edge: -0.24em)
#let lines = json(bytes(sys.inputs.lines))
#stack(..lines.map(line => box(height: 1.17em, for (words, ink, bold) in line {
  text(fill: rgb(ink), weight: if bold { "bold" } else { "regular" }, words.replace(" ", "\\u{a0}"))
})))
"""


def terminal_picture(ansi: str) -> Image.Image:
    console, lines = Console(width=COLUMNS), []
    for line in Text.from_ansi(ansi).split():
        lines.append([])
        for words, style, _ in line.render(console):
            coloured = style and style.color
            ink = style.color.get_truecolor(MONOKAI).hex if coloured else "#e4e4e4"
            lines[-1].append(
                (words, "#9a9a9a" if style and style.dim else ink, (style and style.bold) or False)
            )
    inputs = {"lines": json.dumps(lines)}
    return Image.open(BytesIO(typst.compile(TERMINAL, format="png", ppi=130, sys_inputs=inputs)))


def drill_transcript() -> str:
    """A student leaves out the scaling, asks for a hint, and uses the calculator."""
    problem = stepmark.generate("attention", DRILL_SEED, "easy")
    key, width = problem.key(), len(problem.givens.K[0])
    scores, scaled = ([" ".join(map(str, row)) for row in key[s]] for s in ("scores", "scaled"))
    lines = [*scores, *scores, "?", f"= {key['scores'][0][0]}/sqrt({width})", *scaled]
    words = ["drill", "attention", "--seed", str(DRILL_SEED), "--difficulty", "easy"]
    transcript = f"$ stepmark {' '.join(words)}\n"
    with tempfile.TemporaryDirectory() as home:
        settings = os.environ | {"STEPMARK_HOME": home, "COLUMNS": "80", "TERM": "xterm"}
        command = ["-m", "stepmark", *words]
        with pexpect.spawn(sys.executable, command, env=settings, encoding="utf-8") as child:
            for line in [*lines, "quit"]:
                child.expect(r"> \Z")
                transcript += child.before + child.after
                child.sendline(line)
            child.expect(pexpect.EOF)
    return transcript.replace("\r", "")
