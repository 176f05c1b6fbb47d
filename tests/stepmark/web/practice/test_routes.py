import re
from dataclasses import replace

import pytest

import stepmark
from exercises.catalogue import find_kind
from exercises.engine.problem import key_steps, statement
from exercises.errors import InputError
from stepmark.web import rates
from stepmark.web.practice import routes
from stepmark.web.practice.addresses import Address
from templates.web.blocks import web_blocks
from tests.support.practising import Practiser, text_of


@pytest.fixture
def client(serve):
    return serve(None).client()


def practiser(client, kind, variation="", difficulty="medium"):
    return Practiser(client, Address(kind, difficulty, variation, 7))


def test_variations_are_offered_in_words(client):
    assert ">running given moves</a>" in client.get("/practice").text
    for kind in stepmark.kinds():
        titles = [each.title for each in Address(kind).siblings]
        assert len(set(titles)) == len(titles)
        assert not any(":" in title for title in titles)


def test_the_list_offers_every_kind_difficulty_and_variation(client):
    links = re.findall(r'href="(/practice/[^"]+)"', client.get("/practice").text)
    assert len(set(links)) == sum(3 + len(find_kind(k).variations) for k in stepmark.kinds())
    assert "/practice/attention/medium?variation=causal:true" in links


def test_a_kind_that_fails_to_load_does_not_hide_the_others(client, monkeypatch):
    def find(name):
        if name == "cle":
            raise InputError("It fails to load.")

    monkeypatch.setattr(routes, "find_kind", find)
    listed = client.get("/practice").text
    assert "/practice/rnn/" in listed and "/practice/cle/" not in listed


def test_a_link_with_no_number_leads_to_a_new_problem(client):
    link = "/practice/attention/hard?variation=causal:true"
    places = {client.get(link).headers["location"] for _ in range(5)}
    assert len(places) > 1
    assert all(
        re.fullmatch(r"/practice/attention/hard/\d+\?variation=causal:true", p) for p in places
    )


def test_an_address_gives_the_problem_that_generate_does_and_takes_no_other_option(client):
    problem = stepmark.generate("attention", 7, "hard", causal=True)
    response = client.get("/practice/attention/hard/7?variation=causal:true&scale=false&seed=x")
    assert web_blocks(statement(problem)) in response.text
    assert "ignores “scale”, “seed”" in response.text
    assert (
        "ignores “causal”" in client.get("/practice/attention?causal=1", follow_redirects=True).text
    )
    assert "set-cookie" not in response.headers


@pytest.mark.parametrize(
    ("path", "why"),
    [
        ("atention/easy/1", "attention"),
        ("my_kind.py/easy/1", "no kind"),
        ("cle/brutal/1", "no difficulty"),
        ("cle/easy/secret", "1 to 9 digits"),
        ("cle/easy/-1", "1 to 9 digits"),
        ("cle/easy/٣", "1 to 9 digits"),
        ("cle/easy/" + "2" * 52, "1 to 9 digits"),
        ("cle/easy/1?variation=treebank:trees.conllu", "no variation"),
        ("layer-norm/easy/1?variation=decimals:9", "no variation"),
    ],
)
def test_an_address_can_name_nothing_else(client, path, why):
    response = client.get(f"/practice/{path}")
    assert response.status_code == 404 and why in response.json()["error"]


@pytest.mark.parametrize("kind", stepmark.kinds())
def test_every_variation_can_be_solved_shown_and_resumed(client, kind):
    for address in Address(kind, "easy").siblings:
        student, steps = Practiser(client, replace(address, seed=3)), 0
        while student.asked:
            is_shown = steps % 3 == 1
            reply = student.post("show") if is_shown else student.answer_rightly()
            assert f'class="step {"shown" if is_shown else "right"}"' in reply["cards"]
            steps += 1
        assert steps == len(key_steps(student.address.problem))
        right = sum(not each["shown"] for each in student.done)
        assert f"You got {right} of {steps} step" in student.post("resume")["cards"]
        solution = client.get(student.address.link("solution")).text
        assert solution.count('<article class="step">') == steps and " style=" not in solution


