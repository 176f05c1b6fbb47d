from tests.conftest import EXAM


def test_review_does_not_call_a_step_partial_for_an_earlier_wrong_method(desk):
    desk.write("exam.toml", f"method_cost = 0.8\n{EXAM}")
    desk.build("--no-keys")
    in_bits = {"q2": {"losses": [0.32, 0.51, 0.15], "total": 0.98}}
    desk.write("in/007.json", {"student": "007", "answers": in_bits})
    desk.grade("in", "--no-feedback")
    record = " ".join(desk.run("review", "exam", "007").split())
    assert "method cost 0.98 Right, given your own earlier values." in record
