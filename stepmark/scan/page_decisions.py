"""Staff's decisions about scanned pages. Each updates the submission in the same transaction."""

from dataclasses import replace

from exercises.errors import InputError, quoted
from stepmark.exam.built_exam import BuiltExam, ExamSession, sheet_code
from stepmark.scan.counted_pages import Standing, sheet_pages, writing
from stepmark.scan.crops import turned
from stepmark.scan.loose_ends import SheetPage
from stepmark.scan.trust.submissions import file_scripts
from stepmark.store.corrections import corrections_on, keep_corrections
from stepmark.store.pages import (
    PageAction,
    PageDecision,
    Scan,
    decide_pages,
    decisions_on_pages,
    printed_sheet,
    scan_image,
    scan_numbered,
    scans_on_record,
)
from stepmark.store.records import Sheet, Stamp
from stepmark.store.store import Store


def _scan(store: Store, number: int) -> Scan:
    if scan := scan_numbered(store, number):
        return scan
    raise InputError(f"There is no scan {number}.")


def _in_play(store: Store, sheets: list[str] | None = None) -> list[Scan]:
    return Standing.after(decisions_on_pages(store)).in_play(scans_on_record(store, sheets))


def _record(
    session: ExamSession, decisions: list[PageDecision], sheet: str | None, stamp: Stamp
) -> None:
    with session.store.writing():
        decide_pages(session.store, decisions, stamp)
        file_scripts(session, [sheet] if sheet else [], stamp)


def dismiss(session: ExamSession, number: int, stamp: Stamp) -> str:
    scan = _scan(session.store, number)
    _record(session, [PageDecision("dismiss", number)], scan.sheet, stamp)
    return f"{scan.place} is {'a stray again' if scan.made_from else 'dismissed'}."


def restore(session: ExamSession, number: int, stamp: Stamp) -> str:
    scan = _scan(session.store, number)
    with session.store.writing():
        _refuse_if_placed(session.store, scan.made_from or number, but=number)
        _record(session, [PageDecision("restore", number)], scan.sheet, stamp)
    return f"{scan.place} is back in the pile."


def choose(session: ExamSession, number: int, stamp: Stamp) -> str:
    """Make this scan the one that counts for its page.

    The page's other copies are passed over. So are all scans of a printing of the sheet that has
    its boxes in other places.
    """
    store, chosen = session.store, _scan(session.store, number)
    if chosen.found != "read" or not chosen.sheet:
        raise InputError(f"{chosen.place} is not yet a page of any sheet.")
    boxes = {each.code: each.positions["boxes"] for each in printed_sheet(store, chosen.sheet)[1]}
    with store.writing():
        _refuse_if_placed(store, chosen.made_from or number, but=number)
        passed = [
            PageDecision("pass", scan.number)
            for scan in _in_play(store, [chosen.sheet])
            if scan.found == "read" and scan.number != number
            if scan.page == chosen.page or boxes[scan.layout] != boxes[chosen.layout]
        ]
        _carry_corrections(store, chosen.sheet, chosen)
        _record(session, [*passed, PageDecision("choose", number)], chosen.sheet, stamp)
    return f"{chosen.place} now counts."


def _carry_corrections(store: Store, sheet: str, chosen: Scan) -> None:
    """Copy to the chosen scan the corrections that staff made on other scans of the same paper."""
    same = {s.number for s in scans_on_record(store, [sheet]) if writing(s) == writing(chosen)}
    latest = {each.box: each for each in corrections_on(store, [sheet]) if each.scan in same}
    if carried := [each for each in latest.values() if each.scan != chosen.number]:
        keep_corrections(store, [replace(each, scan=chosen.number) for each in carried])


def waive(session: ExamSession, sheet: str, page: int, is_waived: bool, stamp: Stamp) -> str:
    """Count a missing page as blank, or undo that. If it is scanned later, the scan counts."""
    action: PageAction = "dismiss" if is_waived else "restore"
    with session.store.writing():
        pages = next(sheet_pages(session.store, [sheet_code(sheet)]), None)
        if pages is None or page not in (*pages.missing, *pages.waived):
            raise InputError(f"Page {page} of sheet {quoted(sheet)} is not missing.")
        _record(session, [PageDecision(action, None, pages.sheet, page)], pages.sheet, stamp)
    return f"Page {page} of sheet {pages.sheet} {'counts as blank' if is_waived else 'is missing'}."


def place(
    session: ExamSession,
    exam: BuiltExam,
    number: int,
    whose: str,
    page: int,
    stamp: Stamp,
    anyway: bool = False,
    turns: int = 0,
) -> str:
    """Read a stray scan as the page that a person says it is.

    `whose` is a sheet's code, or the id of a student who has only one sheet. `turns` are the
    quarter turns clockwise that put the scan the right way up.
    """
    from stepmark.scan.copies import keep_page
    from stepmark.scan.page_identity import taken_for

    store, stray, sheet = session.store, _scan(session.store, number), _sheet_named(exam, whose)
    if stray.found not in ("foreign", "unreadable") or not (image := scan_image(store, number)):
        raise InputError(f"{stray.place} is not a stray page that can be assigned.")
    if stray.sheet and (stray.sheet, stray.page) != (sheet.code, page):
        own = SheetPage(exam.by_code[stray.sheet], stray.page)
        raise InputError(f"The code on {stray.place} says that it is {own}.")
    layouts = [e for e in printed_sheet(store, sheet.code)[1] if 1 <= page <= e.positions["pages"]]
    if not layouts:
        raise InputError(f"Sheet {sheet.code} has no page {page}. Its number is at its foot.")
    if stray.is_from_elsewhere and not anyway:
        raise InputError(
            f"{stray.place} may have other problems than sheet {sheet.code}, since {stray.why}. "
            "Right answers would then score nothing. If they are the same, tick “Assign it anyway”."
        )
    sat = stray.layout or next((each.layout for each in sheet_pages(store, [sheet.code])), "")
    layouts.sort(key=lambda layout: layout.code != sat)
    origin = replace(stray, why="", sheet=sheet.code, page=page, made_from=number)
    seen = taken_for(exam.definition, sheet, layouts, turned(image, turns), origin)
    with store.writing():
        _refuse_if_placed(store, number)
        keep_page(store, seen, stamp)
        file_scripts(session, [sheet.code], stamp)
    askew = " It does not fit that page's boxes, so a person must confirm each." * seen.is_askew
    return f"{stray.place} is now {SheetPage(sheet, page)}.{askew}"


def _refuse_if_placed(store: Store, stray: int, but: int = 0) -> None:
    """Refuse to let one stray scan count as two different pages."""
    for scan in _in_play(store):
        if scan.made_from == stray and but not in (scan.number, stray):
            raise InputError(f"{scan.place} is already page {scan.page} of sheet {scan.sheet}.")


def _sheet_named(exam: BuiltExam, typed: str) -> Sheet:
    if sheet := exam.by_code.get(sheet_code(typed)):
        return sheet
    if (student := exam.find_student(typed)) is None:
        raise InputError(f"{quoted(typed)} is neither a sheet's code nor a student's id.")
    if len(sheets := exam.sheets_of(student)) != 1:
        raise InputError(
            f"Student {student.id} has {len(sheets)} sheets. Give the code at the page's foot."
        )
    return sheets[0]
