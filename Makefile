# Every target sets up what it needs in .venv.

PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
SOURCE := app ontology extractors graph queries
# Strict mode lays the folders out as one package of links, which type checkers can follow.
EDITABLE := --config-settings editable_mode=strict --editable

# For scripts and tests that import ONNX Runtime before Sequela can switch this off.
export ORT_DISABLE_TELEMETRY := 1

.DEFAULT_GOAL := help
.PHONY: help setup demo test test-browser test-server test-scale test-thorough conformance lint format wheel clean always
.PHONY: bench bench-server bench-commands bench-export

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-14s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

setup: $(VENV)/.linked ## Install Sequela and the development tools in .venv

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=...")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -qq --disable-pip-version-check $(EDITABLE) '.[dev]'
	@touch $@

# Rewritten only when a file comes or goes, which is when the links need making again.
$(VENV)/.files: always | $(BIN)/python
	@find $(SOURCE) -type f -not -path '*/__pycache__/*' | sort > $@.new
	@cmp -s $@.new $@ && rm $@.new || mv $@.new $@

$(VENV)/.linked: $(VENV)/.installed $(VENV)/.files
	$(BIN)/python -m pip install -qq --disable-pip-version-check --no-deps --no-build-isolation $(EDITABLE) .
	@touch $@

DEMO := --store build/demo-store

demo: setup ## Ingest the example corpus, query it, and predict
	$(BIN)/sequela extract --text "Police said a roadside bomb killed at least five soldiers near Kabul on Tuesday."
	$(BIN)/sequela ingest examples/history.jsonl --collection history $(DEMO)
	$(BIN)/sequela query events limit=12 $(DEMO)
	$(BIN)/sequela query killings limit=6 $(DEMO)
	$(BIN)/sequela query claims limit=6 $(DEMO)
	$(BIN)/sequela query counts-by-type limit=8 $(DEMO)
	$(BIN)/sequela query events-in Italy limit=6 $(DEMO)
	$(BIN)/sequela causes Earthquake $(DEMO)
	$(BIN)/sequela ingest examples/site-notes.csv --domain archaeology --collection notes $(DEMO)
	$(BIN)/sequela query excavations type=brochs before=1900 $(DEMO)
	$(BIN)/sequela query site-history Skelvoe $(DEMO)
	$(BIN)/sequela query finds type=tool $(DEMO)
	$(BIN)/sequela query fieldwork Cluness $(DEMO)
	@echo "More queries: $(BIN)/sequela query --list"
	$(BIN)/sequela learn $(DEMO)
	$(BIN)/sequela predict "Magnitude 7 earthquake strikes off Chile" $(DEMO)

test: setup ## Run the tests
	$(BIN)/python -m pytest -q --numprocesses auto --maxprocesses 4 --dist loadfile

COMUNICA := $(if $(shell command -v npm),$(VENV)/comunica/node_modules/.bin/comunica-sparql)

$(VENV)/comunica/node_modules/.bin/comunica-sparql: | $(BIN)/python
	npm install --silent --no-package-lock --no-audit --no-fund --ignore-scripts --prefix $(VENV)/comunica @comunica/query-sparql@4

test-server: setup $(COMUNICA) ## Run the server's slow tests, and the W3C's if given: make test-server W3C=FOLDER
	SEQUELA_W3C="$(W3C)" SEQUELA_COMUNICA="$(COMUNICA)" $(BIN)/python -m pytest -q -rs tests/server/thorough

