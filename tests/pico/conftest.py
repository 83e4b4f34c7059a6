import pytest

from tests.pico.link import Link


@pytest.fixture
def pico(make_table):
    return make_table("pico")


@pytest.fixture
def link():
    return Link().connect()
