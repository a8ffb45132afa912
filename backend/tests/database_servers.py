"""Debian's PostgreSQL and MariaDB, and Chroma, each on a free loopback port with its data in a temporary folder."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
from sqlalchemy import NullPool, create_engine, make_url
from sqlalchemy.exc import OperationalError
from tenacity import Retrying, retry_if_exception_type, stop_after_delay, wait_fixed

from tests.needs import missing

PASSWORD = "s3cret-of-the-tests"


@dataclass(frozen=True)
class Server:
    """`url` is a superuser's, as a person types it. The server itself may read and write in `folder`."""

    url: str
    folder: Path

    def run(self, *statements):
        """With every right, and outside DataMind. Returns the rows of the last statement."""
        url = self.url.replace("postgres:", "postgresql+psycopg:", 1).replace("mariadb:", "mysql+pymysql:", 1)
        with create_engine(url, poolclass=NullPool, isolation_level="AUTOCOMMIT").connect() as connection:
            for statement in statements:
                result = connection.exec_driver_sql(statement, execution_options={"no_parameters": True})
            return [tuple(row) for row in result] if result.returns_rows else []

    def new_database(self):
        """The URL of an empty PostgreSQL database, for an owner who has no other right."""
        name = f"db_{secrets.token_hex(4)}"
        self.run(f"CREATE USER {name} PASSWORD '{PASSWORD}'", f"CREATE DATABASE {name} OWNER {name}")
        return f"postgres://{name}:{PASSWORD}@127.0.0.1:{make_url(self.url).port}/{name}"


@contextmanager
def postgres():
    programs = os.pathsep.join(map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)))
    initdb, server = (_program(name, programs, "postgresql") for name in ("initdb", "postgres"))
    with _folder() as folder:
        (folder / "password").write_text(PASSWORD)
        (folder / "password").chmod(0o644)
        login = ["--username=boss", "--auth=scram-sha-256", "--pwfile=password"]
        _prepare([initdb, "--pgdata=data", "--no-sync", "--encoding=UTF8", "--locale=C", *login], folder)
        port = free_port()
        command = [server, "-D", "data", "-h", "127.0.0.1", "-p", str(port), "-k", "", "-F"]
        with _serving(command, Server(f"postgres://boss:{PASSWORD}@127.0.0.1:{port}/postgres", folder)) as running:
            yield running


@contextmanager
def mariadb():
    server = _program("mariadbd", "/usr/sbin", "mariadb-server")
    install = _program("mariadb-install-db", "/usr/bin", "mariadb-server")
    with _folder() as folder:
        options = ["--no-defaults", f"--datadir={folder}/data", "--innodb-log-file-size=4M", "--skip-name-resolve"]
        _prepare([install, *options, "--skip-test-db"], folder)
        (folder / "start.sql").write_text(
            "CREATE DATABASE shop CHARACTER SET utf8mb4;\n"
            f"GRANT ALL ON *.* TO boss@'127.0.0.1' IDENTIFIED BY '{PASSWORD}' WITH GRANT OPTION;\n"
        )
        (folder / "start.sql").chmod(0o644)
        port = free_port()
        place = ["--bind-address=127.0.0.1", f"--port={port}", f"--socket={folder}/socket"]
        command = [server, *options, *place, f"--init-file={folder}/start.sql", "--innodb-flush-log-at-trx-commit=0"]
        with _serving(command, Server(f"mariadb://boss:{PASSWORD}@127.0.0.1:{port}/shop", folder)) as running:
            yield running


@contextmanager
def chroma(folder, port):
    """Its address."""
    command = [Path(sys.executable).with_name("chroma"), "run", "--host", "127.0.0.1", "--port", str(port)]
    address = f"http://127.0.0.1:{port}"
    with subprocess.Popen([*command, "--path", folder], stdout=subprocess.DEVNULL) as process:
        try:
            is_starting = retry_if_exception_type(httpx.TransportError)
            waiting = Retrying(retry=is_starting, stop=stop_after_delay(120), wait=wait_fixed(0.1), reraise=True)
            waiting(httpx.get, f"{address}/api/v2/heartbeat")
            yield address
        finally:
            process.kill()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def _program(name, folders, package):
    return shutil.which(name, path=folders) or shutil.which(name) or missing(f"Install {package}, which has {name}.")


def _owner():
    """Neither server runs as root."""
    return {"user": "nobody", "extra_groups": []} if os.geteuid() == 0 else {}


@contextmanager
def _folder():
    # Not under pytest's own folder, which no other user may enter.
    with tempfile.TemporaryDirectory(prefix="datamind-server-") as folder:
        if _owner():
            shutil.chown(folder, "nobody")
        yield Path(folder)


def _prepare(command, folder):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, **_owner())
    assert done.returncode == 0, done.stdout + done.stderr


@contextmanager
def _serving(command, server):
    log = server.folder / "log"
    with log.open("w") as output:
        process = subprocess.Popen(command, cwd=server.folder, stdout=output, stderr=output, **_owner())
    try:
        is_starting = retry_if_exception_type(OperationalError)
        for attempt in Retrying(retry=is_starting, stop=stop_after_delay(120), wait=wait_fixed(0.1), reraise=True):
            with attempt:
                assert process.poll() is None, log.read_text()
                server.run("SELECT 1")
        yield server
    finally:
        # Both end at once on this, without waiting for their clients.
        process.send_signal(signal.SIGQUIT)
        process.wait()
