from dataclasses import asdict, replace
from random import Random

import cv2
import numpy as np
import pytest

from stepmark.scan.reading.boxes import WRITTEN, BoxReading, BoxToRead
from stepmark.scan.reading.doubts import CROSSED_OUT
from stepmark.scan.reading.page import read_boxes
from tests.support import glyphs
from tests.support.handwriting import PENS, Hand

SCALE = 8
WORDS = ("ROOT", "the_1", "dog", "saw", "the_4", "C1")
NUMBER = BoxToRead(10, 10, 20, 9, "number")
NEXT = replace(NUMBER, x=31.2)
WIDE = replace(NUMBER, width=30)
TAGS = ("NN", "NNS", "VB", "VBZ", "B-PER", "I-PER", "O")
HEAD = BoxToRead(10, 10, 28, 9, "head", WORDS)
TICK = BoxToRead(10, 10, 9, 9, "tick")
BLANK = BoxReading()


class Paper:
    """Boxes as a sheet prints them, to write in and then read."""

    def __init__(self, *boxes, seed=0, pen="gel"):
        self.boxes, self.hand = boxes, Hand(seed, pen=pen)
        self.page = np.full((40 * SCALE, 195 * SCALE), 245, np.uint8)
        for box in boxes:
            start, end = _pixel(box.x, box.y), _pixel(box.x + box.width, box.y + box.height)
            if box.holds == "writing":
                cv2.line(self.page, (start[0], end[1]), end, 170)
            else:
                cv2.rectangle(self.page, start, end, 60)

    def put(self, shape, **moved):
        self.hand.put(self.page, SCALE, asdict(self.boxes[0]) | moved, shape)
        return self

    def write(self, text):
        return self.put(self.hand.shape_of(text, self.boxes[0].holds))

    def print(self, text, **moved):
        """In a printed font, which leaves no room for an honest misreading."""
        return self.put(glyphs.word_shape(text, self.hand.font)[0], **moved)

    def line(self, start, end):
        cv2.line(self.page, _pixel(*start), _pixel(*end), 40, 2)
        return self

    def read(self, scale=SCALE):
        page = cv2.GaussianBlur(self.page, (0, 0), 0.7)
        page = cv2.resize(page, None, fx=scale / SCALE, fy=scale / SCALE)
        noise = np.random.default_rng(0).normal(0, 3, page.shape)
        return read_boxes((page + noise).clip(0, 255).astype(np.uint8), scale, self.boxes)


def _pixel(x, y):
    return round(x * SCALE), round(y * SCALE)


@pytest.mark.parametrize(
    ("written", "text"),
    [("42", "42"), ("-0.37", "-0.37"), ("2,5", "2.5"), ("3/4", "3/4"), ("-inf", "-inf")],
)
def test_a_number_is_read_in_any_of_its_forms(written, text):
    assert Paper(NUMBER, NEXT).print(written).read() == [BoxReading(text), BLANK]


@pytest.mark.parametrize(
    ("written", "text"),
    [("4.5e-3", "4.5e-3"), ("4.5x10^-3", "4.5e-3"), ("10^3", "1e3"), ("3 over 14", "3/14")],
)
def test_powers_of_ten_and_stacked_fractions_are_read(written, text):
    readings = [Paper(WIDE, seed=seed).write(written).read()[0] for seed in range(6)]
    assert [each.text for each in readings if not each.doubt].count(text) >= 4


def test_a_minus_sign_before_a_stacked_fraction_is_kept():
    paper = Paper(NUMBER).print("3", x=16, y=10, width=5, height=4.4)
    paper.print("4", x=16, y=14.7, width=5, height=4.4).line((15.5, 14.5), (21.5, 14.5))
    assert paper.line((12, 14.5), (14, 14.5)).read() == [BoxReading("-3/4")]


def test_a_minus_sign_on_the_baseline_is_no_point():
    paper = Paper(NUMBER).line((18, 12), (18, 17)).line((13.5, 16.8), (16, 16.8))
    assert paper.read() == [BoxReading("-1")]


def test_a_crossed_seven_is_no_crossing_out():
    paper = Paper(NUMBER).line((15, 12), (18, 12)).line((18, 12), (16.4, 17))
    assert paper.line((15.6, 14.6), (18.7, 14.5)).read() == [BoxReading("7")]


def test_a_word_that_fits_two_alike_is_left_to_a_person():
    box = replace(HEAD, words=("elephant_1", "elephant_4", "saw"))
    assert Paper(box).print("elephant").read()[0].doubt


def test_most_numbers_in_real_digits_are_read_with_no_doubt():
    random, right, misread = Random(0), 0, 0
    for seed in range(50):
        value = random.randint(-300, 300) / random.choice((1, 10, 100))
        (reading,) = Paper(NUMBER, seed=seed, pen=None).write(f"{value:g}").read()
        assert reading != BLANK
        if not reading.doubt:
            right += float(reading.text) == value
            misread += float(reading.text) != value
    assert right >= 40
    assert misread <= 5


