"""The checks read the committed files, since those are what a maker sends off."""

from pathlib import Path

import pytest
from kit.copper.readback import Routed


@pytest.fixture(scope="session")
def out():
    return Path(__file__).parents[1] / "out"


@pytest.fixture(scope="session")
def docs(out):
    """The build pages, whose figures must be the ones that the checks find."""
    return "".join(page.read_text("utf-8") for page in out.parents[1].glob("docs/build*.md"))


@pytest.fixture(scope="session")
def hub(out):
    return Routed(out / "boards/hub.kicad_pcb")


@pytest.fixture(scope="session")
def quadrant(out):
    return Routed(out / "boards/quadrant.kicad_pcb")


@pytest.fixture(params=["hub", "quadrant"])
def board(request):
    return request.getfixturevalue(request.param)
