import pytest

from stepmark.course import kept_standings
from tests.support.courses import build_course, key_of, march, write_course


@pytest.mark.slow
def test_a_hand_in_has_only_its_own_assignment_read_again(desk, serve_course, monkeypatch):
    write_course(desk)
    build_course(desk)
    served, read, summary = serve_course(), [], kept_standings.class_summary
    served.clock.time = march(3)
    staff = served.client("instructor")
    staff.get("/staff/gradebook.csv")

    def noting(session):
        read.append(session.folder.root.name)
        return summary(session)

    monkeypatch.setattr(kept_standings, "class_summary", noting)
    served.client().post(f"{served.link('007')}/hw2/submit", json=key_of("hw2"))
    for _ in range(2):
        assert staff.get("/staff/gradebook.csv").text.splitlines()[1].endswith(",,10,100")
    assert read == ["hw2"]