@pytest.mark.parametrize(
    ("box", "written", "text"),
    [
        (HEAD, "root", "ROOT"),
        (HEAD, "the4", "the_4"),
        (HEAD, "C1", "C1"),
        (replace(HEAD, words=TAGS), "NNS", "NNS"),
        (replace(HEAD, words=TAGS), "I-PER", "I-PER"),
        (replace(HEAD, words=TAGS), "O", "O"),
        (BoxToRead(10, 10, 110, 9, "list", TAGS), "B-PER,  O,  NN", "B-PER O NN"),
        (BoxToRead(10, 10, 110, 9, "list"), "12,   0.5,   7", "12 0.5 7"),
        (BoxToRead(10, 10, 18, 9, "move", ("SH", "LA", "RA", "RE")), "RA", "RA"),
        (BoxToRead(10, 10, 90, 9, "names", WORDS), "dog,  saw,  C1", "dog saw C1"),
        (BoxToRead(10, 10, 110, 9, "list", ("hug", "##s", "s")), "hug  ##s", "hug ##s"),
        (BoxToRead(10, 10, 110, 9, "list", ("2", "4", "24", "7")), "24   7   2", "24 7 2"),
    ],
)
def test_words_come_back_in_their_own_spelling(box, written, text):
    assert Paper(box).print(written).read() == [BoxReading(text)]


@pytest.mark.parametrize(
    ("box", "written"),
    [(HEAD, "dogs"), (HEAD, "sew"), (HEAD, "the"), (NUMBER, "no"), (NUMBER, "?"), (NUMBER, "2x")],
)
def test_what_the_box_cannot_hold_is_doubted_and_not_made_to_fit(box, written):
    (reading,) = Paper(box).print(written).read()
    assert reading.doubt
    assert reading.text not in WORDS


@pytest.mark.parametrize("way", glyphs.CROSSINGS)
@pytest.mark.parametrize(("box", "text"), [(NUMBER, "0"), (NUMBER, "0.58"), (HEAD, "dog")])
def test_what_is_crossed_out_is_doubted(way, box, text):
    for seed in range(3):
        paper = Paper(box, seed=seed)
        assert paper.put(paper.hand.crossed_out(text, box.holds, way)).read()[0].doubt


def test_a_line_through_a_whole_table_puts_every_box_it_meets_in_doubt():
    boxes = [replace(NUMBER, x=10 + 21.2 * at, y=4 + 10.2 * at) for at in range(3)]
    readings = Paper(*boxes).print("12").line((8, 3), (75, 35)).read()
    assert all(reading.doubt for reading in readings)


def test_no_doodle_breaks_the_reader_or_passes_for_blank():
    random = Random(0)
    for box in [NUMBER, TICK, BoxToRead(10, 10, 40, 9, "names", WORDS)] * 8:
        paper, start = Paper(box).line((12, 13), (14, 13 + random.choice((0, 3)))), (14, 14)
        for _ in range(random.randrange(6)):
            end = (random.uniform(5, 55), random.uniform(5, 25))
            paper.line(random.choice((start, end)), end)
        assert paper.read() != [BLANK]


def test_two_lines_are_doubted():
    paper = Paper(NUMBER).print("25", height=4.8).print("31", y=14.2, height=4.8)
    assert "two lines" in paper.read()[0].doubt


def test_ink_over_the_edge_is_kept_and_doubted():
    (reading,) = Paper(NUMBER).print("36", y=15.5, height=6).read()
    assert (reading.text, "edge" in reading.doubt) == ("36", True)


def test_a_word_may_run_over_the_edge_unless_it_has_a_digit():
    assert Paper(HEAD).print("ROOT", y=15.5, height=6).read() == [BoxReading("ROOT")]
    assert "edge" in Paper(HEAD).print("C1", y=15.5, height=6).read()[0].doubt


def test_a_scribble_beside_a_word_is_doubted_though_the_recogniser_passes_over_it():
    for seed in range(8):
        paper = Paper(HEAD, seed=seed)
        paper.put(paper.hand.crossed_out("dog", "head", "scribble"), width=13)
        assert paper.print("ROOT", x=24, width=14).read()[0].doubt == CROSSED_OUT


def test_ink_between_two_boxes_is_doubted_in_both():
    readings = Paper(NUMBER, NEXT).print("8", x=28, width=5).read()
    assert all(reading.doubt for reading in readings)


def test_a_one_that_lies_in_the_gutter_leaves_neither_box_blank():
    readings = Paper(NUMBER, NEXT).line((30.6, 12), (30.6, 17)).read()
    assert all(reading.doubt for reading in readings)


def test_a_minus_sign_that_touches_the_frame_is_kept():
    paper = Paper(NUMBER).print("7", x=13, width=5).line((10, 14.5), (12.4, 14.5))
    assert paper.read() == [BoxReading("-7")]


