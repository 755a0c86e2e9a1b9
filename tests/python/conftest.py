import os

import pytest

import edgewise
from support import Processes

# No test may reach a cluster of the person who runs it.
for name in ("COORDINATOR", "ADDRESS_FILE", "TOKEN_FILE", "TLS_CA", "TLS_CERT", "TLS_KEY"):
    os.environ.pop(f"EDGEWISE_{name}", None)


@pytest.fixture(scope="session", autouse=True)
def state_home(tmp_path_factory):
    """Nor their state folder."""
    os.environ["XDG_STATE_HOME"] = str(tmp_path_factory.mktemp("state"))


@pytest.fixture(scope="module")
def client():
    with edgewise.LocalCluster(2, threads=1, device="cpu") as cluster, cluster.get_client() as own:
        yield own


@pytest.fixture
def processes(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "home"))
    with Processes(tmp_path) as started:
        yield started


@pytest.fixture
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
