import pytest

from exercises.errors import InputError
from stepmark.scan.reading import recogniser


def test_a_missing_model_is_named_with_the_way_to_get_it(monkeypatch):
    monkeypatch.setattr(recogniser, "MODEL", "absent.onnx")
    with pytest.raises(InputError, match=r"absent\.onnx.*install.*\[scan\]"):
        recogniser._model.__wrapped__()