def test_a_minus_sign_outside_the_box_is_doubted():
    paper = Paper(NUMBER).print("7", width=5).line((7, 14.5), (9.1, 14.5))
    assert paper.read()[0].doubt


@pytest.mark.parametrize("pen", PENS)
def test_a_lone_stroke_is_never_blank(pen):
    for seed in range(4):
        assert Paper(NUMBER, seed=seed, pen=pen).write("1").read() != [BLANK]


def test_faint_pencil_is_read_under_a_shadow():
    paper = Paper(NUMBER, NEXT, pen="faint pencil").print("5.25")
    paper.page = (paper.page * np.linspace(0.5, 1, 40 * SCALE)[:, None]).astype(np.uint8)
    assert paper.read() == [BoxReading("5.25"), BLANK]


def test_dust_is_blank_but_a_small_mark_is_doubted():
    assert Paper(NUMBER).line((15, 14), (15.1, 14)).read() == [BLANK]
    assert Paper(NUMBER).line((15, 14), (15.6, 14.6)).read()[0].doubt


def test_where_writing_has_faded_to_specks_no_blank_is_trusted():
    paper = Paper(NUMBER, NEXT, replace(NUMBER, x=52.4))
    for x in (14, 16, 35, 38):
        paper.line((x, 14), (x, 14))
    assert all(reading.doubt for reading in paper.read())


def test_a_box_is_found_a_little_off_its_place_and_not_taken_for_its_neighbour():
    paper = Paper(NUMBER, NEXT, replace(NUMBER, y=20.2)).print("64")
    paper.page = np.roll(paper.page, (-7, 7), axis=(0, 1))
    assert paper.read() == [BoxReading("64"), BLANK, BLANK]


def test_a_long_box_on_bent_paper_is_still_blank():
    paper = Paper(BoxToRead(10, 10, 150, 9, "names", WORDS))
    down, across = np.indices(paper.page.shape, np.float32)
    down += 6 * np.sin(across / (170 * SCALE) * np.pi) - 3
    paper.page = cv2.remap(paper.page, across, down, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    assert paper.read() == [BLANK]


@pytest.mark.parametrize("blur", [0.8, 1.4, 1.7])
def test_unused_boxes_stay_blank_in_a_blurred_jpeg_at_170_dpi(blur):
    boxes = [replace(NUMBER, x=10 + 21.2 * (at % 8), y=10 + 10.2 * (at // 8)) for at in range(16)]
    scale = 170 / 25.4
    page = np.full((round(40 * scale), round(195 * scale)), 255, np.uint8)
    for box in boxes:
        corners = np.array([(box.x, box.y), (box.x + box.width, box.y + box.height)]) * scale
        cv2.rectangle(page, *corners.astype(int).tolist(), 60, 2)
    page = cv2.GaussianBlur(page, (0, 0), blur)
    jpeg = cv2.imencode(".jpg", page, [cv2.IMWRITE_JPEG_QUALITY, 50])[1]
    assert set(read_boxes(cv2.imdecode(jpeg, cv2.IMREAD_GRAYSCALE), scale, boxes)) == {BLANK}


@pytest.mark.parametrize("row", range(114, 119))
def test_a_frame_that_was_straightened_in_steps_is_still_blank(row):
    paper = Paper(NUMBER)
    paper.page[row:] = np.roll(paper.page[row:], 2, axis=1)
    assert paper.read() == [BLANK]


def test_a_box_that_is_covered_or_inked_over_is_not_blank():
    for grey, grown in ((245, 1), (20, -0.5)):
        paper = Paper(NUMBER)
        corners = _pixel(10 - grown, 10 - grown), _pixel(30 + grown, 19 + grown)
        cv2.rectangle(paper.page, *corners, grey, cv2.FILLED)
        assert paper.read()[0].doubt


@pytest.mark.parametrize("scale", [6, 12])
def test_a_page_may_come_at_another_scale(scale):
    assert Paper(NUMBER, NEXT).print("-1.5").read(scale) == [BoxReading("-1.5"), BLANK]


@pytest.mark.parametrize("seed", range(6))
def test_a_tick_or_a_cross_counts_unless_it_is_scribbled_out(seed):
    assert Paper(TICK, seed=seed).write("x").read() == [BoxReading("x")]
    paper = Paper(TICK, seed=seed)
    assert paper.put(paper.hand.crossed_out("x", "tick")).read()[0].doubt


def test_prose_is_only_told_from_blank_and_rough_work_is_not_looked_at():
    ruled = BoxToRead(10, 10, 174, 9, "writing")
    paper = Paper(ruled, replace(ruled, y=20.2), pen="pencil").write("it is scaled")
    assert paper.read() == [BoxReading(WRITTEN), BLANK]
    assert Paper(replace(NUMBER, holds="rough")).print("12").read() == [BLANK]
