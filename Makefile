# Every task sets up what it needs, so each works on a fresh clone.

PYTHON ?= python3
BIN := .venv/bin
# Python compiles the modules that are imported. Compiling all the others would slow set-up for nothing.
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --no-compile

.PHONY: help demo test lint format test-models bench schema constraints
.NOTPARALLEL:

help: ## List the tasks
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-12s %s\n", $$1, $$2 }' Makefile

demo: .venv/.installed ## Generate a sample episode and name its characters, in out/demo
	$(BIN)/castlist demo --out out/demo

test: test-models lint ## Run every check and every test
	$(BIN)/pytest

lint: .venv/.installed-dev ## Check style, types and the layers' imports
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

format: .venv/.installed-dev ## Sort the imports and format the code
	$(BIN)/ruff check --select I --fix
	$(BIN)/ruff format

test-models: .venv/.installed-dev ## Fill .models with both packs, for tests and benchmarks
	$(BIN)/python tests/fetch_models.py

bench: test-models ## Print accuracy and CPU time per stage on the reels
	$(BIN)/python -m benchmarks.reels

schema: .venv/.installed ## Write the JSON Schema of the public events
	$(BIN)/python -m castlist.app.schema > docs/events.schema.json

constraints: | $(BIN)/pip ## Bring the pins in line with pyproject.toml; UPGRADE=1 takes the newest
	$(INSTALL) uv
	$(BIN)/uv pip compile pyproject.toml --quiet --all-extras --universal --python-version 3.11 \
		--no-emit-package pip --no-annotate --custom-compile-command 'make constraints' \
		$(if $(UPGRADE),--upgrade) --output-file constraints.txt

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || { \
		echo "castlist needs Python 3.11 or later, and $(PYTHON) is not. Try: make PYTHON=python3.11 $(MAKECMDGOALS)" >&2; \
		exit 1; }
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing castlist into .venv"
	$(INSTALL) --constraint constraints.txt --editable .
	@touch $@

.venv/.installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing castlist and its development tools into .venv"
	$(INSTALL) --constraint constraints.txt --editable '.[dev]'
	@touch .venv/.installed $@
