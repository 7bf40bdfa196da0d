PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --disable-pip-version-check

.PHONY: verify test lint wheel-check bench compare calibration report

verify: .venv/with-core  ## run the quick profile, and write ratecheck-report/
	$(BIN)/ratecheck verify $(ARGS)

test: .venv/with-test
	$(BIN)/pytest -q -n auto $(ARGS)

lint: .venv/with-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pyright

wheel-check:  ## install a built wheel elsewhere, and use it there
	PYTHON=$(PYTHON) bash .ci/wheel-check

bench: .venv/with-bench  ## time the working tree
	$(BIN)/asv machine --yes > /dev/null
	$(BIN)/asv run --python=same --show-stderr $(ARGS)

compare: .venv/with-compare  ## time ratecheck beside its peers
	$(BIN)/python -m studies.compare $(ARGS)

calibration: .venv/with-core
	$(BIN)/python -m studies.calibration

report: verify  ## refresh the copy in reports/
	$(BIN)/python -m studies.publish_report ratecheck-report reports

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "ratecheck needs Python 3.11 or later: run make PYTHON=...")'
	$(PYTHON) -m venv .venv

.venv/with-core: pyproject.toml | $(BIN)/python
	$(INSTALL) -e .
	@touch $@

.venv/with-%: pyproject.toml | $(BIN)/python
	$(INSTALL) -e '.[$*]'
	@touch $@