THOROUGH := $(filter-out tests/scale/% tests/server/%,$(wildcard tests/*/thorough))

test-thorough: setup ## Run the slow tests of faults, limits, curating and deposits; some need a JDK
	@command -v javac > /dev/null || { [ "$$(id -u)" = 0 ] && apt-get update -qq \
		&& DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends default-jdk-headless; } \
		|| (echo 'Install a JDK, for HermiT and the OWL API.'; false)
	$(BIN)/python -m pytest -q -rs --numprocesses 2 --dist loadfile $(THOROUGH)

CHROMIUM ?= chromium

test-browser: setup ## Drive the explorer in headless Chromium, and leave screenshots in build/screenshots
	@command -v "$(CHROMIUM)" > /dev/null || { [ "$$(id -u)" = 0 ] && apt-get update -qq \
		&& DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends chromium fonts-liberation; } \
		|| (echo 'Install Chromium, or name its program: make test-browser CHROMIUM=google-chrome'; false)
	$(BIN)/python -m pip install -qq --disable-pip-version-check playwright
	CHROMIUM="$(CHROMIUM)" $(BIN)/python -m pytest -q tests/explorer/browser

conformance: setup ## Check the graph against our shapes and CIDOC CRM's files: make conformance DATA=FOLDER
	@test -n "$(DATA)" || (echo 'Name the folder with archaeology/ and vocabularies/: make conformance DATA=FOLDER'; false)
	$(BIN)/python benchmarks/conformance.py $(DATA) $(CONFORMANCE_OPTIONS)

lint: setup ## Check style and types
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

format: setup ## Format the code
	$(BIN)/ruff check --select I --fix .
	$(BIN)/ruff format .

# The peer has an environment of its own, so that its version limits do not change what is measured of Sequela.
PEER_PYTHON ?= $(VENV)/peer/bin/python
PEER_MODEL ?= $(VENV)/peer-model

$(VENV)/peer/bin/python: | $(BIN)/python
	$(PYTHON) -m venv $(VENV)/peer
	$@ -m pip install -qq --disable-pip-version-check 'spacy>=3.8,<3.9' textacy || (rm -r $(VENV)/peer; false)

$(VENV)/peer-model: | $(BIN)/python
	@command -v micromamba > /dev/null || (echo "Install micromamba, or set PEER_MODEL to en_core_web_sm's folder."; false)
	micromamba create --yes --quiet --no-deps --prefix $(abspath $@) --channel conda-forge spacy-model-en_core_web_sm

bench: setup $(PEER_PYTHON) $(PEER_MODEL) ## Measure speed and memory beside spaCy and textacy: make bench NEWS="FOLDER..."
	@test -n "$(NEWS)" || (echo 'Name the news to measure on: make bench NEWS="FOLDER..."'; false)
	$(BIN)/python benchmarks/speed.py $(NEWS) --peer-python $(PEER_PYTHON) --peer-model $(PEER_MODEL) $(BENCH_OPTIONS)

SERVERS ?= $(VENV)/servers

$(VENV)/servers: | $(BIN)/python
	$(PYTHON) -m venv $@
	$@/bin/python -m pip install -qq --disable-pip-version-check 'oxigraph==0.5.*' 'rdflib-endpoint[cli,oxigraph]' || (rm -r $@; false)

bench-server: setup $(SERVERS) ## Measure the server beside oxigraph and rdflib-endpoint: make bench-server STORE=DIR
	@test -n "$(STORE)" || (echo 'Name a store of news: make bench-server STORE=DIR'; false)
	$(BIN)/python benchmarks/serving.py $(STORE) --peers $(SERVERS) $(BENCH_OPTIONS)

VIRTUOSO ?= $(VENV)/virtuoso/bin/virtuoso-t

$(VENV)/virtuoso/bin/virtuoso-t: | $(BIN)/python
	@command -v micromamba > /dev/null || (echo "Install micromamba, or set VIRTUOSO to the program virtuoso-t."; false)
	micromamba create --yes --quiet --prefix $(abspath $(VENV)/virtuoso) --channel conda-forge virtuoso-opensource

test-scale: setup $(VIRTUOSO) $(SERVERS) ## Test on a Dask cluster, Virtuoso and an Oxigraph server, all on loopback
	SEQUELA_VIRTUOSO="$(abspath $(VIRTUOSO))" SEQUELA_OXIGRAPH="$(abspath $(SERVERS))/bin/oxigraph" \
		$(BIN)/python -m pytest -q -rs tests/scale/thorough

bench-commands: setup ## Time every command on a small and a large store: make bench-commands STORES="DIR..."
	$(BIN)/python benchmarks/commands.py $(STORES) $(BENCH_OPTIONS)

bench-export: setup ## Measure export beside Oxigraph's own dump: make bench-export STORE=DIR
	$(BIN)/python benchmarks/export.py $(STORE)

wheel: setup ## Build the wheel into dist/
	rm -rf build/lib
	$(BIN)/python -m pip wheel --quiet --disable-pip-version-check --no-deps --wheel-dir dist .

clean: ## Delete the environment and all build output
	rm -rf $(VENV) build dist *.egg-info

-include extractors/training/train.mk
