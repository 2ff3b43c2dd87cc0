PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin

.PHONY: install develop demo test lint bench lock

install: .venv/installed

.venv/installed: requirements.lock pyproject.toml .python-version
	$(PYTHON) -m venv --clear .venv
	$(BIN)/pip install --quiet --constraint requirements.lock --editable .
	$(BIN)/python -m compileall -q benchmark_assets
	touch $@

# Dask, the linters and the browser's driver, which only work on the code needs.
develop: .venv/developing

.venv/developing: .venv/installed
	$(BIN)/pip install --quiet --no-deps --requirement requirements.lock
	touch $@

demo: install
	$(BIN)/benchmark-assets demo

test: develop
	$(BIN)/pytest --numprocesses 3 --dist loadfile --no-loadscope-reorder

node_modules: package-lock.json
	npm ci --no-audit --no-fund --loglevel=error
	touch $@

lint: develop node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/sqlfluff lint dbt_like_sql
	$(BIN)/lint-imports --no-cache
	npm run --silent lint

bench: develop
	$(BIN)/python -m benchmark_assets_tests.perf $(CASES)

# Needs uv. The lock covers every platform, at the latest releases.
lock:
	uv pip compile pyproject.toml --all-extras --universal --upgrade --no-header --no-annotate --quiet -o requirements.lock
