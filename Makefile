PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin

.PHONY: install run test lint

install: .venv/.installed

run: .venv/.installed
	exec $(BIN)/python manage.py serve --port $(PORT)

test: .venv/.installed-dev
	$(BIN)/pytest -m 'not load'

lint: .venv/.installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run

.venv/.installed: requirements.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Figtriage needs Python 3.11 or later: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -r requirements.txt
	touch $@

.venv/.installed-dev: .venv/.installed requirements-dev.txt
	$(BIN)/pip install -r requirements-dev.txt
	touch $@
