"""A SQLite, PostgreSQL or MySQL database. Each use has a connection of its own, so nothing carries over."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from urllib.parse import quote

import sqlalchemy
from sqlalchemy import URL, Connection, Inspector, NullPool
from sqlalchemy.engine.reflection import ObjectKind
from sqlalchemy.exc import CompileError, DBAPIError, SAWarning, SQLAlchemyError
from sqlalchemy.types import TypeEngine

from datamind.errors import InvalidSetting, QueryFailed
from datamind.extras import missing_extra
from datamind.knowledge.sql.engines.engine import Brake, too_slow
from datamind.knowledge.sql.engines.sessions import RESTRICT
from datamind.knowledge.sql.model import Column, Dialect, Table
from datamind.knowledge.sql.urls import DIALECTS
from datamind.knowledge.sql.values import Row

CONNECT_SECONDS = 5
_DRIVERS: dict[Dialect, str] = {"sqlite": "sqlite", "postgres": "postgresql+psycopg", "mysql": "mysql+pymysql"}
_TIMED_OUT = ("statement timeout", "max_statement_time exceeded", "execution time exceeded", "interrupted")

# A column of a type that SQLAlchemy does not know can still be listed and queried.
warnings.filterwarnings("ignore", "Did not recognize type", SAWarning)


@dataclass(frozen=True, repr=False)
class External:
    name: str
    url: URL
    seconds: float

    @property
    def dialect(self) -> Dialect:
        return DIALECTS[self.url.drivername]

    @contextmanager
    def execute(self, sql: str, brake: Brake) -> Iterator[tuple[list[str], Iterator[Row]]]:
        with self._session() as connection:
            brake.interrupt = interrupt = RESTRICT[self.dialect](connection, self.seconds)
            streaming = {"stream_results": True, "no_parameters": True}
            result = connection.exec_driver_sql(sql, execution_options=streaming)
            try:
                yield list(result.keys()), iter(result)
            finally:
                # MySQL would otherwise send every remaining row before the result closes.
                with suppress(SQLAlchemyError):
                    if self.dialect == "mysql" and result.cursor:
                        interrupt()
                result.close()

    def tables(self) -> list[Table]:
        """With views. In PostgreSQL, one outside the default schema is called `schema.table`."""
        with self._session() as connection:
            RESTRICT[self.dialect](connection, self.seconds)
            inspector = sqlalchemy.inspect(connection)
            others = inspector.get_schema_names() if self.dialect == "postgres" else []
            schemas = [each for each in others if each not in (inspector.default_schema_name, "information_schema")]
            return [table for schema in (None, *schemas) for table in self._tables_in(inspector, schema)]

    def _tables_in(self, inspector: Inspector, schema: str | None) -> Iterator[Table]:
        primary, foreign = inspector.get_multi_pk_constraint(schema), inspector.get_multi_foreign_keys(schema)
        for key, columns in sorted(inspector.get_multi_columns(schema, kind=ObjectKind.ANY).items()):
            references = {
                each["constrained_columns"][0]: (_dotted(each["referred_schema"], each["referred_table"]), target[0])
                for each in foreign.get(key, [])
                if len(target := each["referred_columns"]) == 1
            }
            described = [
                Column(
                    name=column["name"],
                    type=_type_name(column["type"], inspector),
                    unique=key in primary and primary[key]["constrained_columns"] == [column["name"]],
                    references=references.get(column["name"]),
                    is_text=isinstance(column["type"], sqlalchemy.String),
                )
                for column in columns
            ]
            yield Table(name=_dotted(*key), database=self.name, columns=described)

    @contextmanager
    def _session(self) -> Iterator[Connection]:
        # A driver's own error can hold the password, so none is kept as a cause.
        try:
            connection = self._engine().connect()
        except (SQLAlchemyError, TypeError, ValueError, OSError) as error:
            raise QueryFailed(
                f"Cannot reach the database {self.name}: {self._cause(error)}. "
                f"Check that it is running, or give its address again with `datamind connect {self.name} URL`."
            ) from None
        try:
            with connection:
                yield connection
        except (SQLAlchemyError, connection.dialect.loaded_dbapi.Error) as error:
            cause = self._cause(error)
            if any(sign in cause for sign in _TIMED_OUT):
                raise too_slow(self.seconds) from None
            raise QueryFailed(f"The query failed in {self.name}: {cause}.") from None

    def _engine(self) -> sqlalchemy.Engine:
        url = self.url.set(drivername=_DRIVERS[self.dialect])
        options: dict[str, float] = {"connect_timeout": CONNECT_SECONDS}
        if self.dialect == "sqlite":
            url = url.set(database=f"file:{quote(url.database or '')}", query={"mode": "ro", "uri": "true"})
            options = {"timeout": CONNECT_SECONDS}
        elif self.dialect == "mysql":
            # Its `connect_timeout` does not cover a server that accepts and then says nothing.
            options["read_timeout"] = self.seconds + CONNECT_SECONDS
        try:
            return sqlalchemy.create_engine(url, poolclass=NullPool, connect_args=options)
        except ImportError as error:
            raise InvalidSetting(missing_extra(self.dialect, f"The database {self.name}")) from error

    def _cause(self, error: BaseException) -> str:
        original = error.orig if isinstance(error, DBAPIError) and error.orig else error
        text = str(original.args[-1] if original.args else original)
        if self.url.password:
            text = text.replace(self.url.password, "***")
        lines = [line for line in text.splitlines() if not line.startswith(("LINE ", " ", "\t"))]
        return " ".join(" ".join(lines).split())[:500].rstrip(".")


def _dotted(schema: str | None, table: str) -> str:
    return f"{schema}.{table}" if schema else table


def _type_name(kind: TypeEngine[object], inspector: Inspector) -> str:
    try:
        return kind.compile(inspector.dialect).partition(" COLLATE")[0].partition(" CHARACTER SET")[0].lower()
    except CompileError:
        return "unknown"
