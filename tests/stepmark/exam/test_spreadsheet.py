import pytest

from exercises.errors import InputError
from stepmark.exam.spreadsheet import read_spreadsheet


def test_times_that_lost_their_format_still_order_the_responses():
    data = b"Timestamp,id,q1.total\n46095.5,007,later\n46095.25,007,earlier\n"
    found = list(read_spreadsheet(data, "form.csv"))
    assert [each.submission.answers["q1"]["total"] for each in found] == ["earlier", "later"]
    assert "2026-03-14 06:00" in found[0].place


@pytest.mark.parametrize(("columns", "rows"), [(6000, 1), (4000, 3000)])
def test_a_table_past_the_limits_is_refused(columns, rows):
    data = b"id,q1.total" + b",x" * columns + b"\n007,1" * rows
    with pytest.raises(InputError, match="past the limit"):
        list(read_spreadsheet(data, "answers.csv"))
