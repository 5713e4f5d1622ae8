# Every task sets up what it needs, so each works on a fresh clone.

PYTHON ?= python3
BIN := .venv/bin
# Python compiles the modules that are imported. Compiling all the others would slow set-up for nothing.
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --no-compile

unexport PYTHONDONTWRITEBYTECODE # or every worker would compile them again

.PHONY: fit help demo up down cluster test test-cluster test-install lint format test-models schema constraints
.PHONY: bench bench-batch bench-capacity bench-cluster bench-formats bench-methods bench-priority bench-review
.PHONY: bench-series bench-speed bench-text
.NOTPARALLEL:

help: ## List the tasks
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-15s %s\n", $$1, $$2 }' Makefile

demo: .venv/.installed ## Generate a sample episode and name its characters, in out/demo
	$(BIN)/castlist demo --out out/demo

up: .env ## Start the system in containers; SCALE=face-tracker=4 adds replicas
	docker compose up --build --detach --wait $(addprefix --scale ,$(SCALE))
	@echo "castlist is up. For the token, run: . ./.env"

down: .env ## Stop the containers, and keep their volumes
	docker compose down

cluster: .venv/.installed ## Run the system without containers, until Ctrl-C; takes SCALE too
	exec $(BIN)/python -m deploy.native $(addprefix --scale ,$(SCALE))

test: test-models lint ## Run every check, and every test that needs no server
	$(BIN)/pytest

test-cluster: test-models ## Run the tests that start Kafka and MinIO
	$(BIN)/pytest tests/cluster

test-install: test-models ## Install the wheel afresh with no pins, and run it; RESOLUTION=lowest-direct takes the oldest
	RESOLUTION=$(RESOLUTION) $(BIN)/pytest tests/install

lint: .venv/.installed-dev ## Check style, types and the layers' imports
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

format: .venv/.installed-dev ## Sort the imports and format the code
	$(BIN)/ruff check --select I --fix
	$(BIN)/ruff format

fit: test-models ## Fit the namer's weights to REELS=folders, and score each show left out (needs ffmpeg)
	OMP_NUM_THREADS=1 $(BIN)/python -m castlist.lab.fitting --models .models $(or $(REELS),../shared/data/reels/*) $(OPTIONS)

test-models: .venv/.installed-dev ## Fill .models with both packs, for tests and benchmarks
	$(BIN)/python tests/fetch_models.py

bench: test-models ## Print accuracy and CPU time per stage on the reels, and write sheets of the errors
	$(BIN)/python -m benchmarks.reels
	$(BIN)/python -m benchmarks.crowd

bench-text: test-models ## Print how well subtitles align with scripts, and are told from another episode's
	$(BIN)/python -m benchmarks.text
	$(BIN)/python -m benchmarks.belonging

bench-cluster: test-models ## Print the services' cost, memory and scaling; PARTS=scaling picks some
	$(BIN)/python -m benchmarks.cluster $(PARTS)

bench-batch: test-models ## Kill and resume a folder of 30 episodes, locally and on the services, and time a dry run
	$(BIN)/python -m benchmarks.batch $(PARTS)

bench-capacity: test-models ## Print what an hour of video costs each service, Kafka and the store (needs ffmpeg)
	$(BIN)/python -m benchmarks.capacity $(INPUTS)

bench-priority: test-models ## Time a normal episode on idle services and behind 20 of backfill
	$(BIN)/python -m benchmarks.priority

bench-speed: test-models ## Time castlist beside a plain decode and a peer stack; INPUTS=... selects (needs ffmpeg)
	$(BIN)/python -m benchmarks.speed $(INPUTS)
	$(BIN)/python -m benchmarks.cuts

bench-methods: test-models ## Compare the six methods, and train and test both landmark finders
	$(BIN)/python -m benchmarks.methods
	$(BIN)/python -m benchmarks.landmarks

bench-review: test-models ## Time the review page in Chromium
	$(BIN)/python -m benchmarks.review

bench-series: test-models ## Name a season from the memory of another, and time a long memory (needs ffmpeg)
	$(BIN)/python -m benchmarks.series

bench-formats: test-models ## Print accuracy and cuts for each delivery format (needs ffmpeg)
	$(BIN)/python -m benchmarks.formats

schema: .venv/.installed ## Write the JSON Schema of the public events
	$(BIN)/python -m tests.schema > docs/events.schema.json

constraints: | $(BIN)/pip ## Bring the pins in line with pyproject.toml; UPGRADE=1 takes the newest
	$(INSTALL) uv
	$(BIN)/uv pip compile pyproject.toml --quiet --all-extras --universal --python-version 3.11 \
		--no-emit-package pip --no-annotate --custom-compile-command 'make constraints' \
		$(if $(UPGRADE),--upgrade) --output-file constraints.txt

.env:
	$(PYTHON) -m deploy.credentials $@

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
