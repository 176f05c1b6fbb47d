"""The generated parts of docs/reference/."""

from typing import Annotated, Literal

import pytest
from pydantic import BaseModel, Field
from pydantic.fields import FieldInfo

from docs.generator.field_types import type_in_words
from docs.generator.fields import field_table
from docs.generator.kinds import built_in_kinds
from docs.generator.pages import PAGES, PART, regenerated
from exercises.engine.givens import Rows
from tests.docs.manual import name_of

GENERATED = [page for page in PAGES if "<!-- generated" in page.read_text("utf-8")]


@pytest.mark.parametrize("page", GENERATED, ids=name_of)
def test_the_page_says_what_the_code_does(page):
    text = page.read_text("utf-8")
    assert len(PART.findall(text)) == text.count("<!-- generated"), "A part lacks its <!-- end -->."
    assert text == regenerated(text), "The page is stale. Run `python -m docs.generator`."


def test_every_kind_has_a_page_that_lists_its_options_and_givens():
    texts = {page.stem: page.read_text("utf-8") for page in GENERATED}
    for names in built_in_kinds().values():
        for name in names:
            assert f"generated: options {name} " in texts[name]
            assert f"generated: givens {name} " in texts[name]


class Sample(BaseModel):
    size: int = Field(3, ge=1, le=9)
    """How many | which <s>."""
    unexplained: bool = False


def test_a_field_is_listed_with_its_type_default_and_docstring():
    row = r"| `size` | whole number, 1 to 9 | `3` | How many \| which \<s>. |"
    assert field_table(Sample, ["size"]).splitlines()[-1] == row


def test_a_field_with_no_description_is_refused():
    with pytest.raises(ValueError, match=r"`unexplained`.*python -m docs\.generator"):
        field_table(Sample, ["unexplained"])


@pytest.mark.parametrize(
    ("annotation", "words"),
    [
        (Literal["e", 2, 10], '`"e"`, `2` or `10`'),
        (Annotated[float, Field(gt=0, le=1000)] | None, "number, over 0, at most 1,000"),
        (Annotated[tuple[str, ...], Field(min_length=2, max_length=8)], "list of 2 to 8 texts"),
        (Annotated[Rows, Field(max_length=16)] | None, "list of up to 16 lists of numbers"),
    ],
)
def test_a_type_is_put_in_the_words_of_toml(annotation, words):
    assert type_in_words(FieldInfo.from_annotation(annotation)) == words
