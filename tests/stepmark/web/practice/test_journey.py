"""Practice in Chromium, at desktop and phone size."""

import time
from contextlib import suppress

import pytest

import stepmark
from exercises.engine.problem import key_steps
from tests.support.browsing import before_its_scripts, fits_the_screen, follow, press
from tests.support.practising import boxes_for

sync_api = pytest.importorskip("playwright.sync_api")
expect = sync_api.expect
pytestmark = pytest.mark.slow


@pytest.fixture
def visit(serve, new_page):
    address = serve(None).address

    def go(path, motion="reduce"):
        page = new_page()
        page.emulate_media(reduced_motion=motion)
        page.goto(address + path)
        return page

    return go


def fill(page, asked, cells):
    for box, text in boxes_for(asked, cells).items():
        page.locator(f'.posed [data-box="{box}"]').fill(text)


def tab_to(page, selector):
    for _ in range(40):
        page.keyboard.press("Tab")
        if page.evaluate("selector => document.activeElement.matches(selector)", selector):
            return
    raise AssertionError(f"The keyboard cannot reach {selector}.")


def test_a_student_picks_a_problem_errs_takes_hints_and_finishes(visit):
    page = visit("/practice")
    assert fits_the_screen(page)
    page.get_by_role("link", name="Attention, easy", exact=True).click()
    page.wait_for_url("**/practice/attention/easy/*")
    page.goto(page.url.rpartition("/")[0] + "/7")
    scores, scaled, _, output = key_steps(stepmark.generate("attention", 7, "easy")).values()

    page.locator("[data-box]").first.fill("0,25")
    expect(page.locator(".readings")).to_contain_text("0,25 read as 0.25")
    fill(page, scores, scores.cells)
    press(page, "Check")
    expect(page.locator(".step.right")).to_have_count(1)

    mistake, cells = next(iter(scaled.mistaken_cells.items()))
    fill(page, scaled, cells)
    press(page, "Check"), press(page, "Check")
    expect(page.locator(".verdict")).to_contain_text(mistake.explanation)
    assert page.locator("input.off").count() == 2
    press(page, "Hint")
    expect(page.get_by_text("Hint 2 of 2")).to_be_hidden()
    press(page, "Another hint")
    expect(page.get_by_text("Hint 2 of 2")).to_be_visible()

    fill(page, scaled, scaled.cells)
    page.reload()
    expect(page.locator('.posed [data-box="0,1"]')).to_have_value("1.41")
    press(page, "Check")
    expect(page.locator(".step.right")).to_have_count(2)
    press(page, "Show this step")
    expect(page.locator(".current .bars")).to_be_visible()
    for _ in range(3):
        press(page, "Forward")
    expect(page.locator(".current .heat-map")).to_contain_text("these 0.57")  # From 1.41, as typed.

    fill(page, output, output.cells)
    press(page, "Check")
    expect(page.locator(".end")).to_contain_text(
        "You got 2 of 4 steps right at the first try, and 1 after 1 wrong answer."
    )
    assert fits_the_screen(page)
    press(page, "Start again")
    expect(page.locator(".step")).to_have_count(1)


def test_a_problem_is_solved_by_keyboard_alone_with_a_slip_carried_on(visit):
    page = visit("/practice/seq2seq-loss/easy/7")
    key = stepmark.generate("seq2seq-loss", 7, "easy").key()
    key["losses"][0] += 1

    def type_in(numbers):
        tab_to(page, ".posed [data-box]")
        for number in numbers:
            page.keyboard.type(f"{number:.2f}\n")

    type_in(key["probabilities"])
    expect(page.locator(".right .outcome")).to_be_focused()
    type_in(key["losses"])
    expect(page.locator(".verdict")).to_contain_text("1 of 4 cells is off.")
    tab_to(page, "[data-action=keep]")
    page.keyboard.press("Enter")
    expect(page.locator(".kept .outcome")).to_be_focused()
    type_in([sum(key["losses"])])
    expect(page.locator(".follows")).to_contain_text("Right, given your own earlier values.")