def test_a_misconception_is_named_without_the_right_values(client):
    student = practiser(client, "attention")
    student.answer_rightly()
    mistake, cells = next(iter(student.asked.mistaken_cells.items()))
    said = text_of(student.write(cells)["verdict"])
    assert mistake.heading in said and mistake.explanation in said
    assert not any(f"{cell:.2f}" in said for cell in student.asked.cells.values())
    assert len(student.done) == 1


def test_a_slip_can_be_carried_on_and_is_charged_once(client):
    student = practiser(client, "seq2seq-loss")
    student.answer_rightly()
    slipped = student.asked.cells | {(0, 1): student.asked.cells[0, 1] + 1}
    reply = student.write(slipped)
    assert reply["off"] == ["0,1"] and "go on from my answer" in reply["verdict"]
    assert 'class="step kept"' in student.write(slipped, "keep")["cards"]
    total = student.address.problem.solution()["total"] + 1
    assert "Right, given your own earlier values." in student.write({(): total})["cards"]


@pytest.mark.parametrize("number", [0.0, 1e12])
def test_nonsense_cannot_be_carried_on(client, number):
    student = practiser(client, "attention")
    nonsense = dict.fromkeys(student.asked.cells, number)
    assert "go on from" not in student.write(nonsense)["verdict"]
    assert "cannot go on" in student.write(nonsense, "keep", 400)["error"]


def test_a_tree_with_an_impossible_arc_can_be_carried_on(client):
    student = practiser(client, "edge-weights", "tree:true")
    while student.asked.step.name != "tree":
        student.post("show")
    word = next(iter(student.asked.cells))
    student.write(student.asked.cells | {word: word}, "keep")
    assert "That was the last step" in student.post("show")["cards"]


def test_another_valid_method_is_right_and_the_work_goes_on_from_it(client):
    student = practiser(client, "cle")
    student.answer_rightly(), student.answer_rightly()
    subtractive = student.asked.valid_cells[1]
    cards = student.write(subtractive)["cards"]
    assert 'class="step right"' in cards and "another right answer" in cards
    shrunk = cards.partition("The graph has shrunk")[2]
    assert all(
        f"{a.head} to {a.dependent}, {score:g}" in shrunk for a, score in subtractive.items()
    )


def test_a_part_of_an_answer_can_be_checked(client):
    student = practiser(client, "attention")
    first = {(0, 0): student.asked.cells[0, 0]}
    assert text_of(student.write(first)["verdict"]) == "Right so far. 5 more answers to go."
    assert "Give an answer first" in student.post("check")["verdict"]
    unread = student.post("check", boxes={"0,0": "<b>six"})["verdict"]
    assert "Not read" in unread and "<b>six" not in unread


def test_a_masked_cell_takes_minus_infinity(client):
    student = practiser(client, "attention", "causal:true")
    boxes = {f"{row},{at}": f"{cell:g}" for (row, at), cell in student.asked.cells.items()}
    student.post("check", boxes=boxes | {"0,1": "-inf"})
    assert 'class="step right"' in student.answer_rightly()["cards"]


def test_a_faulty_move_is_explained_and_not_made(client):
    student = practiser(client, "arc-eager")
    verdict = student.post("check", moves=["SH", "RE"])["verdict"]
    assert (
        "You reduced a word that had no head" in verdict and "reduces-headless-word" not in verdict
    )
    assert "Start again" in student.post("check", 400, moves=["SH", "RE", "SH"])["error"]
    assert "Choose one of" in student.post("check", 400, moves=["jump"])["error"]


@pytest.mark.parametrize(
    "done",
    [
        [{"step": "scaled", "answer": [[1, 2, 3], [4, 5, 6]]}],
        [{"step": "scores", "answer": [[1, 2, None], [4, 5, 6]]}],
        [{"step": "scores", "answer": [[1e300, 2, 3], [4, 5, 6]]}],
        [{"step": "scores", "answer": {"a": [None]}}],
        [{"step": "scores", "answer": [[1, 2, 3], [4, 5, 6]]}] * 2,
    ],
)
def test_kept_work_that_does_not_fit_is_refused(client, done):
    student = replace(practiser(client, "attention"), done=done)
    assert "Start again" in student.post("resume", 400)["error"]


