BIN := .venv/bin
DEV := .venv/datamind-dev-installed
COMPILE := $(BIN)/python -m uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate

.PHONY: test lint format lock migration

test: $(DEV)
	$(BIN)/python -m pytest --numprocesses 2 --dist loadfile $(ARGS)

lint: $(DEV)
	$(BIN)/python -m ruff check
	$(BIN)/python -m ruff format --check
	$(BIN)/python -m mypy
	$(BIN)/lint-imports

format: $(DEV)
	$(BIN)/python -m ruff check --fix --exit-zero --quiet
	$(BIN)/python -m ruff format

lock: $(DEV)
	$(COMPILE) --extra anthropic --extra gemini pyproject.toml -o requirements.lock
	$(COMPILE) --group dev -c requirements.lock -o requirements-dev.lock

migration: $(DEV)
	$(BIN)/python -m datamind.db.alembic.new "$(NAME)"
	$(BIN)/python -m ruff format backend/datamind/db/alembic

$(DEV): requirements.lock requirements-dev.lock
	./datamind --version
	$(BIN)/python -m uv pip install --quiet --compile-bytecode --python $(BIN)/python -r requirements-dev.lock
	touch $@
