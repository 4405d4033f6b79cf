# The version of Python that .venv must have: that of PYTHON=..., or else the project's own.
ifdef PYTHON
VERSION := $(shell "$(PYTHON)" -c 'import sys; print(*sys.version_info[:2], sep=".")' 2>/dev/null)
else
VERSION := $(shell cat .python-version)
endif
STAMP := .venv/installed-$(VERSION)
BIN := .venv/bin
# The recipes read these from the environment, so that any path reaches them as plain text.
$(foreach name,FROM SOLUTION CSV CHECKS,$(eval override $(name) := $$(value $(name))))
export FROM SOLUTION CSV CHECKS

.PHONY: help setup run data official lectures test test-all check lint bench

help:
	@echo 'make run       set up, get the data, and run all three (FROM=directory-or-URL: a mirror)'
	@echo 'make test      check the three files in this clone (SOLUTION=path: a student or a class)'
	@echo 'make test-all  run the whole test suite'
	@echo 'make data      get the data (add official for the official test set, lectures for theirs)'
	@echo 'make check     run check50 and style50 (CHECKS=directory: offline, from a copy of the checks)'
	@echo 'make bench     time every command beside the plain solution (ONLY=nim: one group)'
	@echo 'make lint      run ruff and mypy'
	@echo 'make setup     create .venv and install the requirements'

setup: $(STAMP)

run: setup
	@$(BIN)/python tools/demo.py $${FROM:+--from "$$FROM"}

data: setup
	@$(BIN)/python tools/data.py $(filter official lectures,$(MAKECMDGOALS)) $${FROM:+--from "$$FROM"}

official lectures: data
	@:

test: setup
	@if [ -z "$$SOLUTION" ]; then $(BIN)/python tools/verify.py; \
	else $(BIN)/python tools/grade.py $${CSV:+"--csv=$$CSV"} -- "$$SOLUTION"; fi

test-all: setup
	@$(BIN)/python -m pytest -q

check: .venv/installed-check
	@$(BIN)/python tools/check.py shopping nim traffic $${CHECKS:+"--checks=$$CHECKS"}

lint: .venv/installed-lint
	$(BIN)/ruff check .
	$(BIN)/mypy

bench: setup
	@$(BIN)/python tools/bench.py $(ONLY)

FIND_PYTHON = import os, sys; assert sys.version.startswith("$(VERSION).") and sys.version_info >= (3, 14); \
	print(os.path.realpath(sys.executable))
NO_PYTHON = found no Python $(VERSION), which TensorFlow needs. Get it from python.org, or with \
	"pyenv install $(VERSION)", or name it: make PYTHON=path/to/python

# The stamp exists only while .venv is whole. Without it, start afresh: an interrupted pip leaves
# packages that are recorded as installed, and venv would keep an earlier interpreter.
$(STAMP): requirements.txt traffic/requirements.txt tests/requirements.txt
	@if [ -e $@ ]; then rm $@; exit; fi; \
	for name in $(if $(PYTHON),"$(PYTHON)",python$(VERSION) python3 python); do \
		python=$$($(if $(PYTHON),,PYENV_VERSION=$(VERSION)) "$$name" -c '$(FIND_PYTHON)' 2>/dev/null) \
			&& exec "$$python" -m venv --clear .venv; \
	done; \
	echo 'Error: $(if $(PYTHON),PYTHON= must name Python 3.14 or later,$(NO_PYTHON))' >&2; exit 1
	$(BIN)/python -m pip install -q -r requirements.txt
	@touch $@

.venv/installed-lint: $(STAMP)
	$(BIN)/python -m pip install -q 'ruff~=0.17.8' 'mypy~=2.5.0' types-psutil
	@touch $@

.venv/installed-check: $(STAMP)
	$(BIN)/python -m pip install -q 'check50>=3.5.0' 'style50>=3.0.0'
	@touch $@
