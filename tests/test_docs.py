import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from tests.tools import need
from trouble_pi import config
from trouble_pi.boards import file as board_files
from trouble_pi.cli import COMMANDS
from trouble_pi.common.errors import Problem
from trouble_pi.rules.switches import SWITCHES
from trouble_pi.sim.script import USAGE

ROOT = Path(__file__).parent.parent
PAGES = [
    *sorted(ROOT.glob("*.md")),
    *sorted(ROOT.glob("docs/**/*.md")),
    *ROOT.glob("hardware/*.md"),
]


def page(name):
    return (ROOT / name).read_text(encoding="utf-8")


def blocks(language):
    found = [b for path in PAGES for b in re.findall(rf"```{language}\n(.*?)```", page(path), re.S)]
    assert found
    return found


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page(path)):
        linked = path.parent / target if target else path
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", page(linked).lower())
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


def test_example_scripts_pass(make_table):
    for script in blocks("scenario"):
        assert "expect" in script
        make_table("gpio")(script)


def test_example_configurations_load():
    for source in blocks("toml"):
        assert config.parse(source, "example") != config.load()


def test_the_example_board_loads_and_its_mistake_reads_as_shown():
    (source,) = blocks("board")
    assert board_files.parse(source, "ours.toml").board.shape == (3, 18, 3)
    with pytest.raises(Problem) as refusal:
        board_files.parse(source.replace("18", "20"), "ours.toml")
    assert f"trouble-pi: {refusal.value}\n" in page("docs/boards.md")


def test_every_switch_is_documented():
    documented = set(re.findall(r"(?m)^\| `([\w=-]+)` \|", page("docs/rules.md")))
    for name, switch in SWITCHES.items():
        values = switch.values[::2] if switch.counts else switch.values
        assert documented >= ({name} if True in values else {f"{name}={v}" for v in values})


def test_the_shares_of_the_handicaps_are_those_that_the_pages_give():
    table = page("docs/rules.md").partition("| Handicap |")[2].partition("\n\n")[0]
    given = {share for one in SWITCHES.values() for share in (one.handicap or {}).values()}
    assert set(map(int, re.findall(r"(\d+)%", table))) == given


def test_the_table_of_packages_is_the_layers_that_the_linter_checks():
    layers = tomllib.loads(page("pyproject.toml"))["tool"]["importlinter"]["contracts"][0]["layers"]
    table = page("docs/architecture.md").partition("| In `trouble_pi/`")[2].partition("\n\n")[0]
    rows = [re.findall(r"`([\w-]+)(?:/|\.py)`", row.split("|")[1]) for row in table.split("\n")[2:]]
    assert [sorted(row) for row in rows] == [sorted(layer.split(" | ")) for layer in layers]


def test_files_that_the_manual_names_exist():
    pattern = r"`((?:trouble_pi|firmware|tests|hardware)/[\w/.-]+)`"
    named = {name for path in PAGES for name in re.findall(pattern, page(path))}
    assert len(named) > 10
    assert [name for name in named if not (ROOT / name).exists()] == []


def test_every_script_command_and_snapshot_key_is_documented(table):
    documented = set(re.findall(r"`([a-z_-]+)[ `]", page("docs/scripts.md")))
    assert {*USAGE, *table.state} <= documented


def test_every_command_is_documented():
    manual = "".join(map(page, PAGES))
    assert [name for name in COMMANDS if f"trouble-pi {name}" not in manual] == []


def test_one_press_can_be_followed_into_the_code():
    steps = re.findall(r"`([\w.]+)`\s+in\s+`([\w/]+\.py)`", page("docs/architecture.md"))
    assert len(steps) > 10
    for name, path in steps:
        for part in name.split("."):
            declared = rf"(?m)(def |class |^){part}\b"
            assert re.search(declared, page(f"trouble_pi/{path}")), (name, path)


def test_make_says_at_once_that_a_python_is_too_old(tmp_path):
    old = tmp_path / "old.py"
    old.write_text("import sys; sys.version_info = (3, 9, 6); exec(sys.argv[2])")
    for name in ("Makefile", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    command = [need("make", "install make"), "sim", f"PYTHON={sys.executable} {old}"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode and "Python 3.11 or later" in done.stdout and "python.org" in done.stdout
    assert not (tmp_path / ".venv").exists()
