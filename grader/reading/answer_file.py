"""Reading the plain-text answer file: a student's id, then one `question.step:` per answer."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

from exercises.engine.pasted_text import unfenced
from exercises.engine.shapes import Shape
from exercises.engine.shapes.writing import PROSE
from exercises.engine.validation import validated
from exercises.errors import InputError, quoted
from grader.reading.expectations import expected_shape
from grader.reading.submission import Found, Received, SetAside, Submission

STEP_CODE = r"([A-Za-z0-9][\w-]*) ?\. ?([A-Za-z]\w*)"
MOST_LINES = 20_000
LONGEST_HINT = 5000

_ANSWER = re.compile(rf"{STEP_CODE}(?:\s*[:=：]|\s|$)(.*)")
_CODE_IN_PROSE = re.compile(r"([\w-]+)\.[A-Za-z]\w*\s*([:=：])")
_HINTED_QUESTION = re.compile(r"^# ?expects:.*\n[ \t]*([\w-]+)\.", re.MULTILINE)
_HEADER = re.compile(r"(student|student id|id|sheet|name)\s*[:=：](.*)", re.IGNORECASE)
_HINT = re.compile(r"#\s*(expects|names|columns):(.*)", re.IGNORECASE)
_WORD_PIECES = re.compile(r"(##\w+,?\s*)+")
_COMMENT = re.compile(r"\s#\s")
_WORD_END = re.compile(r"[\s:]")


@dataclass
class Entry:
    """`expects`, `names` and `columns` are the comments above the answer."""

    line: int
    question: str
    step: str
    expects: str
    names: str
    columns: str
    lines: list[str]

    @property
    def shape(self) -> Shape | None:
        """What the `expects` comment describes. Marking never uses it; `stepmark check` does."""
        return expected_shape(self.expects, self.names, self.columns)

    @property
    def code(self) -> str:
        return f"{self.question}.{self.step}"

    @property
    def is_prose(self) -> bool:
        return self.expects == PROSE or (self.step.lower() == "answer" and not self.shape)

    @property
    def text(self) -> str:
        """Empty if nothing was typed beside the printed row labels."""
        lines = [line for line in self.lines if line]
        is_untouched = not self.is_prose and all(line.endswith(":") for line in lines)
        return "" if is_untouched else "\n".join(lines)


@dataclass
class AnswerFile:
    header: dict[str, str] = field(default_factory=dict)
    entries: dict[str, Entry] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)


def parse_answer_file(text: str, place: str, questions: Collection[str] = ()) -> AnswerFile:
    """`questions` are the exam's ids, in lower case, where the exam is at hand."""
    parsed, entries, hints = AnswerFile(), list[Entry](), dict[str, str]()
    in_prose, lines = False, unfenced(text).splitlines()
    if len(lines) > MOST_LINES:
        raise InputError(f"{place}: an answer file has at most {MOST_LINES:,} lines.")
    questions = {*questions, *map(str.lower, _HINTED_QUESTION.findall("\n".join(lines)))}
    for number, line in enumerate(lines, 1):
        line = line.strip().strip("\ufeff\u200b\x1a")
        is_comment = line[:1] == "#"
        if is_comment and (hint := _HINT.match(line)):
            hints[hint[1].lower()] = hint[2].strip()[:LONGEST_HINT]
        if in_prose and _goes_on_with_prose(line, hints, entries[-1], questions):
            entries[-1].lines.append(line)
            continue
        # "##ing" is a word piece, and no comment.
        if not line or (is_comment and not _WORD_PIECES.fullmatch(line)):
            continue
        if not entries and (header := _HEADER.match(line)):
            name = header[1].lower()
            parsed.header[name if name in ("sheet", "name") else "student"] = header[2].strip()
            continue
        whole, line = line, (_COMMENT.split(line)[0] if "#" in line else line).strip()
        if (answer := _ANSWER.match(line)) and not _is_a_word_of(hints, line):
            told = hints.pop("expects", ""), hints.get("names", ""), hints.pop("columns", "")
            entries.append(Entry(number, answer[1], answer[2], *told, [answer[3].strip()]))
            if in_prose := entries[-1].is_prose:
                entries[-1].lines[0] = whole[answer.start(3) :].strip()
        elif entries:
            entries[-1].lines.append(line)
        else:
            parsed.problems.append(f"{place}, line {number}: {quoted(line)} belongs to no step.")
    if not entries:
        raise InputError(f"{place}: this is not an answer file: no line starts like 'q1.total:'.")
    for entry in entries:
        _keep_latest(parsed, entry, place)
    return parsed


def _goes_on_with_prose(
    line: str, hints: dict[str, str], essay: Entry, questions: Collection[str]
) -> bool:
    """In prose, "dogs. They" and "q.k = 3" are no step's code, and "##ing" is no comment."""
    if "expects" in hints or re.match(r"#(\s|$)", line):
        return False
    if not (code := _CODE_IN_PROSE.match(line)):
        return True
    question = code[1].lower()
    is_a_question = question in questions or re.fullmatch(r"q\d+", question)
    # The file that is handed out has a colon after each code, so there "q1.k = 3" is a formula.
    return not is_a_question or (code[2] == "=" and essay.expects == PROSE)


def _is_a_word_of(hints: dict[str, str], line: str) -> bool:
    """A word such as `example.com` looks like a step's code."""
    return _WORD_END.split(line, 1)[0] in hints.get("names", "").split()


def _keep_latest(parsed: AnswerFile, entry: Entry, place: str) -> None:
    earlier = parsed.entries.setdefault(entry.code.lower(), entry)
    if earlier is not entry and entry.text:
        if earlier.text not in ("", entry.text):
            parsed.problems.append(
                f"{place}, lines {earlier.line} and {entry.line}: {entry.code} is answered twice; "
                "only the later answer is used."
            )
        if not entry.shape:
            entry.expects, entry.names = earlier.expects, earlier.names
            entry.columns = earlier.columns
        parsed.entries[entry.code.lower()] = entry


def read_answer_file(text: str, place: str, questions: Collection[str] = ()) -> Found:
    parsed = parse_answer_file(text, place, questions)
    answers: dict[str, dict[str, str]] = {}
    for entry in parsed.entries.values():
        if entry.text:
            answers.setdefault(entry.question, {})[entry.step] = entry.text
    fields = {"student": "", "answers": answers} | parsed.header
    yield Received(place, validated(Submission, fields, place))
    yield from map(SetAside, parsed.problems)
