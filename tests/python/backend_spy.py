"""A pytest plugin for NetworkX's own tests, which writes down what the backend did in each."""

import functools
import json
import os
from pathlib import Path

import pytest

from edgewise import _networkx
from edgewise._networkx._declining import Declined

# For each test that called the backend, the functions that answered and the reasons for declining.
tests = {}


@pytest.fixture(autouse=True)
def spy(request, monkeypatch):
    def call(name, function, /, *args, **kwargs):
        record = tests.setdefault(request.node.nodeid, {"answered": set(), "declined": set()})
        try:
            answer = function(*args, **kwargs)
        except Declined as error:
            record["declined"].add(error.reason.value)
            raise
        record["answered"].add(name)
        return answer

    for name, function in _networkx.SERVED.items():
        monkeypatch.setattr(_networkx, name, functools.partial(call, name, function))


def pytest_sessionfinish():
    Path(os.environ["BACKEND_CALLS"]).write_text(json.dumps(tests, default=sorted))
