import os
import signal
from contextlib import ExitStack

import pytest
from hypothesis import HealthCheck, settings

from tests.tables import CLASSIC
from trouble_pi.testing import Table

pytest.register_assert_rewrite("tests.sim.benches", "tests.web.pages")

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# A run in the background ignores Ctrl-C, and so would the processes that tests stop with it.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def _private_home(tmp_path_factory, monkeypatch):
    """No test may touch the games or configuration of whoever runs it."""
    home = tmp_path_factory.getbasetemp() / f"home-{os.urandom(6).hex()}"
    monkeypatch.setenv("XDG_DATA_HOME", str(home / "data"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home / "config"))


@pytest.fixture
def make_table():
    """For a family that has had its lessons."""

    def make(wiring="ideal", config=None, data_dir=None, seed=0, **more):
        table = tables.enter_context(Table(wiring, config or CLASSIC, data_dir, seed=seed, **more))
        table.set("teach", False)
        return table

    with ExitStack() as tables:
        yield make


@pytest.fixture
def table(make_table):
    return make_table("ideal")


@pytest.fixture
def gpio(make_table):
    return make_table("gpio")
