"""Real DataMind processes on loopback, with Debian's PostgreSQL, a Chroma server and scripted models."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import httpx

Found = TypeVar("Found")

PENGUINS = Path(__file__).parents[1] / "examples" / "penguins.csv"
LOGIN = {"email": "analyst@localhost", "password": "only for this benchmark"}
ACTIVE = ("queued", "running")
# PostgreSQL does not run as root.
_OWNER: dict[str, Any] = {"user": "nobody", "extra_groups": []} if os.geteuid() == 0 else {}


@dataclass
class Part:
    """A process that can be started again."""

    command: Sequence[object]
    log: Path
    options: dict[str, Any]
    stop_signal: int = signal.SIGTERM
    process: subprocess.Popen[bytes] = field(init=False)

    def start(self) -> None:
        with self.log.open("a") as log:
            self.process = subprocess.Popen(list(map(str, self.command)), stdout=log, stderr=log, **self.options)

    def stop(self, number: int | None = None) -> None:
        self.process.send_signal(number or self.stop_signal)
        self.process.wait(120)


@dataclass
class Cluster:
    folder: Path
    logs: Path
    stack: ExitStack
    settings: dict[str, str] = field(default_factory=dict)
    parts: dict[str, Part] = field(default_factory=dict)

    def add_storage_servers(self) -> None:
        programs, data = max(Path("/usr/lib/postgresql").glob("*/bin")), self.folder / "postgres"
        data.mkdir()
        if _OWNER:
            shutil.chown(data, _OWNER["user"])
        initdb = [str(programs / "initdb"), "-D", str(data), "--username=datamind", "--encoding=UTF8", "--locale=C"]
        subprocess.run(initdb, check=True, capture_output=True, cwd=data, **_OWNER)
        port, index_port = _free_port(), _free_port()
        postgres = [programs / "postgres", "-D", data, "-h", "127.0.0.1", "-p", port, "-k", ""]
        self._add("database", postgres, **_OWNER).stop_signal = signal.SIGQUIT
        chroma = [Path(sys.executable).with_name("chroma"), "run", "--host", "127.0.0.1", "--port", index_port]
        self._add("chroma", [*chroma, "--path", self.folder / "chroma"]).stop_signal = signal.SIGKILL
        wait_for(lambda: not subprocess.call([programs / "pg_isready", "-q", "-h", "127.0.0.1", "-p", str(port)]))
        self.settings["DATA__DATABASE_URL"] = f"postgresql://datamind@127.0.0.1:{port}/postgres"
        self.settings["DATA__CHROMA_URL"] = f"http://127.0.0.1:{index_port}"

    def add_server(self, model_seconds: float, *, takes_jobs: bool) -> httpx.Client:
        """A client that is signed in."""
        port, flags = _free_port(), [] if takes_jobs else ["--no-worker"]
        self._add_datamind("server", ["serve", "--port", port, *flags], model_seconds)
        http = self.stack.enter_context(httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=120, trust_env=False))
        token = wait_for(lambda: http.post("/auth/login", json=LOGIN).raise_for_status().json()["access_token"])
        http.headers["Authorization"] = f"Bearer {token}"
        return http

    def add_workers(self, http: httpx.Client, count: int, model_seconds: float) -> None:
        expected = len(get(http, "/status/workers")) + count
        for _ in range(count):
            self._add_datamind(f"worker {len(self.named('worker')) + 1}", ["worker"], model_seconds)
        wait_for(lambda: [each["model_state"] for each in get(http, "/status/workers")] == ["ready"] * expected)

    def named(self, *kinds: str) -> list[Part]:
        return [part for name, part in self.parts.items() if name.startswith(kinds)]

    def _add_datamind(self, name: str, arguments: list[object], model_seconds: float) -> None:
        port = _free_port()
        self._add(
            f"model of {name}", [sys.executable, Path(__file__).with_name("scripted_model.py"), port, model_seconds]
        )
        settings = self.settings | {
            "DATA__HOME": str(self.folder / "home"),
            "AUTH__EMAIL": LOGIN["email"],
            "AUTH__PASSWORD": LOGIN["password"],
            "LLM__MODEL": "openai:scripted",
            "LLM__API_BASE": f"http://127.0.0.1:{port}/v1",
            "LLM__REPLY_CACHE": "false",
        }
        env = {name: value for name, value in os.environ.items() if not name.startswith("DATAMIND__")}
        env |= {f"DATAMIND__{name}": value for name, value in settings.items()}
        self._add(name, [sys.executable, "-m", "datamind", *arguments], env=env)

    def _add(self, name: str, command: Sequence[object], **options: Any) -> Part:
        part = self.parts[name] = Part(command, self.logs / f"{name}.log", options | {"cwd": self.folder})
        part.start()
        self.stack.callback(part.stop)
        return part


@contextmanager
def open_cluster(disk: Path | None = None, logs: Path | None = None) -> Iterator[Cluster]:
    with tempfile.TemporaryDirectory(dir=disk) as folder, ExitStack() as stack:
        Path(folder).chmod(0o711)
        yield Cluster(Path(folder), logs or Path(folder), stack)


def wait_for(probe: Callable[[], Found], seconds: float = 600) -> Found:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(httpx.HTTPError):
            if found := probe():
                return found
        time.sleep(0.25)
    raise TimeoutError(f"It did not happen within {seconds} s.")


def get(http: httpx.Client, path: str) -> Any:
    return http.get(path, params={"limit": 1000}).raise_for_status().json()


def post(http: httpx.Client, path: str, **body: object) -> Any:
    return http.post(path, json=body).raise_for_status().json()


def upload_penguins(http: httpx.Client, variant: int = 0) -> str:
    """The dataset's address, as soon as it is accepted. Each variant is other content."""
    content = PENGUINS.read_bytes() + b"\n" * variant
    return (
        f"/datasets/{http.post('/datasets', files={'file': ('penguins.csv', content)}).raise_for_status().json()['id']}"
    )


def ask(http: httpx.Client, dataset: str, question: str, count: int) -> list[str]:
    """The ids of that many questions, which differ only in their question marks."""
    wait_for(lambda: get(http, dataset)["status"] == "ready")
    return [
        post(http, f"{dataset}/questions", question_text=question + "?" * at)[0]["id"] for at in range(1, count + 1)
    ]


def statuses_at_end(http: httpx.Client, dataset: str) -> list[str]:
    wait_for(lambda: not any(run["status"] in ACTIVE for run in get(http, f"{dataset}/runs")))
    return [run["status"] for run in get(http, f"{dataset}/runs")]


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])
