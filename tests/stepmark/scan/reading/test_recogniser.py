import pytest

from exercises.errors import InputError
from stepmark.scan.reading import recogniser


def test_every_path_to_a_text_adds_to_its_chance():
    columns = [{"1": 1.0}, {"1": 0.5, "": 0.3, "7": 0.2}, {"1": 0.5, "": 0.5}]
    chances = {"1": 0.65, "11": 0.15, "17": 0.1, "171": 0.1}
    assert recogniser.likely_texts(columns) == pytest.approx(chances)


def test_a_missing_model_is_named_with_the_way_to_get_it(monkeypatch):
    monkeypatch.setattr(recogniser, "MODEL", "absent.onnx")
    with pytest.raises(InputError, match=r"absent\.onnx.*stepmark\[scan\]"):
        recogniser._model.__wrapped__()
