"""The manual's pictures are films of scripts, which must still do what their captions say."""

import re
from pathlib import Path

import pytest

from tools.manual_pictures import FOLDER, act
from tools.scenes import SCENES
from trouble_pi.game.settings import Topic
from trouble_pi.view import CueKind, OfferKind

PAGES = [Path(__file__).parent.parent / "docs" / name for name in ("playing.md", "starter.md")]


@pytest.mark.parametrize("name", SCENES)
def test_a_scene_meets_its_own_expectations(name):
    assert len(act(SCENES[name], "ideal").moments) > 5


def test_every_look_offer_and_setting_has_a_picture_and_every_picture_is_shown():
    # The others look like a destination, or like a peg to remove.
    looks = set(CueKind) - {CueKind.HOME, CueKind.RESTORE, CueKind.OWNER}
    for prefix, kinds in (("hole", looks), ("offer", OfferKind), ("choice", Topic)):
        assert {f"{prefix}-{kind}" for kind in kinds} <= set(SCENES)
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    shown = re.findall(r"\(images/lights/([\w-]+)\.gif\)", manual)
    assert sorted(shown) == sorted(SCENES) == sorted(path.stem for path in FOLDER.iterdir())
