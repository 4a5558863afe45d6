PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/pytest -q -n auto --dist loadscope

.PHONY: book test test-slow test-seeds test-latest lab bench lock

book: .venv/.runtime
	$(BIN)/labutils book

test: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(PYTEST) --nbval --nbval-current-env labs tests

test-slow: .venv/.dev
	$(PYTEST) -m slow -rs

test-seeds: .venv/.dev
	$(BIN)/pytest -q -n auto -m seeds

# The labs against the newest releases that pyproject.toml allows, in an environment of their own.
test-latest: $(BIN)/uv
	$(BIN)/uv venv -q --clear --python $(BIN)/python _build/latest
	$(BIN)/uv pip install -q --compile-bytecode --python _build/latest/bin/python -e ".[test]"
	_build/latest/bin/pytest -q -n auto --dist loadscope --nbval --nbval-current-env labs tests/labs/test_questions.py \
		tests/labs/test_sittings.py

# Refresh and check one lab: make lab LAB=08
lab: .venv/.dev
	$(BIN)/ruff check labs/$(LAB)_*.py $(wildcard labs/solutions/$(LAB)_*.py)
	$(BIN)/labutils refresh $(LAB)
	$(BIN)/pytest -q --nbval --nbval-current-env -k $(LAB)_ labs/$(LAB)_*.ipynb $$(find labs/*/ -maxdepth 1 -name "$(LAB)_*.ipynb") \
		tests/labs/test_notebooks.py tests/labs/test_questions.py tests/labs/test_sittings.py $(wildcard tests/labs/test_$(LAB)_*.py)

# Everything, or some groups: make bench ONLY="lessons mining"
bench: .venv/.dev
	PYTHONPATH=tests $(BIN)/python -m benchmarks $(ONLY)

COMPILE := $(BIN)/uv pip compile -q pyproject.toml --universal --python-version 3.11 --fork-strategy fewest \
	--no-annotate --custom-compile-command "make lock"

lock: $(BIN)/uv
	$(COMPILE) --extra test --extra peers -o requirements-dev.txt
	$(COMPILE) -c requirements-dev.txt -o requirements.txt
	echo "-e ." | tee -a requirements.txt >> requirements-dev.txt

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q uv

.venv/.runtime: requirements.txt pyproject.toml | $(BIN)/uv
	$(BIN)/uv pip install -q --python $(BIN)/python --compile-bytecode -r requirements.txt
	touch $@

.venv/.dev: requirements-dev.txt pyproject.toml | $(BIN)/uv
	$(BIN)/uv pip install -q --python $(BIN)/python --compile-bytecode -r requirements-dev.txt
	touch $@ .venv/.runtime
