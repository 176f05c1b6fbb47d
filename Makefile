# Each target sets up what it needs in .venv. To choose the interpreter: make PYTHON=python3.12
PYTHON ?= python3
BIN := .venv/bin
LIKE_WINDOWS := tests/support/like_windows

.PHONY: demo test test-all test-spawn lint

demo: .venv/has-stepmark
	$(BIN)/stepmark demo

test: .venv/has-test
	$(BIN)/pytest -n auto -m "not slow"

test-all: .venv/has-test
	$(BIN)/pytest -n auto

# The core tests, with spawned workers and no readline, as on Windows.
test-spawn: .venv/has-test
	PYTHONPATH="$(CURDIR)/$(LIKE_WINDOWS):$(CURDIR)" PYTHONWARNDEFAULTENCODING=1 \
		$(BIN)/pytest -p tests.support.spawning @$(LIKE_WINDOWS)/core_tests.txt

lint: .venv/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/has-pip:
	$(PYTHON) -m venv .venv
	touch $@

.venv/has-stepmark: .venv/has-pip pyproject.toml
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/has-test .venv/has-lint: .venv/has-%: .venv/has-pip pyproject.toml
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
