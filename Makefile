PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
# Each worker has a Neo4j of its own.
PYTEST := $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

.PHONY: demo test test-system test-long lint

demo: $(INSTALLED)
	$(BIN)/kg demo

test: $(INSTALLED)-dev
	$(PYTEST)

test-system: $(INSTALLED)-dev
	scripts/ensure_chromium.sh
	$(PYTEST) -m 'system and not long'

test-long: $(INSTALLED)-dev
	$(BIN)/pip install --quiet -e '.[sentence-transformers]'
	$(BIN)/pytest -m long

lint: $(INSTALLED)-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -e .
	touch $@

$(INSTALLED)-dev: $(INSTALLED)
	$(BIN)/pip install --quiet -e '.[dev]'
	touch $@
