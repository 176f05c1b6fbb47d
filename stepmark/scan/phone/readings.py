"""A student checks how their photographs were read, and hands the readings in.

What they are shown and asked comes from the ink and the blank form alone, never from the key.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from exercises.engine.shapes import TICK
from exercises.errors import InputError, counted
from stepmark.exam.built_exam import BuiltExam
from stepmark.exam.online.forms import form_of
from stepmark.exam.online.hand_in import submit_whole
from stepmark.exam.online.seats import NotNowError, Seat, seat_of
from stepmark.scan.phone.photographs import Photographs, photographs_of, prose_on
from stepmark.store.corrections import Correction, corrections_on, keep_corrections
from stepmark.store.pages import Scan, ScannedBox, scanned_boxes
from stepmark.store.records import Stamp, Student
from stepmark.store.store import Store
from templates.web.form import box_name


@dataclass(frozen=True)
class Reading:
    """One box. `text` is what we read or, once `is_confirmed`, what the student says is there.

    `problem` says why the text is no valid answer, in which case it earns nothing.
    """

    scan: Scan
    index: int
    box: ScannedBox
    text: str
    is_confirmed: bool
    problem: str = ""

    @property
    def id(self) -> str:
        return f"{self.scan.number}-{self.index}"

    @property
    def step(self) -> str:
        return f"{self.box.question}.{self.box.step}"

    @property
    def place(self) -> str:
        return box_name((self.box.row, self.box.column))

    @property
    def is_prose(self) -> bool:
        return self.box.holds == "writing"

    @property
    def is_in_doubt(self) -> bool:
        return bool(self.box.doubt) and not (self.is_confirmed or self.is_prose)


def own_photographs(store: Store, exam: BuiltExam, student: Student) -> Photographs | None:
    """The photographs of the student's latest sitting, such as a make-up."""
    sheets = exam.sheets_of(student)
    return photographs_of(store, [s.code for s in sheets if s.sitting == sheets[-1].sitting])


def readings_of(
    store: Store, exam: BuiltExam, photographs: Photographs, typed: Mapping[str, str]
) -> list[Reading]:
    """Every answer box, in the sheet's order. `typed` has the student's corrections, by box id."""
    form = form_of(exam.definition, exam.by_code[photographs.sheet])
    earlier = corrections_on(store, [photographs.sheet], "photographed")
    said = {(each.scan, *each.box): each.text for each in earlier}
    boxes, readings = scanned_boxes(store, photographs.numbers), []
    for scan in photographs.pages:
        for index, box in enumerate(boxes[scan.number]):
            key = (scan.number, box.question, box.step, box.row, box.column)
            reading = Reading(scan, index, box, said.get(key, box.text), key in said)
            if reading.id in typed and not reading.is_prose:
                reading = replace(reading, text=_tidy(box, typed[reading.id]), is_confirmed=True)
            if reading.step in form.shapes and box.holds != "rough":
                readings.append(reading)
    echoes = form.readings(_texts(readings))
    return [
        replace(each, problem=echoes[each.step].get(each.place, {}).get("problem", ""))
        for each in readings
    ]


def _tidy(box: ScannedBox, typed: str) -> str:
    text = " ".join(typed.split())
    if not text.isprintable():
        raise InputError("A box holds a character that cannot be seen. Type it again.")
    return TICK if text and box.holds == "tick" else text


def _texts(readings: Sequence[Reading]) -> dict[str, str]:
    """The texts as the web form would send them. There, all the lines of prose are one box."""
    texts = {f"{each.step}:{each.place}": each.text for each in readings if not each.is_prose}
    prose = [each for each in readings if each.is_prose]
    for step in {each.step for each in prose if each.text or each.box.doubt}:
        pages = dict.fromkeys(prose_on(each.scan) for each in prose if each.step == step)
        texts[f"{step}:{box_name((0, 0))}"] = " ".join(pages)
    return texts


@dataclass(frozen=True)
class Confirmation:
    """What the student confirmed: the scans `shown`, their corrections, and the pages left out."""

    shown: Sequence[int]
    typed: Mapping[str, str]
    without: Sequence[int]


def hand_in(
    store: Store, exam: BuiltExam, student: Student, now: float, said: Confirmation, stamp: Stamp
) -> Seat:
    with store.writing(student.id):
        photographs = own_photographs(store, exam, student)
        if photographs is None or photographs.numbers != list(said.shown):
            raise NotNowError("Your photographs have changed. Reload the page, and check them.")
        if lacking := [page for page in photographs.missing if page not in said.without]:
            raise InputError(f"Page {lacking[0]} has not been photographed.")
        readings = readings_of(store, exam, photographs, said.typed)
        if asked := sum(each.is_in_doubt for each in readings):
            raise InputError(f"Still to check: {counted(asked, 'reading')}. Reload the page.")
        before = seat_of(store, exam, student, now, photographs.sheet)
        answers = form_of(exam.definition, before.sheet).answers(_texts(readings))
        if not answers:
            raise InputError("These pages hold no answers, so nothing was handed in.")
        seat = submit_whole(store, exam, student, now, before.sheet, answers, "photos")
        if seat.receipt != before.receipt:
            submission = store.attempts([student.id])[student.id][-1].number
            keep_corrections(store, [_correction(each, submission, stamp) for each in readings])
    return seat


def _correction(reading: Reading, submission: int, stamp: Stamp) -> Correction:
    box = reading.box
    place = box.question, box.step, box.row, box.column
    return Correction(submission, reading.scan.number, *place, box.text, reading.text, stamp)
