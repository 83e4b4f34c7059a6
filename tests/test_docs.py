import re
from pathlib import Path

import pytest

from trouble_pi import config
from trouble_pi.cli import COMMANDS
from trouble_pi.sim.script import USAGE

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md")), *ROOT.glob("hardware/*.md")]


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


def test_every_script_command_and_snapshot_key_is_documented(table):
    documented = set(re.findall(r"`([a-z_]+)[ `]", page("docs/scripts.md")))
    assert {*USAGE, *table.state} <= documented


def test_every_command_is_documented():
    manual = "".join(map(page, PAGES))
    assert [name for name in COMMANDS if f"trouble-pi {name}" not in manual] == []


def test_one_press_can_be_followed_into_the_code():
    steps = re.findall(r"`([\w.]+)`\s+in\s+`([\w/]+\.py)`", page("docs/architecture.md"))
    assert len(steps) > 10
    for name, path in steps:
        for part in name.split("."):
            assert re.search(rf"(def|class) {part}\b", page(f"trouble_pi/{path}")), (name, path)
