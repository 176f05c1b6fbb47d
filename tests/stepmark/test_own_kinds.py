import pickle
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nltk
import numpy as np
import pytest
from scipy.special import softmax

import stepmark
from exercises import catalogue
from exercises.engine.problem import key_steps
from grader.audit.targets import missed_targets
from grader.audit.trials import run_trials
from tests.support.variety import every_difficulty, verdicts

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples" / "edit-distance"
FILE = str(EXAMPLE / "edit_distance.py")
CAT = {"source": "cat", "target": "cart"}


@pytest.fixture
def author(desk):
    for name in ("edit_distance.py", "exam.toml"):
        desk.write(name, (EXAMPLE / name).read_text("utf-8"))
    return desk


def in_a_new_process(*words):
    """One that has never loaded the kind."""
    code = f"import sys; sys.path[0] = {str(ROOT)!r}; from stepmark.cli.main import main; main()"
    done = subprocess.run([sys.executable, "-c", code, *words], capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


@every_difficulty
def test_the_example_agrees_with_nltk(difficulty):
    """nltk charges 1 for either gap. Insertions less deletions is fixed, so that is enough."""
    for seed in range(30):
        problem = stepmark.generate(FILE, seed, difficulty)
        given = problem.givens
        gap, tilt = (given.insert + given.delete) / 2, (given.insert - given.delete) / 2
        for i in range(1, len(given.source) + 1):
            row = [
                gap * nltk.edit_distance(given.source[:i], given.target[:j], given.substitute / gap)
                + tilt * (j - i)
                for j in range(1, len(given.target) + 1)
            ]
            assert problem.key()[f"row{i}"] == pytest.approx(row)
        assert problem.key()["distance"] == pytest.approx(row[-1])


@every_difficulty
def test_the_example_is_marked_fairly(difficulty):
    trials = run_trials(lambda seed: stepmark.generate(FILE, seed, difficulty), range(18))
    assert list(map(str, missed_targets(trials))) == []


def test_the_example_follows_through_and_names_mistakes():
    problem = stepmark.problem(FILE, CAT)
    answers = {"row1": "2 3 4 5", "row2": "3 2 3 4", "row3": "4 3 4 3", "distance": 3}
    marks = stepmark.mark(problem, answers)
    assert marks.steps["row1"].mistake == "charges-match"
    assert list(verdicts(marks).values()) == ["wrong", *["follow-through"] * 3]


def test_the_example_refuses_an_empty_word():
    with pytest.raises(stepmark.InputError, match="1 to 12 letters"):
        stepmark.problem(FILE, CAT | {"target": ""})


def test_a_problem_of_an_own_kind_can_be_pickled():
    problem = stepmark.generate(FILE, 1)
    assert pickle.loads(pickle.dumps(problem)).key() == problem.key()


def test_the_example_is_shown_and_drilled(author, monkeypatch):
    monkeypatch.setenv("STEPMARK_HOME", str(author.folder / "home"))
    problem = stepmark.generate("edit_distance.py", 4)
    assert problem.givens.source in author.run("show", "edit_distance.py", "--seed", 4)
    first, *rest = (
        " ".join(f"{c:g}" for c in a.cells.values()) for a in key_steps(problem).values()
    )
    typed = "\n".join(["?", first, *rest, ""])
    shown = author.run("drill", "edit_distance.py", "--seed", 4, typed=typed)
    assert "Take the cheapest of three ways in." in shown
    assert shown.count("Right") == len(problem.key())


def test_a_class_is_marked_after_the_file_is_deleted_and_the_exam_moved(author):
    author.write("roster.csv", "id,name\n" + "".join(f"s{n},Student {n}\n" for n in range(20)))
    author.build("--no-keys")
    assert len(author.files("exam/handout/*.pdf")) == 20
    assert "edit_distance.py" not in author.read("exam/handout/s0.txt")
    for student, problems in author.problems().items():
        answers = {name: problem.key() for name, problem in problems.items()}
        if student == "s7":
            answers["q2"]["distance"] += 1
        author.write(f"in/{student}.json", {"student": student, "answers": answers})
    Path("edit_distance.py").unlink()
    shutil.move("exam", "elsewhere")
    status, said = in_a_new_process("grade", "elsewhere", "in")
    assert status == 0, said
    shutil.move("elsewhere", "exam")
    assert author.totals() == {f"s{n}": "13" if n == 7 else "14" for n in range(20)}


def test_the_example_prints_its_key_from_any_folder(desk):
    desk.run("build", EXAMPLE / "exam.toml", "--variants", 1, "--out", "exam")
    assert len(desk.files("exam/keys/*.pdf")) == 1
    (problems,) = desk.problems().values()
    assert problems["q2"].key()["distance"] == 1


SOUND = """\
import numpy as np
from stepmark import *

class Givens(Conventions):
    n: int

def draw(random, difficulty, options):
    return Givens.drawn(options, n=random.randint(2, 999))

def statement(given):
    return [say("Take %s.", given.n)]

def work(given, ask):
    twice = ask(Step("twice", say("Double it."), Number()), 2 * given.n)
    both = [twice, 1]
    ask(Step("pair", say("Pair it."), Grid(("a", "b"))), both)

KIND = Kind(name="doubling", title="Doubling", summary="Twice a number",
            givens=Givens, draw=draw, statement=statement, work=work)
"""

FAULTS = [
    ("def draw(random, difficulty, options):", "def draw(random", 7, "never closed"),
    ("import numpy as np", "import no_such_module", 1, "ModuleNotFoundError"),
    ("import numpy as np", "raise SystemExit(0)", 1, "SystemExit"),
    ("random.randint(2, 999)", "1 // 0", 8, "ZeroDivisionError"),
    ("random.randint(2, 999)", "'many'", 8, "field 'n'"),
    ("[twice, 1]", "[twice, given.m]", 15, "AttributeError"),
    ("def work(given, ask):", "def work(given):", 13, "TypeError"),
    ("def work(given, ask):", "def work(given, ask):\n    return 1", 13, "asks nothing"),
    ("KIND =", "kind =", 19, "must end with `KIND"),
    ('say("Double it.")', "7", 14, "must be text, or made by say"),
    ("[twice, 1]", "[twice, 1, 2]", 16, "is a list of 3 numbers, but its shape has a list of 2"),
    ("2 * given.n", "[given.n]", 14, "but its shape has one number"),
    ("2 * given.n", "given.n / 7919", 14, "slack=1"),
    ("2 * given.n", "np.log(-given.n)", 14, "undefined"),
    ('"pair"', '"Twice"', 16, "two steps are named"),
    ('"pair"', '"the pair"', 16, "cannot name a step"),
    ("Number()", "Number", 14, "must be a shape, such as Number()"),
    ('("a", "b")', '["a", "b"]', 16, "tuple of strings"),
    ('("a", "b")', "()", 16, "no boxes"),
    ("Number()", "Number(), hints='Add.'", 14, "hints"),
    ('Grid(("a", "b"))), both', 'Choice(("a", "b"))), "c"', 16, "not among its options"),
    ("both)", "both, {'halves': both})", 16, "from each Mistake"),
    ("both)", "both, {Mistake('halves', 'No.'): 1})", 16, "value of 'halves'"),
    ("both)", "both, lambda: {Mistake('halves', 'No.'): 1 // 0})", 16, "ZeroDivisionError"),
    ("both)", "both, working=lambda: ['Add.'])", 16, "Wrap text in say"),
    ("both)", "both, working=[say('Add.')])", 16, "must be a function"),
    ("Givens(Conventions)", "Givens", 18, "inherits from stepmark.Conventions"),
    ("Givens.drawn(options, n=", "dict(n=", 7, "returned a value of type dict"),
    ("n: int", "n: int\n    m: np.ndarray = np.ones(2)", 8, "JSON"),
    ('"doubling"', '"My Kind"', 18, "cannot name a kind"),
    ('title="Doubling", ', "", 18, "title"),
    ('[say("Take %s.", given.n)]', '["Take it."]', 10, "Wrap text in say"),
    ('[say("Take %s.", given.n)]', '"Take it."', 10, "Return a list of blocks"),
    ('say("Take %s.", given.n)', 'Table(["n"], [[given.n]])', 10, "Use str"),
    ('say("Take %s.", given.n)', 'Matrix("A", [[given.n]])', 10, "a Formula as its name"),
    ('say("Take %s.", given.n)', 'Lines(["Take it."])', 10, "made by say"),
]


@pytest.mark.parametrize(("old", "new", "line", "cause"), FAULTS)
def test_an_authors_fault_is_told_with_its_file_and_line(desk, old, new, line, cause):
    desk.write("mine.py", SOUND)
    desk.edit("mine.py", old, new)
    said = " ".join(desk.run("show", "mine.py", "--solution", status=2).split())
    assert f"mine.py, line {line}: " in said
    assert cause in said


def test_an_option_cannot_take_the_name_of_an_exam_files_field(desk):
    source = SOUND.replace("n: int", "n: int\n    points: int = 1")
    desk.write("mine.py", source.replace("givens=Givens", "givens=Givens, options=Givens"))
    with pytest.raises(stepmark.InputError, match=r"mine\.py, line 19: exam files use `points`"):
        stepmark.generate("mine.py")


def test_a_missing_file_is_named(desk):
    assert "absent.py" in desk.run("show", "absent.py", status=2)


def test_a_fault_in_a_worker_keeps_its_line_and_issues_nothing(desk):
    desk.write("mine.py", SOUND.replace("random.randint(2, 999)", "1 // 0"))
    desk.write("exam.toml", 'title = "T"\nseed = "a long secret"\n[[question]]\nkind = "mine.py"')
    status, said = in_a_new_process("build", "exam.toml", "--variants", "20", "--out", "exam")
    assert status == 2
    assert "mine.py, line 8: ZeroDivisionError" in " ".join(said.split())
    assert "Traceback" not in said
    assert not desk.files("exam/*.db")


def test_a_fault_that_only_a_students_value_reaches_is_placed_too(desk):
    desk.write("mine.py", SOUND.replace("[twice, 1]", "[twice, range(9999)[int(twice)]]"))
    with pytest.raises(stepmark.InputError, match=r"mine\.py, line 15: IndexError"):
        stepmark.mark(stepmark.generate("mine.py"), {"twice": 123456})


@pytest.fixture
def installed(desk, monkeypatch):
    """Installs a mock distribution, which registers the kind `doubling`."""

    def forget():
        catalogue._registered.cache_clear()
        catalogue._from_package.cache_clear()
        sys.modules.pop("course_kinds", None)

    def install(source, name="doubling"):
        desk.write("site/course_kinds.py", source)
        info = "site/course_kinds-1.0.dist-info"
        desk.write(f"{info}/METADATA", "Metadata-Version: 2.1\nName: course-kinds\nVersion: 1.0\n")
        desk.write(f"{info}/entry_points.txt", f"[stepmark.kinds]\n{name} = course_kinds:KIND\n")
        monkeypatch.syspath_prepend(desk.folder / "site")
        forget()

    yield install
    forget()


def test_a_package_registers_a_kind_by_entry_point(desk, installed):
    installed(SOUND)
    assert "doubling" in stepmark.kinds()
    assert "doubling: Twice a number" in desk.run("kinds")
    desk.write("exam.toml", 'title = "T"\nseed = "a long secret"\n[[question]]\nkind = "doubling"')
    desk.build("--no-keys")
    desk.grade(desk.write("007.json", desk.perfect("007")))
    assert desk.totals()["007"] == "1"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("import numpy as np", "import no_such_module", "fails to load: ModuleNotFoundError"),
        ('"doubling"', '"tripling"', "with the name doubling"),
        ('"pair"', '"the pair"', "course_kinds.py, line 16: 'the pair' cannot name a step"),
    ],
)
def test_a_packages_fault_is_told_too(installed, old, new, message):
    installed(SOUND.replace(old, new))
    with pytest.raises(stepmark.InputError, match=re.escape(message)):
        stepmark.generate("doubling")


@pytest.mark.parametrize(("name", "is_theirs"), [("edit-distance", True), ("attention", False)])
def test_an_installed_kind_keeps_its_name_against_a_newer_built_in_one(installed, name, is_theirs):
    installed(SOUND.replace('name="doubling"', f'name="{name}"'), name)
    assert ("twice" in stepmark.generate(name).key()) == is_theirs
    assert bool(catalogue.topic_of(name)) != is_theirs


@every_difficulty
def test_the_example_with_expressions_agrees_with_scipy_and_is_marked_fairly(difficulty):
    file = str(ROOT / "examples" / "experts" / "experts.py")
    problem = stepmark.generate(file, 0, difficulty)
    gates = softmax(np.dot(problem.givens.x, problem.givens.W))
    assert problem.solution()["output"] == pytest.approx(gates @ problem.givens.y)
    trials = run_trials(lambda seed: stepmark.generate(file, seed, difficulty), range(8))
    assert list(map(str, missed_targets(trials))) == []
