PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/pip install --quiet --constraint constraints.txt

TEST_PACKAGES := rabbitmq-server redis-server mosquitto mosquitto-clients chromium-headless-shell fonts-dejavu-core systemd docker-compose caddy \
	gcc libc6-dev gcc-avr avr-libc arduino-core-avr arduino-builder libsimavr-dev libelf-dev

.PHONY: demo install test lint chaos bench test-airflow test-home-assistant wheel constraints bytecode dashboard test-packages

demo: install  ## Serve the dashboard on a simulated station
	$(BIN)/dewline demo

install: .venv/.installed bytecode dashboard  ## Create .venv, with Dewline in it

# Many tests wait for a service or a page, so it takes three workers to keep two cores busy.
test: .venv/.dev bytecode dashboard test-packages  ## Run the tests
	$(BIN)/pytest --numprocesses 3 --dist loadfile --no-loadscope-reorder

lint: .venv/.dev  ## Run the linters and the type checkers
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python scripts/dashboard.py run lint
	$(BIN)/python scripts/dashboard.py run typecheck

chaos: .venv/.dev test-packages  ## Kill the roles and services at random, and check that nothing is lost
	$(BIN)/python -m tests.chaos $(CHAOS)

bench: .venv/.dev bytecode dashboard test-packages  ## Measure speed, memory and disk
	$(BIN)/python -m benchmarks

test-airflow: .venv/.dev  ## Compare a real Airflow's risk with the hub's
	deploy/airflow/test.sh

test-home-assistant: .venv/.dev test-packages  ## Show a hub's sensors in a real Home Assistant
	tests/home_assistant/test.sh

wheel: install  ## Build dist/dewline-*.whl, which needs no Node to install
	rm -f dist/dewline-*.whl
	$(BIN)/pip wheel --quiet --no-deps --wheel-dir dist .

constraints: .venv/.dev  ## Pin the versions that are installed now
	$(BIN)/pip freeze --exclude-editable > constraints.txt

# pip does not compile an editable install, and a user who cannot write to the clone would compile it at every start.
bytecode: .venv/.installed
	@$(BIN)/python -m compileall -q backend edge

dashboard: .venv/.installed
	@$(BIN)/python scripts/dashboard.py

# If this fails, the tests that need the packages are skipped with the reason.
test-packages:
	@scripts/debian-packages.sh $(TEST_PACKAGES) || true

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Dewline needs Python 3.11 or later.")'
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || scripts/debian-packages.sh python3-venv
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing Dewline in .venv and building its dashboard. The first time takes a few minutes."
	@$(PYTHON) -c 'import sys; from scripts import dashboard; sys.exit(not dashboard.has_node())' || \
		$(PIP) "$$($(PYTHON) -c 'from scripts import dashboard; print(dashboard.NODE_PACKAGE)')"
	$(PIP) --editable .
	@touch $@

.venv/.dev: .venv/.installed
	$(PIP) --editable '.[dev]'
	@touch $@
