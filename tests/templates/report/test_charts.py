from base64 import b64decode
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from templates.report.charts import BLUE, ORANGE, QuestionRow, bins, histogram, question_bars


def bars(svg, colour):
    """Each bar's left, width and height."""
    return [
        tuple(float(bar.get(name).rstrip("%")) for name in ("x", "width", "height"))
        for bar in ElementTree.fromstring(svg).findall(f"{{*}}rect[@fill='{colour}']")
    ]


def spoken(svg):
    return ElementTree.fromstring(svg).get("aria-label")


def test_the_histogram_draws_and_says_how_many_students_have_each_total():
    svg = histogram([0, 12, 12.5, 19, 20, 20], out_of=20)
    assert spoken(svg) == (
        "Students by total, out of 20. 0 to 1: 1 student; 12 to 13: 2 students; "
        "19 to 20: 3 students."
    )
    heights = [height for *_, height in bars(svg, BLUE)]
    assert [height / heights[0] for height in heights] == pytest.approx([1, 2, 3], abs=0.01)


@given(st.lists(st.floats(0, 150), min_size=1), st.floats(0, 120))
def test_every_student_is_in_a_bin_even_with_bonus_marks(totals, out_of):
    found = bins(totals, out_of)
    assert sum(each.students for each in found) == len(totals)
    assert len(found) <= 20 and found[-1].high >= max(totals)


def test_a_negative_discrimination_points_left_and_an_unknown_one_has_no_bar():
    svg = question_bars(
        [QuestionRow("1", 0.5, 0.6), QuestionRow("<2>", 1, -0.3), QuestionRow("3", 0, None)]
    )
    (zero, positive, _), (left, negative, _) = bars(svg, ORANGE)
    assert (left + negative, 2 * negative) == pytest.approx((zero, positive), abs=0.02)
    assert [width for _, width, _ in bars(svg, BLUE)] == [15, 30, 0]
    assert "Question <2>: 100% of the marks earned, discrimination -0.30;" in spoken(svg)


def test_a_users_report_template_still_gets_the_charts_as_pictures(desk):
    desk.write("mine/report.html.j2", "{{ pictures.scores }}")
    desk.write("exam.toml", 'templates = "mine"\n' + desk.read("exam.toml"))
    desk.build("--no-keys")
    desk.grade(desk.write("a.json", {"student": "007", "answers": {"q2": {"total": 1}}}))
    kind, picture = desk.read("exam/results/report.html").split(",")
    assert kind == "data:image/svg+xml;base64"
    assert "1 student" in spoken(b64decode(picture))