@pytest.mark.parametrize(
    "more", [{"givens": {}}, {"moves": ["SH"] * 201}, {"boxes": {"0,0": "1" * 1001}}]
)
def test_a_request_is_bounded(client, more):
    assert "cannot be read" in practiser(client, "arc-eager").post("check", 400, **more)["error"]


def test_a_busy_server_refuses_practice_but_still_serves_the_font(client, monkeypatch):
    monkeypatch.setattr(routes, "LONGEST_QUEUE", 0)
    assert client.get("/practice").status_code == 503
    monkeypatch.setattr(rates, "VISITS_PER_ADDRESS", 1)
    monkeypatch.setattr(rates, "WINDOW_SECONDS", 3600)
    assert [client.get("/practice").status_code for _ in range(2)][-1] == 429
    font = client.get("/fonts/maths.ttf")
    assert b"MATH" in font.content[:400] and "max-age" in font.headers["cache-control"]
    plain = client.get("/fonts/maths.ttf", headers={"Accept-Encoding": "identity"})
    assert plain.content == font.content and "content-encoding" not in plain.headers


@pytest.mark.parametrize("then", ["keep", "show"])
def test_what_follows_from_an_error_is_never_called_the_right_answer(client, then):
    student = practiser(client, "attention")
    for action in ("keep", then):
        slipped = student.asked.cells | {(0, 0): student.asked.cells[0, 0] + 3}
        cards = student.write(slipped, action)["cards"]
        assert ("right answer" in cards) == (len(student.done) == 1)
    assert "follows from your earlier values" in cards


def test_the_keys_value_after_an_error_does_not_make_the_error_another_right_answer(client):
    student = practiser(client, "attention")
    student.write(student.asked.cells | {(0, 0): student.asked.cells[0, 0] + 3}, "keep")
    cards = student.write(key_steps(student.address.problem)["scaled"].cells)["cards"]
    assert "What follows from your earlier values" in cards and "right answer" not in cards


def test_a_masked_weight_must_be_nought(client):
    student = practiser(client, "attention", "causal:true")
    while student.asked.step.name != "weights":
        student.post("show")
    boxes = {f"{row},{at}": f"{cell:.2f}" for (row, at), cell in student.asked.cells.items()}
    reply = student.post("check", boxes=boxes | {"0,1": "0.3"})
    said = "Not right. A masked cell gets no share, so its weight is 0."
    assert reply["off"] == ["0,1"] and text_of(reply["verdict"]) == said
    assert "done" in student.post("check", boxes=boxes | {"0,1": ""})


def test_nothing_goes_on_from_a_wrong_answer_to_a_quiz(client):
    student = practiser(client, "concepts")
    while student.asked:
        for option in range(len(student.asked.step.shape.options)):
            reply = replace(student, done=[*student.done]).post("check", boxes={f"0,{option}": "x"})
            assert "go on from" not in reply.get("verdict", "")
        student.post("show")


def test_only_the_wrong_score_of_a_row_is_crossed(client):
    student = practiser(client, "cle")
    student.answer_rightly(), student.answer_rightly()
    arc, score = next(iter(student.asked.cells.items()))
    assert student.write(student.asked.cells | {arc: score + 1})["off"] == ["0,2"]


def test_a_finished_trace_shows_its_tree(client):
    student = practiser(client, "arc-eager")
    finished = student.answer_rightly()["cards"].partition("<details")[0]
    assert finished.count('<g class="arc') == len(student.address.problem.givens.words)


def test_the_list_is_searched_by_a_textbooks_words(client):
    listed = client.get("/practice?q=LSTM").text
    assert "/practice/rnn/" in listed and "/practice/cle/" not in listed
    assert "mentions “&lt;b&gt;xylophone”" in client.get("/practice?q=<b>xylophone").text
