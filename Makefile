PYTHON ?= python3
DATA ?= ../shared/data
BIN := .venv/bin

.PHONY: run test lint bench chromium

run: $(BIN)/limeade
	$(BIN)/limeade demo

test: $(BIN)/limeade chromium
	$(BIN)/pytest -q -n 2 --dist loadfile

lint: $(BIN)/limeade
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(BIN)/limeade
	$(BIN)/python -m benchmarks.speed --data $(DATA)

$(BIN)/limeade: requirements.txt pyproject.toml
	@echo 'Installing about 2.5 GB of packages into .venv. This takes a few minutes, once.'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r requirements.txt
	$(BIN)/pip install --quiet --no-deps --no-build-isolation -e .
	@touch $@

# The browser tests use $CHROMIUM, a Chromium on the PATH, or else Playwright's own.
chromium: $(BIN)/limeade
	@if [ -n "$$CHROMIUM" ] || command -v chromium || command -v chromium-browser; then :; \
	elif [ "$$(id -u)" = 0 ] && command -v apt-get; then apt-get update -qq && apt-get install -y -qq chromium; \
	else $(BIN)/playwright install chromium; fi >/dev/null
