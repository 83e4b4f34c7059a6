PYTHON ?= python3
BIN := .venv/bin
OUT ?= build/body
export BOARD OUT

.PHONY: sim test test-long test-firefox test-webkit lint pictures deb deb-check body kit kit-check

sim: .venv/sim.stamp
	$(BIN)/trouble-pi sim

test: .venv/dev.stamp
	$(BIN)/pytest -n 4 --dist worksteal -m "not long"

test-long: .venv/dev.stamp
	$(BIN)/pytest -n 3 --dist worksteal -m long

test-firefox: .venv-firefox/firefox.stamp .venv/dev.stamp
	TROUBLE_PI_BROWSER=firefox PYTHONPATH=.venv-firefox $(BIN)/pytest -n 2 -m main tests/web

test-webkit: .venv/dev.stamp
	TROUBLE_PI_BROWSER=webkit $(BIN)/pytest -n 2 -m main tests/web

lint: .venv/dev.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

pictures: .venv/dev.stamp
	$(BIN)/python -m tools.readme_animation
	$(BIN)/python -m tools.manual_pictures

deb:
	$(PYTHON) -m deb.build

deb-check:
	$(PYTHON) -m deb.check

body: .venv-body/body.stamp
	@PYTHONPATH=.:hardware .venv-body/bin/python -m kit.body "$$BOARD" "$$OUT"

kit:
	$(MAKE) -C hardware

kit-check:
	$(MAKE) -C hardware check

# An environment that an earlier attempt left too old, or half made, is made again.
.venv/python.stamp:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || { \
		echo "This needs Python 3.11 or later, and $(PYTHON) is not that."; \
		echo "Get it from https://www.python.org/downloads/, or on a Mac with: brew install python"; \
		echo "Then try again in a new terminal, or name it: make sim PYTHON=python3.14"; \
		exit 1; }
	$(BIN)/python -c 'import pip, tomllib' 2>/dev/null || $(PYTHON) -m venv --clear .venv
	touch $@

.venv/sim.stamp: pyproject.toml | .venv/python.stamp
	$(BIN)/python -m pip install --quiet -e .
	touch $@

.venv/dev.stamp: pyproject.toml | .venv/python.stamp
	$(BIN)/python -m pip install --quiet -e ".[dev]"
	touch $@

# Later releases of Playwright send a command that Debian's Firefox does not know.
.venv-firefox/firefox.stamp: | .venv/python.stamp
	$(BIN)/python -m pip install --quiet --upgrade --target .venv-firefox playwright==1.62.0
	touch $@

.venv-body/body.stamp: hardware/requirements.txt
	$(PYTHON) -m venv .venv-body
	.venv-body/bin/python -m pip install --quiet -r $<
	touch $@
