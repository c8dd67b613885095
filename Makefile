PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python --constraint requirements.lock --editable .

.PHONY: serve test test-installed lint benchmark generated lock

serve: .venv/has-service
	$(BIN)/sepset serve --examples $(ARGS)

test: .venv/has-test
	$(BIN)/pytest --numprocesses 2 --dist loadfile $(ARGS)

test-installed: .venv/has-test
	$(BIN)/pytest tests/installed.py $(ARGS)

lint: .venv/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: .venv/has-benchmark
	$(BIN)/python -m benchmarks $(ARGS)

generated: .venv/has-lint
	$(BIN)/python -m sepset.generation
	$(BIN)/ruff format --quiet service/sepset/client/questions.pyi
	$(BIN)/sepset openapi > openapi.yaml

lock: $(BIN)/uv
	$(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --no-header --no-annotate \
		--group install --group test --group lint --group benchmark --output-file requirements.lock $(ARGS)

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --constraint requirements.lock uv

.venv/has-service: pyproject.toml requirements.lock | $(BIN)/uv
	$(INSTALL)
	@touch $@

.venv/has-%: pyproject.toml requirements.lock | $(BIN)/uv
	$(INSTALL) --group $*
	@touch $@
