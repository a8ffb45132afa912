"""A real `datamind serve` process, and a scripted model for it on loopback."""

import json
import os
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing, contextmanager
from functools import cached_property

import httpx
from websockets.sync.client import connect

from tests import database_servers
from tests.llm.fake_providers import FakeProvider
from tests.llm.loopback import loopback

EMAIL, PASSWORD = "ana@example.org", "correct horse battery"
MEAN_MASS = "print('mean:', df['body_mass_g'].mean())"
ACTIVE = ("queued", "running")


class Model(FakeProvider):
    """Gives `replies`, `scripts` and then MEAN_MASS. Its other replies are unusable, so plain wording stays."""

    def __init__(self):
        super().__init__("openai")
        self.key, self.scripts, self.is_down = None, [], False
        self.called, self.may_answer = threading.Event(), threading.Event()
        self.may_answer.set()

    def __call__(self, seen):
        if self.is_down:
            return self.error(500, "The upstream model is overloaded.")
        if seen.method == "GET":
            return super().__call__(seen)
        self.chats.append(seen.body)
        self.called.set()
        self.may_answer.wait()
        if "response_format" in seen.body:
            return self.success("{}")
        if self.replies:
            return self.replies.pop(0)
        return self.success(f"```python\n{self.scripts.pop(0) if self.scripts else MEAN_MASS}\n```")

    def hold(self):
        self.called.clear()
        self.may_answer.clear()


@contextmanager
def scripted_model():
    model = Model()
    with loopback(model) as address:
        model.settings = {"LLM__MODEL": f"openai:{model.model}", "LLM__API_BASE": f"{address}/v1", "LLM__RETRIES": 0}
        try:
            yield model
        finally:
            model.may_answer.set()


def eventually(probe, seconds=60):
    """The first true thing that `probe` returns."""
    deadline = time.monotonic() + seconds
    while not (found := probe()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.1)
    return found


class Server:
    """Settings are given without their DATAMIND__. One that is None is left unset."""

    def __init__(self, home, python=sys.executable, **settings):
        usual = {"DATA__HOME": home, "LLM__MODEL": "none", "RECALL__ENABLED": "false"}
        settings = usual | {"AUTH__EMAIL": EMAIL, "AUTH__PASSWORD": PASSWORD} | settings
        self.env = {name: value for name, value in os.environ.items() if not name.startswith("DATAMIND__")}
        self.env |= {f"DATAMIND__{name}": str(value) for name, value in settings.items() if value is not None}
        self.folder, self._log = home / "profiles/default", home.with_name("server.log")
        self.python, self.flags = python, ["--no-browser"]

    def __enter__(self):
        with self._log.open("w") as log:
            self.process = self.command("serve", "--port", 0, *self.flags, stdout=subprocess.PIPE, stderr=log)
        self.address = self.process.stdout.readline().strip().rpartition(" ")[2]
        assert self.address, self.log
        self.http = httpx.Client(base_url=self.address, timeout=120, trust_env=False)
        if "DATAMIND__AUTH__PASSWORD" in self.env:
            self.sign_in(email=EMAIL, password=PASSWORD)
        return self

    def __exit__(self, *_):
        self.http.close()
        self.process.terminate()
        try:
            self.process.communicate(timeout=30)
        finally:
            self.process.kill()

    @property
    def log(self):
        return self._log.read_text()

    def command(self, *arguments, **options):
        """Another DataMind process on the same data folder."""
        command = [self.python, "-m", "datamind", *map(str, arguments)]
        return subprocess.Popen(command, env=self.env, cwd=self._log.parent, text=True, **options)

    def sql(self, statement):
        if url := self.env.get("DATAMIND__DATA__DATABASE_URL"):
            return database_servers.Server(url, None).run("SET search_path = datamind_profile_default", statement)
        with closing(sqlite3.connect(self.folder / "datamind.db")) as db, db:
            return db.execute(statement).fetchall()

    def sign_in(self, **body):
        self.token = self.post("/auth/login", **body)["access_token"]
        self.http.headers["Authorization"] = f"Bearer {self.token}"

    def get(self, path, **query):
        return _json(self.http.get(path, params=query))

    def post(self, path, **body):
        return _json(self.http.post(path, json=body))

    def upload(self, content, name="table.csv"):
        """The dataset's path, once it has been read."""
        return self.settled(_json(self.http.post("/datasets", files={"file": (name, content)})))

    def add_document(self, name, content):
        return _json(self.http.post("/documents", files={"file": (name, content)}))

    def call(self, tool, **arguments):
        return self.post(f"/tools/{tool}", arguments=arguments)

    def settled(self, dataset):
        path = f"/datasets/{dataset['id']}"
        eventually(lambda: self.get(path)["status"] != "processing")
        return path

    def start(self, dataset, question, **options):
        """The path of a new run."""
        (asked,) = self.post(f"{dataset}/questions", question_text=question)
        (run,) = self.post(f"{dataset}/runs", rq_ids=[asked["id"]], **options)
        return f"{dataset}/runs/{run['id']}"

    def ended(self, run):
        eventually(lambda: self.get(run)["status"] not in ACTIVE)
        return self.get(run)

    def all_ended(self, dataset):
        eventually(lambda: not any(run["status"] in ACTIVE for run in self.get(f"{dataset}/runs")))
        return self.get(f"{dataset}/runs")

    def socket(self, query="", token=None, **options):
        address = self.address.replace("http", "ws")
        return connect(f"{address}/ws?token={self.token if token is None else token}&{query}", proxy=None, **options)


class Worker:
    """A real `datamind worker` process beside a server, with settings of its own. It logs JSON."""

    def __init__(self, server, name, **settings):
        settings |= {"LOG__FORMAT": "json", "LOG__LEVEL": "info"}
        env = server.env | {f"DATAMIND__{name}": str(value) for name, value in settings.items()}
        self._log = server.folder.parents[2] / f"{name}.log"
        with self._log.open("w") as log:
            command = [server.python, "-m", "datamind", "worker"]
            self.process = subprocess.Popen(command, env=env, text=True, stdout=subprocess.PIPE, stderr=log)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()

    @cached_property
    def id(self):
        """Known once it takes jobs."""
        line = self.process.stdout.readline()
        assert line, self._log.read_text()
        return line.split()[1]

    @property
    def log(self):
        return [json.loads(line) for line in self._log.read_text().splitlines()]


def events_until(socket, is_last):
    events = [json.loads(socket.recv(60))]
    while not is_last(events[-1]):
        events.append(json.loads(socket.recv(60)))
    return events


def _json(response):
    assert response.is_success, response.text
    return response.json()
