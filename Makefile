# `make run` and `make test` each do all their own set-up.
PYTHON ?= python3
# Passed to `storycast run`, as in: make run ARGS="-c bedtime"
ARGS ?=
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --no-compile --constraint constraints.txt

# The tests compile only what they import, and must be able to keep it.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run install quick test lint test-programs test-models pins

run: install
	@exec $(BIN)/storycast run $(ARGS)

install: .venv/.compiled

quick: .venv/.installed-test
	$(BIN)/python -m pytest --quick --quiet --numprocesses 2 --dist loadfile

test:
	@$(MAKE) --no-print-directory --jobs 2 lint test-programs test-models
	$(BIN)/python -m pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder --durations 10

test-programs:
	scripts/install_test_programs.sh

test-models: .venv/.installed-test
	$(BIN)/python -m tests.fetch_models

lint: .venv/.installed-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy

# Records what is installed. The CPU and GPU builds of torch share one pin.
pins:
	$(BIN)/python -m pip freeze --exclude-editable | sed 's/+cpu$$//' > constraints.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "storycast needs Python 3.11 or newer: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing storycast into .venv. The first time, this takes a few minutes."
	$(PIP) --editable .
	@touch $@

# A service cannot write bytecode into .venv. pip would compile it on one core only.
# Some packages ship files that are not valid Python, which is no failure.
.venv/.compiled: .venv/.installed
	@$(BIN)/python -W ignore -m compileall -qq -j 0 .venv/lib || true
	@touch $@

.venv/.installed-test: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) --editable '.[test,bench,cjk,ndi,ray]'
	@touch .venv/.installed $@
