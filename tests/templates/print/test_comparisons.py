from random import Random

import pytest

from grader.marking.cell_marks import MarkedCell
from templates.marked_script import MarkedStep
from templates.print.comparisons import comparisons
from templates.print.figures import PAGE_WIDTH


def step_with(cells, width=1, unread=False):
    return MarkedStep("s", "0", "1", "wrong", None, "", [], [], "", "", cells, width, unread)


def rows_of(table):
    rows = {}
    for text, _, _, _, y in table.labels:
        rows.setdefault(y, []).append(text)
    return list(rows.values())


def test_a_vector_has_the_key_under_the_answer():
    cells = [
        MarkedCell("", "a", "-1", "-1", "", "right"),
        MarkedCell("", "b", "", "2", "", "blank"),
    ]
    (table,) = comparisons(step_with(cells, 2))
    assert rows_of(table) == [["a", "b"], ["Your answer", "−1", "blank"], ["Key", "−1", "2"]]
    assert [verdict for verdict, *_ in table.shaded] == ["right"]


def test_labelled_rows_have_the_key_and_the_students_own_value_beside_them():
    cells = [
        MarkedCell("ROOT->a", "", "3", "4", "3", "follows"),
        MarkedCell("a->b", "", "", "5", "", "blank"),
    ]
    (table,) = comparisons(step_with(cells, unread=True))
    assert rows_of(table) == [
        ["Your answer", "Key", "From your own values"],
        ["ROOT → a", "3", "4", "3"],
        ["a → b", "not read", "5"],
    ]


@pytest.mark.parametrize("seed", range(30))
def test_every_letter_of_any_answer_is_on_the_page(seed):
    random = Random(seed)
    height, width = random.choice([1, 2, 40]), random.choice([1, 3, 12])

    def written():
        return " ".join("Q" * random.choice([1, 4, 60]) for _ in range(random.randint(1, 3)))

    cells = [
        MarkedCell(f"row {y}" * (height > 1), str(x), written(), "1", "", "wrong")
        for y in range(height)
        for x in range(width)
    ]
    tables = comparisons(step_with(cells, width))
    shown = "".join(text for table in tables for text, *_ in table.labels)
    assert shown.count("Q") == sum(cell.written.count("Q") for cell in cells)
    for table in tables:
        assert table.height < 200
        assert all(x + across <= PAGE_WIDTH + 0.1 for _, x, _, across, _ in table.shaded)
