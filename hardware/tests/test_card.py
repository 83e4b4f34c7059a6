from itertools import combinations

import pytest
import zxingcpp
from kit.paper.card import Card
from matplotlib.transforms import Bbox
from PIL import Image

from trouble_pi import words
from trouble_pi.common.errors import Problem


@pytest.fixture(scope="module", params=words.LANGUAGES)
def card(request):
    return Card(request.param)


def boxes(card):
    """Each line of the catalogue's words, where it is drawn, in millimetres."""
    millimetres = card.axes.transData.inverted()
    lines = (line for line in card.axes.texts if line.get_gid())
    return [(line.get_text(), line.get_window_extent().transformed(millimetres)) for line in lines]


def test_every_sentence_for_the_card_is_on_it_whole(card):
    for name, sentence in words.catalogue(card.language).items():
        if name.startswith("card."):
            lines = (line.get_text() for line in card.axes.texts if line.get_gid() == name)
            assert sentence in " ".join(lines)


def test_no_line_runs_into_another(card):
    for (one, box), (other, other_box) in combinations(boxes(card), 2):
        assert not box.overlaps(other_box), (one, other)


def test_no_line_runs_over_the_edge_of_what_it_is_written_on(card):
    printable = Bbox.from_extents(8, 8, 202, 291)
    filled = [patch.get_path() for patch in card.axes.patches if patch.get_facecolor()[3]]
    for line, box in boxes(card):
        assert printable.count_contains(box.corners()) == 4, line
        under = [path for path in filled if len(path) and path.intersects_bbox(box)]
        assert not under or under[-1].contains_points(box.corners()).all(), line


@pytest.mark.parametrize("sentence", ["Bump! " * 50, "Bump" * 15])
def test_a_sentence_or_a_word_that_cannot_fit_is_refused_by_name(monkeypatch, sentence):
    monkeypatch.setitem(words.catalogue(words.ENGLISH), "card.bump", sentence)
    with pytest.raises(Problem, match=r"en\.toml: card\.bump is too long"):
        Card(words.ENGLISH)


def test_the_code_scans_as_the_address_that_the_installing_guide_gives(out):
    (code,) = zxingcpp.read_barcodes(Image.open(out / "card.png").convert("L"))
    assert f"`{code.text}`" in (out.parents[1] / "docs/install.md").read_text("utf-8")
