"""A form that is pressed before its script has loaded must not send itself and lose its text."""

import re
from pathlib import Path

import templates

WEB = Path(templates.__file__).parent / "web"


def test_every_form_says_how_it_is_sent():
    forms = [
        tag
        for page in WEB.rglob("*.j2")
        for tag in re.findall("<form.*?>", page.read_text("utf-8"))
    ]
    assert forms
    assert [tag for tag in forms if "method=" not in tag] == []
