PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run test lint eval

run: $(VENV)/installed
	$(BIN)/muted app

test: $(VENV)/installed
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(PYTEST_FLAGS)

lint: $(VENV)/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Every table that needs no training.
eval: $(VENV)/installed
	$(BIN)/python -m eval.spans
	$(BIN)/python -m eval.sentences
	$(BIN)/python -m eval.passages
	$(BIN)/python -m eval.stereotypes --only baselines pairs further suggest word-pairs
	$(BIN)/python -m eval.attacks --only detectors lm-sie
	$(BIN)/python -m eval.speed
	$(BIN)/python -m eval.serving
	$(BIN)/python -m eval.load
	$(BIN)/python -m eval.report

$(VENV)/installed: pyproject.toml requirements.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Muted needs Python 3.11: set PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --no-compile --requirement requirements.txt --editable ".[app,serve,train,eval,ray,dev]"
	touch $@
