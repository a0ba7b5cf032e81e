# `make run` and `make test` each do all their own set-up.
PYTHON ?= python3
# Passed to `storycast run`, as in: make run ARGS="-c bedtime"
ARGS ?=
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: run install test lint pins

run: install
	@exec $(BIN)/storycast run $(ARGS)

install: .venv/.installed

test: lint
	scripts/install_test_programs.sh
	$(BIN)/python -m tests.fetch_models
	$(BIN)/python -m pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder --durations 10

lint: .venv/.installed-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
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

.venv/.installed-test: .venv/.installed
	$(PIP) --editable '.[test,bench,cjk,ndi,ray]'
	@touch $@