def test_the_stack_and_buffer_move_with_each_sound_move(visit):
    page = visit("/practice/arc-eager/medium/7")
    moves = stepmark.generate("arc-eager", 7).key()["transitions"]
    stack = page.locator(".posed .stack li")
    page.click("[data-move=SH]")
    expect(stack).to_have_text(["ROOT", "Later"])
    page.click("[data-move=RE]")
    expect(page.locator(".verdict")).to_contain_text("Not made.")
    page.reload()
    expect(stack).to_have_text(["ROOT", "Later"])
    assert fits_the_screen(page)
    for move in moves[1:]:
        page.click(f"[data-move={move}]")
    expect(page.locator(".end")).to_contain_text("Solved")


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_a_solution_steps_forward_and_moves_only_if_motion_is_welcome(visit, motion):
    page = visit("/practice/cle/medium/7/solution", motion)
    expect(page.locator(".step:visible")).to_have_count(1)
    for _ in range(2):
        press(page, "Next step")
    player = page.locator(".player").nth(2)
    lit = player.locator(".current .figure-node.lit")
    expect(lit).to_have_text(["dinner", "we", "worked"])
    gliding = player.evaluate("""player => {
        player.querySelector("[data-turn='1']").click();
        return player.querySelector(".current svg").getAnimations({subtree: true}).length;
    }""")
    assert bool(gliding) == (motion == "no-preference")
    expect(lit).to_have_text(["C1"])
    tab_to(page, ".controls button")
    page.keyboard.press("ArrowRight")
    expect(player.locator("[aria-live]")).to_contain_text("ROOT → C1")
    assert fits_the_screen(page)


def test_the_statement_stays_within_reach_and_its_brackets_stretch(visit):
    page = visit("/practice/transformer-layer/easy/7/solution")
    assert page.evaluate(
        """async () => (await document.fonts.load("1em 'Stepmark Maths'")).length"""
    )
    matrix = page.locator(".block-matrix").nth(3)
    bracket = matrix.locator("mo[fence]").first.bounding_box()
    assert bracket["height"] > 0.9 * matrix.locator("mtable").bounding_box()["height"] > 50
    press(page, "Show every step")
    page.locator("#try-one").scroll_into_view_if_needed()
    if page.viewport_size["width"] < 1000:
        press(page, "See the problem")
    expect(page.get_by_text("Take the token").last).to_be_in_viewport()


@pytest.mark.parametrize("presses_check", [False, True])
def test_what_is_typed_before_the_script_arrives_is_kept(visit, presses_check):
    page = visit("/practice/attention/easy/7")
    boxes = page.locator(".posed [data-box]")
    boxes.nth(0).fill("11"), boxes.nth(1).fill("22")
    with before_its_scripts(page, page.url):
        boxes.nth(1).fill("33")
        if presses_check:
            page.get_by_role("button", name="Check").click()
    for _ in range(2):
        expect(boxes.nth(0)).to_have_value("11")
        expect(boxes.nth(1)).to_have_value("33")
        page.reload()


def test_a_choice_made_before_the_script_arrives_replaces_the_kept_one(visit):
    page = visit("/practice/concepts/easy/1")
    options = page.locator(".posed [type=radio]")
    options.last.check()
    with before_its_scripts(page, page.url):
        options.first.check()
    expect(options.first).to_be_checked()


def test_an_early_answer_to_a_closed_step_stays_out_of_the_next(visit):
    page = visit("/practice/attention/easy/7")
    press(page, "Show this step")
    expect(page.locator(".step")).to_have_count(2)
    with before_its_scripts(page, page.url):
        page.locator(".posed [data-box]").first.fill("11")
    expect(page.locator(".step")).to_have_count(2)
    expect(page.locator(".posed [data-box]").first).to_have_value("")


