from pathlib import Path

import pytest

from tests.docs.manual import ROOT, WALKTHROUGHS, Code, code_in, name_of
from tests.docs.walkthrough import follow

PAGE = ROOT / "docs" / "walkthroughs" / "first-exam.md"


@pytest.fixture(autouse=True)
def empty_folder(tmp_path_factory, monkeypatch):
    monkeypatch.chdir(tmp_path_factory.mktemp("empty"))
    monkeypatch.setenv("STEPMARK_HOME", str(tmp_path_factory.mktemp("home")))


@pytest.mark.slow
@pytest.mark.parametrize("page", WALKTHROUGHS, ids=name_of)
def test_a_newcomer_can_follow_it_from_an_empty_folder(page):
    for code in code_in(page):
        follow(code)
    assert any(Path().rglob("stepmark.db"))


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("sh", "stepmark build exam.toml --variants 1 --out midterm\n"),
        ("console", "$ stepmark kinds viterbi\nno such line\n"),
        (None, "stepmark grade --quickly"),
    ],
)
def test_a_step_that_would_fail_a_reader_is_caught(language, text):
    with pytest.raises(AssertionError):
        follow(Code(PAGE, 1, language, text))
