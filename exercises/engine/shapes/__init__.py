"""The shapes of an answer. Each declares its fields, and splits a value into cells to mark."""

from exercises.engine.shapes.arc_rows import ArcRows
from exercises.engine.shapes.arc_set import ArcSet
from exercises.engine.shapes.chart import Chart, Span, spans
from exercises.engine.shapes.choice import TICK, Choice
from exercises.engine.shapes.fields import Field, Form, Place, Row, Texts
from exercises.engine.shapes.grid import Grid
from exercises.engine.shapes.heads import Heads
from exercises.engine.shapes.labels import Labels
from exercises.engine.shapes.lists import Lists
from exercises.engine.shapes.names import Names
from exercises.engine.shapes.number import Number
from exercises.engine.shapes.parses import Parses
from exercises.engine.shapes.phrase_rows import PhraseRows
from exercises.engine.shapes.ranking import Ranking
from exercises.engine.shapes.rules import Rule, Rules
from exercises.engine.shapes.scored_chart import ScoredChart
from exercises.engine.shapes.shape import Cells, Shape
from exercises.engine.shapes.trace import Machine, Run, Trace, trace_of
from exercises.engine.shapes.word import Word
from exercises.engine.shapes.writing import Writing

__all__ = [
    "TICK",
    "ArcRows",
    "ArcSet",
    "Cells",
    "Chart",
    "Choice",
    "Field",
    "Form",
    "Grid",
    "Heads",
    "Labels",
    "Lists",
    "Machine",
    "Names",
    "Number",
    "Parses",
    "PhraseRows",
    "Place",
    "Ranking",
    "Row",
    "Rule",
    "Rules",
    "Run",
    "ScoredChart",
    "Shape",
    "Span",
    "Texts",
    "Trace",
    "Word",
    "Writing",
    "spans",
    "trace_of",
]
