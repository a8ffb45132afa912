import pytest

from tests.app.server import Server, scripted_model
from tests.conftest import PENGUINS


@pytest.fixture(scope="session")
def _shared(tmp_path_factory):
    """One server for every test that neither stops it nor needs other settings."""
    home = tmp_path_factory.mktemp("served") / "a home? 100%"
    limits = {"SERVER__MAX_UPLOAD_MB": 2, "FETCH__PRIVATE_HOSTS": "127.0.0.1"}
    with scripted_model() as model, Server(home, **model.settings, **limits) as server:
        yield server, model


@pytest.fixture
def model(_shared):
    model = _shared[1]
    yield model
    model.scripts, model.is_down = [], False
    model.may_answer.set()


@pytest.fixture
def server(_shared, model):
    server = _shared[0]
    logged = len(server.log)
    yield server
    for dataset in server.get("/datasets", limit=1000):
        server.http.delete(f"/datasets/{dataset['id']}")
    assert "Traceback" not in server.log[logged:]


@pytest.fixture
def dataset(server):
    return server.upload(PENGUINS.read_bytes(), "penguins.csv")
