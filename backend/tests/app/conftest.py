from contextlib import contextmanager

import pytest

from tests.app.server import Server, scripted_model
from tests.conftest import PENGUINS


@contextmanager
def _serving(tmp_path_factory, database_url=None):
    """One server for every test that neither stops it nor needs other settings. It polls, so it ends with them."""
    home = tmp_path_factory.mktemp("served") / "a home? 100%"
    settings = {"SERVER__MAX_UPLOAD_MB": 2, "FETCH__PRIVATE_HOSTS": "127.0.0.1", "DATA__DATABASE_URL": database_url}
    # By its name the model would call tools natively, and it has no script for that.
    with scripted_model() as model, Server(home, **model.settings, **settings, CHAT__TOOL_CALLING="choice") as server:
        yield server, model


@pytest.fixture(scope="package")
def _on_sqlite(tmp_path_factory):
    with _serving(tmp_path_factory) as served:
        yield served


@pytest.fixture(scope="package")
def _on_postgres(tmp_path_factory, postgres_server):
    with _serving(tmp_path_factory, postgres_server.new_database()) as served:
        yield served


@pytest.fixture
def _shared(storage, request):
    return request.getfixturevalue(f"_on_{storage}")


@pytest.fixture
def model(_shared):
    model = _shared[1]
    yield model
    model.scripts, model.replies, model.is_down = [], [], False
    model.may_answer.set()


@pytest.fixture
def server(_shared, model):
    server = _shared[0]
    logged = len(server.log)
    yield server
    for kind in ("/conversations", "/datasets", "/documents", "/memories"):
        for each in server.get(kind, limit=1000):
            server.http.delete(f"{kind}/{each['id']}")
    assert "Traceback" not in server.log[logged:]


@pytest.fixture
def dataset(server):
    return server.upload(PENGUINS.read_bytes(), "penguins.csv")
