"""How hard each question and step was, and which misconceptions the class holds."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from statistics import StatisticsError, correlation, fmean

from grader.unnamed_mistakes import Answer, Way, patterns
from stepmark.exam.scripts import Result
from stepmark.exam.tallies import Shown, Tally
from templates.marked_script import MarkedStep
from templates.report.class_report import Example, Item, Misconception, UnnamedMistake

# With fewer scripts than this, a correlation is mostly noise.
LEAST_TO_CORRELATE = 10

EXAMPLES = 3
WAYS_IN_WORDS: dict[Way, str] = {
    "sign": "The opposite sign",
    "transposed": "Transposed",
    "reversed": "In reverse order",
    "factor": "The right answer times {}",
    "offset": "Off by {}",
}

# The labels on the sheet, such as "4(b)", by question and step.
Labels = Mapping[tuple[str, str], str]
# One student's share of an item's marks, and their marks on the other questions.
Row = tuple[float, float]


def items(tallies: Sequence[Tally], titles: Mapping[str, str]) -> list[Item]:
    """Each question, with its steps, over the scripts in which it was set, chosen and marked."""
    found = []
    for question, title in titles.items() if any(each.scores for each in tallies) else ():
        earned = [each.shares[question] for each in tallies if question in each.shares]
        steps: dict[str, list[Row]] = defaultdict(list)
        # Follow-through ties a question's steps together, so each is set against other questions.
        for _, own, rest in earned:
            for name, share in own.items():
                steps[name].append((share, rest))
        parts = [_item(name, "", rows) for name, rows in steps.items() if len(steps) > 1]
        found.append(_item(question, title, [(each.whole, each.rest) for each in earned], parts))
    return found


def _item(name: str, title: str, rows: Sequence[Row], steps: Sequence[Item] = ()) -> Item:
    shares = [share for share, _ in rows]
    try:
        link = correlation(shares, [rest for _, rest in rows])
    except StatisticsError:  # Too few scripts, or all alike.
        link = None
    enough = len(rows) >= LEAST_TO_CORRELATE
    return Item(
        name, title, len(rows), fmean(shares) if rows else None, link if enough else None, steps
    )


def misconceptions(
    tallies: Sequence[Tally], results: Sequence[Result], titles: Mapping[str, str], labels: Labels
) -> list[Misconception]:
    """The most widely held first. A student counts once, however often they showed one."""
    shown: dict[tuple[str, str], list[tuple[int, Shown]]] = defaultdict(list)
    for at, tally in enumerate(tallies):
        for each in tally.mistakes:
            shown[each.question, each.mistake].append((at, each))
    held = []
    for (question, name), found in shown.items():
        students, (first, where) = [tallies[at].student for at in dict(found)], found[0]
        step = _step_of(results[first], where)
        places = sorted({labels.get((question, each.step), each.place) for _, each in found})
        about = name, question, titles[question], step.explanation
        held.append(Misconception(*about, students, step.heading, places))
    return sorted(held, key=lambda each: (-len(each.students), each.question, each.name))


def _step_of(result: Result, shown: Shown) -> MarkedStep:
    assert result.script
    (question,) = (each for each in result.script.questions if each.id == shown.question)
    return next(step for step in question.steps if step.name == shown.step)


def unnamed_mistakes(
    tallies: Sequence[Tally], titles: Mapping[str, str], labels: Labels
) -> list[UnnamedMistake]:
    """Ways in which many students are wrong at one step, and that no named mistake explains."""
    wrong: dict[tuple[str, str], dict[str, Answer]] = defaultdict(dict)
    scripts = Counter(question for tally in tallies for question in tally.scores)
    for tally in tallies:
        for question, (step, answer) in tally.unexplained.items():
            wrong[question, step][tally.student] = answer
    found = [
        UnnamedMistake(
            titles[name],
            labels.get((name, step_name), step_name),
            WAYS_IN_WORDS[each.way].format(f"{each.size:.6g}".replace("-", "−")),
            each.students,
            [_example(student, answers[student]) for student in each.students[:EXAMPLES]],
        )
        for (name, step_name), answers in wrong.items()
        for each in patterns(answers, scripts[name])
    ]
    return sorted(found, key=lambda each: (-len(each.students), each.place))


def _example(student: str, answer: Answer) -> Example:
    def in_rows(texts: list[str]) -> str:
        starts = range(0, len(texts), answer.width)
        return "; ".join(" ".join(texts[at : at + answer.width]) for at in starts)

    wrote = in_rows([cell.written or "_" for cell in answer.cells])
    return Example(student, wrote, in_rows([cell.own or cell.key for cell in answer.cells]))
