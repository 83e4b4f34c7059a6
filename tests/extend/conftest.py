from textwrap import dedent

import pytest

from trouble_pi import config
from trouble_pi.extend import hooks as hooks_module


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(name, source):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(dedent(source))
        return tmp_path / name

    return write


@pytest.fixture
def configured_table(make_table, write):
    """Its configuration is in another folder than the working one, with `own/NAME` beside it."""

    def make(lines, **options):
        loaded = config.load(write("own/config.toml", lines.replace(";", "\n")))
        return make_table(config=loaded, isolated=True, **options)

    return make


@pytest.fixture
def hooked(configured_table, write, monkeypatch):
    """A table with a hooks file for each source. It waits for them however busy the machine is."""
    monkeypatch.setattr(hooks_module, "_PATIENCE_S", 30)
    monkeypatch.setattr(hooks_module, "_LOAD_S", 30)

    def make(*sources, more="", **options):
        files = [write(f"own/hooks{n}.py", source).name for n, source in enumerate(sources)]
        return configured_table(f"[hooks];files = {files};{more}", **options)

    return make
