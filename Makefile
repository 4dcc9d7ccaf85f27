PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
SYSTEMS := x86_64-manylinux_2_28 aarch64-manylinux_2_28 aarch64-apple-darwin
OLDEST_PYTHON := 3.11
NEWEST_PYTHON := 3.14

.PHONY: install run test lint lock

install: .venv/.installed

run: .venv/.installed
	exec $(BIN)/python manage.py serve --port $(PORT)

test: .venv/.installed-dev
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses=auto --maxprocesses=4 -m 'not slow and not processes'

lint: .venv/.installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run

# Takes the newest versions that the requirements allow, and checks that no supported system would have to compile one.
lock: | $(BIN)/uv
	$(BIN)/uv pip compile --quiet --upgrade --universal --python-version $(OLDEST_PYTHON) --fork-strategy fewest \
		--no-annotate --custom-compile-command 'make lock' --output-file constraints.txt requirements-dev.txt
	for system in $(SYSTEMS); do for python in $(OLDEST_PYTHON) $(NEWEST_PYTHON); do \
		MACOSX_DEPLOYMENT_TARGET=14.0 $(BIN)/uv pip compile --quiet --only-binary :all: --python-platform $$system \
			--python-version $$python --constraint constraints.txt requirements.txt >/dev/null || exit; \
	done; done

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; "$(OLDEST_PYTHON)" <= "%d.%02d" % sys.version_info[:2] <= "$(NEWEST_PYTHON)" or sys.exit("Figtriage needs Python $(OLDEST_PYTHON) to $(NEWEST_PYTHON): make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

$(BIN)/uv: | $(BIN)/pip
	$(BIN)/pip install --constraint constraints.txt uv

.venv/.installed: requirements.txt constraints.txt | $(BIN)/pip
	sh install.sh $(BIN)/python
	touch $@

.venv/.installed-dev: .venv/.installed requirements-dev.txt
	$(BIN)/pip install --constraint constraints.txt --requirement requirements-dev.txt
	touch $@
