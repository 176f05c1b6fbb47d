from tests.conftest import EXAM


def test_review_does_not_call_a_step_partial_for_an_earlier_wrong_method(desk):
    desk.write("exam.toml", f"method_cost = 0.8\n{EXAM}")
    desk.build("--no-keys")
    in_bits = {"q2": {"losses": [0.32, 0.51, 0.15], "total": 0.98}}
    desk.write("in/007.json", {"student": "007", "answers": in_bits})
    desk.grade("in", "--no-feedback")
    record = " ".join(desk.run("review", "exam", "007").split())
    assert "method cost 0.98 Right, given your own earlier values." in record


def test_a_mark_that_the_instructor_lowered_is_no_method_cost(built):
    slipped = {"q2": {"losses": [0.22, 0.63, 0.11], "total": 0.96}}
    built.write("in/007.json", {"student": "007", "answers": slipped})
    built.grade("in", "--no-feedback")
    built.run("override", "exam", "007", "q2.total", 0.5, "--reason", "No working.")
    assert "partial 0.96 Right, given" in " ".join(built.run("review", "exam", "007").split())
