PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
BUNDLE := $(BIN)/python server/web/bundle.py

# Runs bundle.py with those options. Where it needs Node and the machine has none, Node goes into .venv first.
bundle = node=$$($(BUNDLE) --requirements $(1)) && { [ -z "$$node" ] || $(INSTALL) "$$node"; } && $(BUNDLE) $(1)

.PHONY: run dev app test soak lint bench bundle web-tools

run: .venv/.installed bundle
	$(BIN)/greffier demo $(ARGS)

dev: .venv/.installed
	@$(call bundle,--watch $(BIN)/greffier demo $(ARGS))

app: $(BIN)/python
	$(BIN)/python server/app/build.py $(ARGS)

test: .venv/.installed-dev web-tools
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder -q -rs $(ARGS)

soak: .venv/.installed-dev
	$(BIN)/python -m tests.soak $(ARGS)

lint: .venv/.installed-dev web-tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	PATH="$(abspath $(BIN)):$$PATH" server/web/checks/run

bench: .venv/.installed-dev bundle
	npm install --silent --no-package-lock --prefix benchmarks/peer
	$(BIN)/python -m benchmarks $(ARGS)

bundle: | $(BIN)/python
	@$(call bundle)

web-tools: | $(BIN)/python
	@$(call bundle,--tools)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Greffier needs Python 3.11 or later: make PYTHON=python3.11 ...")'
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing Greffier into .venv ..."
	$(INSTALL) --editable .
	@touch $@

.venv/.installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing Greffier and its test tools into .venv ..."
	$(INSTALL) --editable '.[dev]'
	@touch $@ .venv/.installed
