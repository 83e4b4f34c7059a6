"""The catalogue, and the Python that chooses from it. tests/web checks the pages' own names."""

import ast
import re
from pathlib import Path

import pytest

import trouble_pi
from trouble_pi.words import LANGUAGES, PLACE, Message, catalogue, plurals, worded

SOURCES = Path(trouble_pi.__file__).parent.rglob("*.py")
NODES = [node for path in SOURCES for node in ast.walk(ast.parse(path.read_bytes()))]
DECLINING = {
    **dict.fromkeys(("colour", "colours", "other", "found", "wanted"), "colour."),
    **dict.fromkeys(("hole", "source"), "place."),
    "roll": "roll.",
}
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


def forms(entry):
    return {"other": entry} if isinstance(entry, str) else entry


def places(entry):
    found = {place for form in forms(entry).values() for place, _ in PLACE.findall(form)}
    return found | {"count"} if "one" in forms(entry) else found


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
    ours = (name for name in catalogue() if not name.startswith(("page.", "card.", "language.")))
    assert [name for name in ours if name.rpartition(".")[2] not in words] == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_language_has_every_message_with_its_arguments_and_plural_forms(language):
    english, own = catalogue(), catalogue(language)
    assert own.keys() == english.keys()
    for name, entry in own.items():
        assert places(entry) == places(english[name]), name
        assert not re.search("[{}]", PLACE.sub("", "".join(forms(entry).values()))), name
        if "one" in forms(english[name]):
            assert forms(entry).keys() == {*plurals(language).tags, "other"}, name


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_case_that_a_sentence_asks_for_is_a_form_of_all_that_could_go_there(language):
    own = catalogue(language)
    for name, entry in own.items():
        for place, case in PLACE.findall("".join(forms(entry).values())):
            if case:
                fitting = [one for one in own if one.startswith(DECLINING.get(place, ()))]
                assert fitting and all(case in forms(own[one]) for one in fitting), (name, place)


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
