"""The catalogue, and the Python that chooses from it. tests/web checks the pages' own names."""

import ast
import re
from pathlib import Path
from string import Formatter

import trouble_pi
from trouble_pi.words import Message, catalogue, worded

SOURCES = Path(trouble_pi.__file__).parent.rglob("*.py")
NODES = [node for path in SOURCES for node in ast.walk(ast.parse(path.read_bytes()))]
PREFIXES = {"Message": "", "_say": "status."}


def patterns(node):
    """What the name in a call could be. A part that is worked out matches any word."""
    if isinstance(node, ast.IfExp):
        return patterns(node.body) + patterns(node.orelse)
    if isinstance(node, ast.JoinedStr):
        return ["".join((patterns(part) or [r"[\w.-]+"])[0] for part in node.values)]
    return [re.escape(node.value)] if isinstance(node, ast.Constant) else []


def calls():
    for node in NODES:
        if isinstance(node, ast.Call) and (name := getattr(node.func, "id", None)) in PREFIXES:
            for pattern in patterns(node.args[0]):
                yield re.escape(PREFIXES[name]) + pattern, {word.arg for word in node.keywords}


def places(entry):
    forms = [entry] if isinstance(entry, str) else ["{count}", *entry.values()]
    return {place for form in forms for _, place, _, _ in Formatter().parse(form) if place}


def test_every_message_is_in_the_catalogue_and_is_given_its_arguments():
    for pattern, given in calls():
        needs = [
            places(entry) for name, entry in catalogue().items() if re.fullmatch(pattern, name)
        ]
        # None stands for **arguments.
        assert any(needed <= given or None in given for needed in needs), pattern


def test_every_entry_is_used():
    texts = [node.value for node in NODES if isinstance(node, ast.Constant)]
    words = {word for text in texts if isinstance(text, str) for word in text.split(".")}
    words |= {
        node.name.lower() for node in NODES if isinstance(node, ast.FunctionDef | ast.ClassDef)
    }
    ours = (name for name in catalogue() if not name.startswith("page."))
    assert [name for name in ours if name.rpartition(".")[2] not in words] == []


def test_a_name_stays_text_and_holes_can_be_left_out():
    where = Message("holes.from_to", source="T1", target="T4")
    said = [Message("story.own.along", who="{who} (T9)", where=where), Message("story.resumed")]
    assert worded(said) == "{who} (T9) moves a peg (T1 to T4). The game is resumed."
    assert worded(said, holes=False) == "{who} (T9) moves a peg. The game is resumed."


def test_a_count_chooses_the_form_and_a_list_is_joined():
    wins = [Message("story.wins", who=who, count=len(who)) for who in (["A"], ["A", "B", "C"])]
    assert list(map(str, wins)) == ["A wins!", "A, B and C win!"]


def test_no_two_classes_share_a_name():
    names = [node.name.lstrip("_") for node in NODES if isinstance(node, ast.ClassDef)]
    assert {name for name in names if names.count(name) > 1} == set()
