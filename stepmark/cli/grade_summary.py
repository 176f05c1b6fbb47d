"""What the commands say once the class is marked."""

from pathlib import Path
from typing import TYPE_CHECKING

from exercises.errors import counted
from stepmark.cli.output import command_line, say
from stepmark.name_list import listed

if TYPE_CHECKING:
    from stepmark.jobs.grade import GradeReport

UNMARKED = {
    "pending": "Waiting for a person",
    "missing": "Present, but their script is missing",
    "unknown": "Nothing from",
    "absent": "Absent",
    "excused": "Excused",
}


def summarise(report: "GradeReport", folder: Path) -> None:
    from stepmark.exam.matcher import unmatched_code

    tallies, out_of = report.marks.tallies, report.marks.exam.definition.points
    totals = [tally.total for tally in tallies if tally.total is not None]
    average = f"; the mean is {sum(totals) / len(totals):.1f} of {out_of:g}" if totals else ""
    say(f"Marked {len(totals)} of {counted(len(tallies), 'student')}{average}.")
    for status, words in UNMARKED.items():
        ids = [tally.student for tally in tallies if tally.status == status]
        if ids and (status != "unknown" or len(ids) < len(tallies)):
            say(f"{words}: {listed(ids)}")
    tell_of_lateness(report)
    if overtaken := report.marks.overtaken:
        say(f"Released before their latest submission or decision: {listed(overtaken)}")
    if report.conflicts:
        say(f"Submissions compete, and wait for your choice: {listed(report.conflicts)}")
    for each in report.marks.unmatched:
        named = f", which gives the id {each.student}" if each.student else ""
        say(f"Kept as {unmatched_code(each.number)}, with no student: {each.source}{named}")
    if report.alike:
        alike = counted(report.alike, "script")
        say(f"Working that fits a classmate's variant: {alike}. The report has the cells.")
    say(f"Gradebook:   {folder / 'results' / 'gradebook.csv'}")
    if any(tally.scores for tally in tallies):
        say(f"Report:      {folder / 'results' / 'report.html'}")
        skipped = f"skipped; `{command_line('grade', folder)}` makes it"
        say(f"Feedback:    {folder / 'results' / 'feedback' if report.has_feedback else skipped}")


def tell_of_lateness(report: "GradeReport") -> None:
    from stepmark.exam.scripts import counting
    from stepmark.lms.origins import is_flagged_late

    groups: dict[str, list[str]] = {}
    for case, tally in zip(report.marks.cases, report.marks.tallies, strict=True):
        attempt = counting(case, tally)
        if tally.late and tally.late.seconds:
            groups.setdefault("Late", []).append(case.student.id)
        elif attempt and is_flagged_late(attempt.source):
            words = "Flagged late by the LMS, which gives no time, so nothing is taken off"
            groups.setdefault(words, []).append(case.student.id)
        elif tally.late:
            words = "The time of handing in is not known, so nothing is taken off"
            groups.setdefault(words, []).append(case.student.id)
    for words, ids in groups.items():
        say(f"{words}: {listed(ids)}")


def _has_boxes_waiting(report: "GradeReport") -> bool:
    from stepmark.exam.scripts import PENDING, counting

    return any(
        steps and tally.scores.get(question) == PENDING
        for case, tally in zip(report.marks.cases, report.marks.tallies, strict=True)
        if (attempt := counting(case, tally))
        for question, steps in attempt.waiting.items()
    )


def what_next(report: "GradeReport", folder: Path) -> str:
    from stepmark.exam.matcher import unmatched_code

    statuses = {tally.status for tally in report.marks.tallies}
    if report.marks.unmatched:
        code = unmatched_code(report.marks.unmatched[0].number)
        return f"say whose {code} is, with `{command_line('assign', folder, code, 'ID')}`"
    if report.intake.set_aside:
        return "mend what was set aside, and grade it again"
    if report.conflicts:
        choosing = command_line("choose", folder, report.conflicts[0])
        return f"see the submissions that compete, and say which counts, with `{choosing}`"
    if report.marks.overtaken:
        regrading = command_line("regrade", folder)
        return f"released marks change only with a regrade, so run `{regrading}`"
    if _has_boxes_waiting(report):
        return (
            f"run `{command_line('serve', folder)}`, open your link, and go through Scanned boxes"
        )
    if "pending" in statuses:
        blank = command_line("override", folder, "--blank", "marks.csv")
        return f"mark what waits for you; `{blank}` lists it"
    if "marked" not in statuses:
        return f"give the students' files, as in `{command_line('grade', folder, 'ANSWERS')}`"
    if all(tally.is_released for tally in report.marks.tallies if tally.scores):
        if not report.has_feedback:
            return f"make the feedback with `{command_line('grade', folder)}`"
        return "send each student their feedback, and export the grades with `stepmark export`"
    release = f"freeze the marks with `{command_line('release', folder)}`"
    if report.to_review:
        review = folder / "results" / "review.csv"
        return f"look over {counted(report.to_review, 'answer')} in {review}, then {release}"
    return release
