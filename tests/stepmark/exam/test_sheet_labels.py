import pytest

from stepmark.exam.built_exam import at_work_in
from stepmark.exam.sheet_labels import sheet_label


@pytest.mark.parametrize(
    ("question", "step", "label"),
    [
        ("q2", "total", "2(b) total"),
        ("q2", "", "Question 2"),
        ("q1", "greedy9", "q1.greedy9"),
        ("gone", "total", "gone.total"),
    ],
)
def test_a_step_goes_by_its_place_on_the_sheet_if_it_has_one(built, question, step, label):
    with at_work_in(built.folder / "exam") as session:
        exam = session.exam()
    assert sheet_label(exam.definition, exam.sheets[0], question, step) == label
