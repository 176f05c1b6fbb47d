from pathlib import Path

import pytest

import stepmark
from exercises.engine.markup import as_blocks
from exercises.engine.plain_text import plain_blocks
from exercises.engine.problem import key_steps
from stepmark.lms.question_banks.entries import Passage
from stepmark.lms.question_banks.passages import as_markdown

GIFT = r"""// A bank for the second week.
$CATEGORY: $course$/NLP

::Scaling::[html]<p>Why divide by \\(\\sqrt\{d_k\}\\)?</p>{
    =To keep the <b>variance</b> at 1#Each term adds to it.
    ~To save memory#The size stays the same.
    ~%50%To help the softmax
    ####See the lecture.
}

::Encoders::Which are encoders? {~%50%BERT ~%50%RoBERTa ~%-100%GPT-2}

::Padding::A sentence starts with <s> and P(a) \= 1. {F#It need not.#Right.}

::Entropy::A fair die has {#2.58:0.01} bits of entropy.

::Range::About how many tags has the treebank? {#
    =40..50
    =%0%12#That is another tagset.
}

::Pairs::Match them. {=cat -> NOUN =run -> VERB =red -> ADJ}

Name a tagger. {=HMM =CRF}

::Broken::Two and two {=4 ~5
"""
XML = r"""<?xml version="1.0" encoding="UTF-8"?>
<quiz>
  <question type="category"><category><text>$course$/NLP</text></category></question>
  <question type="multichoice">
    <name><text>../Zipf</text></name>
    <questiontext format="html"><text><![CDATA[<p>Counts fall as r<sup>-1</sup>.</p>
      <p>The top word occurs 600&nbsp;times. And the third?</p>]]></text></questiontext>
    <defaultgrade>2.0000000</defaultgrade>
    <single>true</single><shuffleanswers>0</shuffleanswers>
    <answer fraction="0" format="html"><text>300</text></answer>
    <answer fraction="100" format="html"><text>&lt;p&gt;200&lt;/p&gt;</text></answer>
  </question>
  <question type="numerical">
    <name><text>Tiny</text></name>
    <questiontext format="plain_text"><text>Café: 0.002*0.002*0.002?</text></questiontext>
    <answer fraction="100"><text>8e-9</text><tolerance>1e-10</tolerance></answer>
    <hint format="html"><text>Multiply.</text></hint>
  </question>
  <question type="numerical">
    <name><text>Root</text></name>
    <questiontext format="html"><text>Solve \(x^2 = 4\).</text></questiontext>
    <answer fraction="100"><text>2</text></answer><answer fraction="100"><text>-2</text></answer>
  </question>
  <question type="truefalse">
    <name><text>Tree</text></name>
    <questiontext format="html"><text><![CDATA[<img src="t.png">]]></text></questiontext>
  </question>
  <question type="essay">
    <name><text>Why</text></name>
    <questiontext format="markdown"><text>Why *smooth*?</text></questiontext>
    <graderinfo format="html"><text>Unseen events</text></graderinfo>
  </question>
  <question type="cloze"><name><text>Gaps</text></name></question>
</quiz>
"""


def asked(name):
    problem = stepmark.generate(f"questions/{name}.toml")
    return problem, key_steps(problem)["answer"].step


def right_options(name):
    problem, step = asked(name)
    return sorted(step.shape.options_spelt_out[letter] for letter in problem.key()["answer"])


def scores(name, *answers):
    return [stepmark.mark(asked(name)[0], {"answer": each}).score for each in answers]


