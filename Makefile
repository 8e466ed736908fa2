PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
# Each worker has a Neo4j of its own.
PYTEST := $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

.PHONY: demo agent test test-system test-long lint

demo: $(INSTALLED)
	$(BIN)/kg demo

agent: $(INSTALLED)-local
	$(BIN)/kg load-domain import/music-theory
	$(BIN)/kg bench --domain music-theory --retriever cot-agent --model local --limit 10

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
	$(BIN)/pip install --quiet -e '.[pandas]'
	touch $@

$(INSTALLED)-local: $(INSTALLED)
	$(BIN)/pip install --quiet -e '.[local]'
	touch $@

$(INSTALLED)-dev: $(INSTALLED)
	$(BIN)/pip install --quiet -e '.[dev]'
	touch $@