def test_a_dropped_connection_loses_nothing(visit):
    page = visit("/practice/attention/easy/7")
    scores = key_steps(stepmark.generate("attention", 7, "easy"))["scores"]
    fill(page, scores, scores.cells)
    page.context.set_offline(True)
    press(page, "Check")
    expect(page.get_by_role("alert")).to_contain_text("Your work is kept")
    page.context.set_offline(False)
    press(page, "Check")
    expect(page.locator(".step.right")).to_have_count(1)


def test_a_page_from_the_back_forward_cache_shows_the_work_done_since(visit):
    page = visit("/practice/attention/easy/7")
    page.evaluate("window.isFromTheCache = true")
    follow(page, "Worked solution")
    follow(page, "Try it yourself")
    for count in (1, 2):
        press(page, "Show this step")
        expect(page.locator(".step.shown")).to_have_count(count)
    page.locator(".posed [data-box]").first.fill("9")
    press(page, "Hint")
    press(page, "Check")
    expect(page.locator(".verdict")).to_contain_text("Not right.")

    page.evaluate("history.go(-2)")
    assert evaluate_once_back(page, "window.isFromTheCache")
    shown = """[
        document.querySelectorAll(".step.shown").length,
        document.querySelector(".posed input.off")?.value,
        document.querySelectorAll(".hints .idea:not([hidden])").length,
        document.querySelector(".verdict b")?.textContent,
    ].join()"""
    assert evaluate_once_back(page, f"{shown} === '2,9,1,Not right.'")


def evaluate_once_back(page, condition):
    """Playwright loses track of a page that comes from the cache, so this asks Chromium itself."""
    session = page.context.new_cdp_session(page)
    for _ in range(300):
        with suppress(sync_api.Error):
            if session.send("Runtime.evaluate", {"expression": condition})["result"].get("value"):
                return True
        time.sleep(0.1)
    return False


def test_starting_again_can_be_undone_and_is_not_the_only_way_on_from_a_busy_server(
    visit, monkeypatch
):
    page = visit("/practice/attention/easy/7")
    press(page, "Show this step")
    expect(page.locator(".step.shown")).to_have_count(1)
    page.locator(".posed [data-box]").first.fill("9")
    page.get_by_role("button", name="Start again").dblclick()
    expect(page.locator(".step")).to_have_count(1)
    page.reload()
    with monkeypatch.context() as busy:
        busy.setattr("stepmark.web.practice.routes.LONGEST_QUEUE", 0)
        press(page, "Bring back my earlier work")
        expect(page.get_by_role("alert")).to_contain_text("Your work is kept")
    press(page, "Try again")
    expect(page.locator(".step.shown")).to_have_count(1)
    expect(page.locator(".posed [data-box]").first).to_have_value("9")


def test_the_tree_to_build_is_in_sight_of_the_moves_and_can_be_read(visit):
    page = visit("/practice/arc-eager/hard/7")
    page.click("[data-move=RA]")
    expect(page.locator(".posed .stack li")).to_have_count(2)
    page.locator(".moves").evaluate("moves => moves.scrollIntoView({block: 'end'})")
    is_phone = page.viewport_size["width"] < 1000
    expect(page.locator(".goal svg" if is_phone else "#statement svg")).to_be_in_viewport()
    if is_phone:
        expect(page.locator(".goal .overflows")).to_have_count(1)
        page.goto(page.url.replace("arc-eager", "edge-weights"))
        assert page.locator(".figure-tag text").first.bounding_box()["height"] >= 11


def test_a_table_that_is_wider_than_the_screen_says_so(visit):
    page = visit("/practice/edge-weights/hard/7/solution")
    press(page, "Show every step")
    page.wait_for_function("""() => [...document.querySelectorAll(".block-table")].every(
        (table) => table.matches(".overflows") === table.scrollWidth > table.clientWidth + 2
    )""")
    assert page.locator(".block-table.overflows").count() or page.viewport_size["width"] > 1000
