"""The datasets in a locked DuckDB, made anew for each query so that none is ever out of date."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain

import duckdb
import pyarrow
import pyarrow.dataset

from datamind.config import SqlSettings
from datamind.errors import QueryFailed, Refused
from datamind.knowledge.sql.engines.engine import Brake, too_slow
from datamind.knowledge.sql.model import Table
from datamind.knowledge.sql.values import Row


@dataclass(frozen=True)
class Duck:
    tables: Sequence[Table]
    settings: SqlSettings

    @contextmanager
    def execute(self, sql: str, brake: Brake) -> Iterator[tuple[list[str], Iterator[Row]]]:
        try:
            with duckdb.connect(config=self._config()) as connection:
                self._lock(connection)
                statements = connection.extract_statements(sql)
                if [statement.type for statement in statements] != [duckdb.StatementType.SELECT]:
                    raise Refused("Only one query that reads can run. Write one SELECT.")
                brake.interrupt = connection.interrupt
                connection.execute(statements[0])
                batches = iter(lambda: connection.fetchmany(2048), [])
                yield [column[0] for column in connection.description], chain.from_iterable(batches)
        except duckdb.PermissionException as error:
            raise Refused("SQL cannot reach files. Import one with db_import_csv.") from error
        except duckdb.InterruptException as error:
            raise too_slow(self.settings.timeout_seconds) from error
        except duckdb.OutOfMemoryException as error:
            raise QueryFailed(
                f"The query needs over {self.settings.memory_mb:,} MB. Narrow it, or raise DATAMIND__SQL__MEMORY_MB."
            ) from error
        except (duckdb.Error, pyarrow.ArrowException, OSError, OverflowError) as error:
            cause = " ".join(re.split(r"\n+LINE \d|\s+Candidate functions:", str(error))[0].split())
            raise QueryFailed(f"The query failed. {cause[:500]}") from error

    def _config(self) -> dict[str, str | bool | int | float | list[str]]:
        return {
            "memory_limit": f"{self.settings.memory_mb}MB",
            "temp_directory": "",
            "python_enable_replacements": False,
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
        }

    def _lock(self, connection: duckdb.DuckDBPyConnection) -> None:
        # Arrow streams only the columns that are used. DuckDB itself gets no path, since it could write to one.
        for table in self.tables:
            connection.register(table.name, pyarrow.dataset.dataset(table.parquet, format="parquet"))
        connection.execute(f"SET max_execution_time = {max(1, round(self.settings.timeout_seconds * 1000))}")
        connection.execute("SET enable_progress_bar = false")
        connection.execute("SET enable_external_access = false")
        connection.execute("SET lock_configuration = true")
        connection.execute("BEGIN TRANSACTION READ ONLY")
