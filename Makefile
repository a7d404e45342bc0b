# Every target sets up .venv by itself; python3 (3.11 or later) and make are all that it takes.
PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
# A strict editable install links each file, which mypy and editors need. So it is redone when a folder changes.
EDITABLE := $(PIP) --no-build-isolation --config-settings editable_mode=strict --editable
EXTRAS := cluster,lessons,mnist,network
FOLDERS := $(shell find app symbolic numeric checks -type d -not -name __pycache__)

.PHONY: check test lowest lint mutants bench wheel clean

check: .venv/linked ## judge the claims; pass options as ARGS="transfer/thm1 --json"
	@$(BIN)/bigtheta check $(ARGS)

test: .venv/linked .venv/tools .venv/extras ## ARGS="-m slow" judges the figures' claims
	$(BIN)/pytest -q $(ARGS)

lowest: ## the tests, on the lowest versions that pyproject.toml allows
	$(PYTHON) -m venv --clear --upgrade-deps build/lowest
	sed -n 's/.*"\([a-z][a-z0-9-]*\)>=\([0-9.]*\)".*/\1==\2/p' pyproject.toml > build/lowest/constraints.txt
	build/lowest/bin/pip install --quiet --constraint build/lowest/constraints.txt --group dev ".[$(EXTRAS)]"
	build/lowest/bin/pytest -q $(ARGS)

lint: .venv/linked .venv/tools .venv/extras
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict -p bigtheta

mutants: .venv/linked
	@$(BIN)/bigtheta check --mutants $(ARGS)

bench: .venv/linked
	@$(BIN)/python tests/benchmarks/run.py $(ARGS)

wheel: .venv/tools
	rm -rf build/lib dist
	$(BIN)/python -m build --wheel --no-isolation --quiet

clean:
	rm -rf .venv build dist *.egg-info

.venv/created:
	@echo "Setting up .venv" >&2
	@$(PYTHON) -m venv .venv
	@$(PIP) --upgrade pip setuptools >&2
	@touch $@

.venv/linked: .venv/created pyproject.toml constraints.txt $(FOLDERS)
	@$(EDITABLE) . >&2
	@touch $@

.venv/tools: .venv/created pyproject.toml constraints.txt
	@$(PIP) --group dev >&2
	@touch $@

.venv/extras: .venv/created pyproject.toml constraints.txt | .venv/linked
	@$(EDITABLE) ".[$(EXTRAS)]" >&2
	@touch $@