def test_gift_keeps_its_answers_and_names_what_is_lost(desk):
    said = desk.run("import", desk.write("bank.txt", GIFT), status=1)
    assert right_options("scaling") == ["To keep the variance at 1"]
    assert right_options("encoders") == ["BERT", "RoBERTa"]
    assert right_options("padding") == ["False"]
    assert "with <s> and P(a) = 1." in plain_blocks([asked("padding")[1].prompt])
    assert "has _____ bits" in plain_blocks([asked("entropy")[1].prompt])
    assert scores("entropy", 2.56, 2.57, 2.59, 2.6) == [0, 1, 1, 0]
    assert scores("range", 39.9, 40, 50, 50.1) == [0, 1, 1, 0]
    assert "another tagset" in stepmark.mark(asked("range")[0], 12).steps["answer"].feedback
    assert "line 4 ('Scaling'): the answer 'To help the softmax' earned 50%" in said
    assert "('Pairs'): it is of the type 'matching'" in said
    assert "line 24: it is of the type 'shortanswer'" in said
    assert "('Broken'): it needs one pair of braces" in said
    assert said.count("Changed:") == 1


def test_moodle_xml_becomes_an_exam_that_builds(desk):
    said = desk.run("import", desk.write("bank.xml", XML), status=1)
    assert asked("zipf")[0].key() == {"answer": "B"}
    assert scores("tiny", 0, 8e-9) == [0, 1]
    assert asked("why")[1].shape.rubric[0].text == "Unseen events"
    for note in ("hints are left out", "2 answers that earn full", "a picture", "type 'cloze'"):
        assert note in said
    desk.run("build", "questions/exam.toml", "--variants", 1, "--out", "exam", "--no-keys")
    assert "points = 2" in desk.read("questions/exam.toml")


def test_importing_again_loses_no_edit(desk):
    bank = desk.write("bank.gift", "One and one? {#2}\n\nTwo and two? {#4}")
    desk.run("import", bank)
    assert "unchanged" in desk.run("import", bank)
    desk.edit("questions/question-2.toml", "Two and", "Twice")
    assert "already exists" in desk.run("import", bank, status=2)
    assert "Twice" in desk.read("questions/question-2.toml")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('<!DOCTYPE quiz [<!ENTITY a "b">]><quiz>&a;</quiz>', "defines entities"),
        ("<quiz><question>", "not XML"),
        ("<html/>", "not Moodle XML"),
        ("<quiz/>", "No question"),
    ],
)
def test_a_file_that_is_no_bank_writes_nothing(desk, text, cause):
    assert cause in desk.run("import", desk.write("bank.xml", text), status=2)
    assert not Path("questions").exists()


@pytest.mark.parametrize(
    "text", ["a*b*c and _x_ [y](z)", "It costs $5, or $ 6", "# of 1. `w` <unk> &amp;", "a \\ b | c"]
)
def test_plain_text_stays_as_it_was(text):
    assert plain_blocks(as_blocks(as_markdown(Passage(text, "plain")))) == text


def test_braces_in_a_bank_are_no_template(desk):
    desk.run("import", desk.write("b.gift", r"Is \{\{ x \}\} $$\\frac\{\{a\}\}\{b\}$$? {T}"))
    assert plain_blocks([asked("question")[1].prompt]).startswith("Is {{ x }} a")


@pytest.mark.parametrize(
    ("bank", "dropped"),
    [
        (GIFT, "categories."),
        (GIFT.replace("second week.", "[tag:easy]"), "categories; tags."),
        (XML.replace("<single>", "<penalty>0.0000000</penalty><single>"), "categories."),
        (XML.replace("<single>", "<penalty>0.1</penalty><single>"), "categories; penalties"),
        (XML.replace("<single>", "<tags><tag><text>a</text></tag></tags><single>"), "; tags."),
        (
            XML.replace("<single>", "<correctfeedback><text>Yes</text></correctfeedback><single>"),
            "categories; combined feedback",
        ),
    ],
    ids=range(6),
)
def test_what_has_no_place_here_is_named_once(desk, bank, dropped):
    _, named = desk.run("import", desk.write("bank.txt", bank), status=1).split("Dropped:")
    assert dropped in named


def test_no_question_gets_a_file_name_that_windows_keeps_for_a_device(desk):
    desk.run("import", desk.write("bank.gift", "::AUX::“Has” is an auxiliary. {T}"), "--out", "in")
    assert list(desk.files("in/*.toml")) == ["_aux.toml", "exam.toml"]
    assert 'kind = "_aux.toml"' in desk.read("in/exam.toml")
    desk.run("show", "in/_aux.toml")
