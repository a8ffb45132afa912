BIN := .venv/bin
DEV := .venv/datamind-dev-installed
NODE := frontend/node_modules/.package-lock.json
COMPILE := $(BIN)/python -m uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate

.PHONY: test lint lint-python lint-frontend format dashboard screenshot lock migration surface data-folder

test: $(DEV)
	$(BIN)/python -m pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder $(ARGS)

lint:
	$(MAKE) --jobs 2 --output-sync --no-print-directory lint-python lint-frontend

lint-python: $(DEV)
	$(BIN)/python -m ruff check
	$(BIN)/python -m ruff format --check
	$(BIN)/python -m mypy
	$(BIN)/lint-imports

lint-frontend: $(DEV) $(NODE)
	$(BIN)/python scripts/build_dashboard.py --check
	npm --prefix frontend run --silent lint

format: $(DEV) $(NODE)
	$(BIN)/python -m ruff check --fix --exit-zero --quiet
	$(BIN)/python -m ruff format
	npm --prefix frontend run --silent format

dashboard: $(DEV) $(NODE)
	$(BIN)/python scripts/build_dashboard.py

screenshot: $(DEV)
	$(BIN)/python scripts/screenshot.py

lock: $(DEV)
	$(COMPILE) --extra anthropic --extra gemini --extra postgres --extra mysql pyproject.toml -o requirements.lock
	$(COMPILE) --group dev -c requirements.lock -o requirements-dev.lock

migration: $(DEV)
	$(BIN)/python -m datamind.db.alembic.new "$(NAME)"
	$(BIN)/python -m ruff format backend/datamind/db/alembic

surface: $(DEV)
	PYTHONPATH=backend $(BIN)/python -m tests.promises.surface

data-folder: $(DEV)
	PYTHONPATH=backend $(BIN)/python scripts/record_data_folder.py

$(DEV): requirements.lock requirements-dev.lock
	./datamind --version
	$(BIN)/python -m uv pip install --quiet --python $(BIN)/python -r requirements-dev.lock
	touch $@

$(NODE): frontend/package-lock.json
	npm --prefix frontend ci --silent
