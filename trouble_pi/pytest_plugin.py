"""The fixture `table`. pytest loads this for every project, so it imports nothing until it must."""

import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from .testing import Table


@pytest.fixture
def table() -> Iterator["Table"]:
    """A simulated Trouble board in `setup`, with every peg in HOME."""
    from .testing import Table

    with Table() as made:
        yield made


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_makereport(call: "pytest.CallInfo[None]") -> None:
    """A failure shows any board that the test had at hand."""
    if call.excinfo and (testing := sys.modules.get("trouble_pi.testing")):
        for entry in call.excinfo.traceback:
            for value in entry.locals.values():
                if isinstance(value, testing.Table) and hasattr(value, "sim"):
                    value.explain(call.excinfo.value)
