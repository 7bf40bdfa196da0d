PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --disable-pip-version-check --no-compile
CHECK_PYTHON = $(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "ratecheck needs Python 3.11 or later: run make PYTHON=...")'
BASELINE ?= reports/baseline-nightly.json
ASV_TIMING := --show-stderr --attribute rounds=1 --attribute repeat=3
# pip compiles no module, which is quicker, so each must keep its bytecode when first imported.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: verify test test-quick test-oldest test-newest browser lint docs wheel-check bench nightly seeds bugs compare calibration textbook naming steps tables coverage report

verify: .venv/with-core  ## run the quick profile, and write ratecheck-report/
	$(BIN)/ratecheck verify $(ARGS)

test: .venv/with-test
	$(BIN)/pytest -q -n auto --dist worksteal $(ARGS)

test-quick: .venv/with-test  ## leave out the slow end-to-end tests
	$(BIN)/pytest -q -n auto --dist worksteal -m "not slow" $(ARGS)

# Each resolves afresh in an environment of its own, so that it also meets today's releases.
test-oldest: RESOLUTION := lowest-direct
test-newest: RESOLUTION := highest
test-oldest test-newest: test-%: | .venv-%/bin/uv  ## test the declared floors, or the latest releases
	.venv-$*/bin/uv pip install --python .venv-$* --upgrade --resolution $(RESOLUTION) -e '.[test]'
	.venv-$*/bin/pytest -q -n auto --dist worksteal $(ARGS)

browser: .venv/with-browser  ## try the pages in Chromium, found on PATH or by CHROMIUM=
	$(BIN)/pytest -q tests/browser $(ARGS)

lint: .venv/with-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pyright

docs: .venv/with-docs  ## write the API reference to build/api/
	$(BIN)/python -m studies.api_reference build/api

wheel-check:  ## install a built wheel elsewhere, and use it there
	PYTHON=$(PYTHON) bash .ci/wheel-check

bench: .venv/with-bench  ## time the working tree
	$(BIN)/asv machine --yes > /dev/null
	$(BIN)/asv run --python=same $(ASV_TIMING) $(ARGS)

# A red verdict still gets its benchmarks and its site, and then fails the target.
nightly: .venv/with-bench .venv/with-peers
	@touch .venv/nightly-started
	$(BIN)/ratecheck verify --profile nightly --out site/report $(BASELINE:%=--baseline %) $(ARGS); \
	verdicts=$$?; test site/report/results.json -nt .venv/nightly-started || exit $$verdicts; \
	machine=$$($(BIN)/python -m studies.asv_machine) && \
	$(BIN)/asv run --machine "$$machine" $(ASV_TIMING) 'HEAD^!' && $(BIN)/asv publish; timings=$$?; \
	$(BIN)/python -m studies.growth site/report history/asv/"$$machine" || timings=1; \
	$(BIN)/ratecheck site site/report/results.json && exit $$((verdicts ? verdicts : timings))

textbook: .venv/with-core  ## are the verdicts right on real algorithms?
	$(BIN)/python -m studies.textbook $(ARGS)

naming: .venv/with-core  ## is the rate named rightly, with no claim?
	$(BIN)/python -m studies.textbook.naming

# The earlier version runs today's study from a copy, so that it imports its own ratecheck.
steps: .venv/with-compare  ## what does a verdict cost, beside version 0.2.0?
	mkdir -p build/steps && cp -r studies build/steps
	earlier=$$($(BIN)/python -c 'from studies.compare.waiting import release; print(release("61fff38").parent)') && \
	cd build/steps && "$$earlier/python" -m studies.textbook.steps earlier.jsonl --jobs 1 $(ARGS)
	$(BIN)/python -m studies.textbook.steps build/steps/now.jsonl --jobs 1 --beside build/steps/earlier.jsonl $(ARGS)

seeds bugs: .venv/with-test  ## do the verdicts cry wolf, or sleep?
	$(BIN)/python -m studies.$@ $(ARGS)

compare: .venv/with-compare  ## time ratecheck beside its peers
	OMP_NUM_THREADS=1 $(BIN)/python -m studies.compare $(ARGS)

tables: .venv/with-compare  ## do the learners help on real tables?
	$(BIN)/python -m studies.tables

calibration coverage: .venv/with-core
	$(BIN)/python -m studies.$@

report: .venv/with-core  ## copy the last nightly's summary to reports/
	$(BIN)/python -m studies.publish_report site/report reports

$(BIN)/python:
	@$(CHECK_PYTHON)
	$(PYTHON) -m venv .venv

# pip cannot choose the oldest versions, and uv can.
.venv-oldest/bin/uv .venv-newest/bin/uv: .venv-%/bin/uv:
	@$(CHECK_PYTHON)
	$(PYTHON) -m venv .venv-$*
	.venv-$*/bin/python -m pip install --disable-pip-version-check --quiet uv

.venv/with-core: pyproject.toml | $(BIN)/python
	$(INSTALL) -e .
	@touch $@

.venv/with-%: pyproject.toml | $(BIN)/python
	$(INSTALL) -e '.[$*]'
	@touch $@
