"""Giving staff the boxes to check, a grid at a time, so that no two people get the same box."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cache, partial

from exercises.engine.problem import form
from exercises.engine.shapes import Place, Shape
from grader.reading.echoes import Echo, echoes
from stepmark.exam.built_exam import BuiltExam, ExamSession
from stepmark.exam.sheet_labels import sheet_label
from stepmark.scan.trust.paper import Paper, PaperBox, read_paper
from stepmark.scan.trust.submissions import boxes_to_check, file_scripts
from stepmark.store.box_claims import box_claims, claim_boxes
from stepmark.store.corrections import BoxKey, latest_filing
from stepmark.store.records import Stamp

GRID_SIZE = 12


@dataclass(frozen=True)
class Tile:
    """A box as staff are shown it.

    `label` places it on the sheet, as in "2(b) total". `echo` says how its text is understood,
    such as 0.5 for "1/2". Neither comes from the key.
    """

    box: PaperBox
    label: str
    echo: Echo
    is_asked: bool

    @property
    def is_long(self) -> bool:
        return self.box.read.holds in ("names", "list")


@dataclass(frozen=True)
class Grid:
    """`waiting` counts all boxes to check, and `with_others` those that other staff now hold."""

    tiles: list[Tile]
    waiting: int
    with_others: int


def next_grid(
    session: ExamSession, stamp: Stamp, now: float, left: Collection[tuple[int, int]] = ()
) -> Grid:
    """This person's next boxes. `left` are those that they marked "Not sure", by scan and index."""
    store, exam = session.store, session.exam()
    with store.writing():
        asked, held = boxes_to_check(session), box_claims(store, now)
        holders = {code: held.get(exam.by_code[code].student.id) for code in asked}
        free = [code for code in asked if holders[code] in (None, stamp.who)]
        tiles: list[Tile] = []
        students = set()
        for code in sorted(free, key=lambda code: holders[code] is None):
            if len(tiles) >= GRID_SIZE:
                break
            # A command may have been stopped after it stored a page, but before it filed the sheet.
            file_scripts(session, [code], stamp)
            own = [t for t in tiles_of(session, code) if (t.box.scan, t.box.index) not in left]
            tiles += own
            students |= {exam.by_code[code].student.id} if own else set()
        claim_boxes(store, students, stamp.who, now)
    with_others = sum(len(asked[code]) for code in asked.keys() - free)
    # A long box takes a whole line, so among the others it would leave gaps.
    tiles = sorted(tiles[:GRID_SIZE], key=lambda tile: tile.is_long)
    return Grid(tiles, sum(map(len, asked.values())), with_others)


def tiles_of(session: ExamSession, sheet: str, only_asked: bool = True) -> list[Tile]:
    """A sheet's boxes, in order.

    Open questions have none, since staff mark those from the picture.
    """
    exam, paper = session.exam(), read_paper(session.store, sheet)
    if not (paper and (filing := latest_filing(session.store, sheet))):
        return []
    counted = {question.id for question in exam.definition.counted if not question.is_open}
    keys = [key for key in paper.boxes if key in filing.queries or not only_asked]
    keys = [key for key in keys if key.question in counted]
    read = _echoes(exam, paper, keys, {})
    label = cache(partial(sheet_label, exam.definition, exam.by_code[sheet]))
    return [
        Tile(paper.boxes[key], label(key.question, key.step), read[key], key in filing.queries)
        for key in keys
    ]


def echo_of(session: ExamSession, sheet: str, scan: int, index: int, text: str) -> Echo:
    """How a box would be read if it held this text."""
    paper = read_paper(session.store, sheet)
    if not (paper and (key := paper.key_at(scan, index))):
        return Echo()
    return _echoes(session.exam(), paper, [key], {key[2:]: text})[key]


def _echoes(
    exam: BuiltExam, paper: Paper, keys: Iterable[BoxKey], instead: dict[Place, str]
) -> dict[BoxKey, Echo]:
    shapes: dict[str, dict[str, Shape]] = {}
    steps: dict[tuple[str, str], dict[Place, Echo]] = {}
    read = {}
    for key in keys:
        if key.question not in shapes:
            question = next(q for q in exam.definition.questions if q.id == key.question)
            problem = question.problem_on(exam.by_code[paper.pages.sheet])
            shapes[key.question] = {step.name: step.shape for step in form(problem)}
        if key[:2] not in steps:
            texts = {at: ink.text for at, ink in paper.inks(key.question)[key.step].items()}
            shape = shapes[key.question][key.step]
            steps[key[:2]] = echoes(shape, texts | instead, exam.definition.arithmetic)
        read[key] = steps[key[:2]].get(key[2:], Echo())
    return read
