# Every target sets up what it needs, given Python 3.11 or later.

PYTHON = python3
HOST = 127.0.0.1
PORT = 8000

BIN = .venv/bin
UV := $(if $(shell command -v uv),uv,.tools/bin/uv)
# The system's certificates, unlike uv's own, include those of a company's proxy.
INSTALL = UV_NATIVE_TLS=1 $(UV) pip install --quiet --compile-bytecode --python $(BIN)/python -c constraints.txt

.PHONY: serve test test-slow lint format

serve: .venv/.runtime
	@exec $(BIN)/python -m portal serve --host $(HOST) --port $(PORT)

test: lint
	$(BIN)/python -m portal prepare
	$(BIN)/python -P tests/chromium.py
	$(BIN)/pytest -n 2 -m "not slow"

# Their downloads could take `make test` past ten minutes.
test-slow: .venv/.development
	$(BIN)/python -m portal prepare
	$(BIN)/python -P tests/chromium.py
	$(BIN)/pytest -n 2 -m slow

lint: .venv/.development
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	@# Django consults a database here, and it should not be one that holds real data.
	data=$$(mktemp -d) && trap 'rm -rf "$$data"' EXIT && \
		DATABASE_URL= REDIS_URL= TURNMARK_DATA_DIR="$$data" \
		$(BIN)/python -m portal makemigrations --check --dry-run

format: .venv/.development
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format

.venv/.runtime: pyproject.toml constraints.txt | $(BIN)/python $(filter .tools/%,$(UV))
	@echo "Installing Turnmark's Python packages into .venv..."
	@$(INSTALL) --editable . || $(NO_DOWNLOAD)
	@touch $@

.venv/.development: .venv/.runtime
	@echo "Installing the development tools into .venv..."
	@$(INSTALL) --editable '.[evalhub,mlflow]' --group dev || $(NO_DOWNLOAD)
	@touch $@

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "Turnmark needs Python 3.11 or later. Name one: make $(MAKECMDGOALS) PYTHON=python3.12"; exit 2; }
	@$(PYTHON) -m venv --clear --without-pip .venv

# Debian and Ubuntu ship pip, and venv's copy of it, as two optional packages. Either will do.
.tools/bin/uv: | $(BIN)/python
	@echo "Installing uv into .tools..."
	@if $(PYTHON) -m pip --version >/dev/null 2>&1; then \
		$(PYTHON) -m pip install --quiet --disable-pip-version-check --upgrade --target .tools uv; \
	else \
		$(PYTHON) -m venv .tools && .tools/bin/pip install --quiet uv; \
	fi || $(NO_DOWNLOAD)

NO_DOWNLOAD = { echo "That did not install. If a download failed, check the network (behind a \
	proxy, set HTTPS_PROXY) and run make again."; exit 2; }
