"""Raspberry Pi OS's overlay file system."""

from pathlib import Path

import pytest

from trouble_pi.store import folders

CARD = "22 1 179:2 / / rw,noatime shared:1 - ext4 /dev/mmcblk0p2 rw\n"
OVERLAY = (
    "24 28 179:2 / /media/root-ro ro,relatime master:2 - ext4 /dev/mmcblk0p2 ro\n"
    "27 28 0:22 / /media/root-rw ro,relatime master:3 - tmpfs tmpfs-root rw\n"
    "28 1 0:23 / / ro,relatime master:1 - overlay overlayroot rw,lowerdir=/media/root-ro,"
    "upperdir=/media/root-rw/overlay,workdir=/media/root-rw/overlay-workdir/_\n"
)
CONTAINER = (
    "9 1 0:23 / / rw - overlay overlay rw,lowerdir=/l,upperdir=/srv/diff,workdir=/srv/work\n"
)
KEPT = "40 28 8:1 / /srv/my\\040games rw - ext4 /dev/sda1 rw\n"
COVERED = KEPT + OVERLAY.splitlines()[2].replace(" / / ", " / /srv/my\\040games ")


@pytest.fixture
def mounts(tmp_path, monkeypatch):
    monkeypatch.setattr(folders, "MOUNTS", tmp_path / "mountinfo")
    return folders.MOUNTS


@pytest.mark.parametrize(
    ("listed", "lost"),
    [
        (CARD, False),
        (OVERLAY, True),
        (CONTAINER, False),
        (OVERLAY + KEPT, False),
        (OVERLAY + KEPT.replace("games", "game"), True),
        (OVERLAY + COVERED, True),
        ("", False),
    ],
)
def test_only_a_folder_whose_changes_stay_in_memory_is_lost(mounts, listed, lost):
    mounts.write_text(listed)
    assert bool(folders.why_lost(Path("/srv/my games/trouble-pi"))) == lost


def test_a_board_that_will_forget_says_so_at_each_start_and_plays(make_table, mounts, tmp_path):
    mounts.write_text(OVERLAY)
    table = make_table(data_dir=tmp_path / "games")
    assert "overlay file system" in table.state["warning"]
    assert table("position red=T1 blue=; pop").state["warning"] is None
    assert "overlay file system" in table("power off; power on; wait 500").state["warning"]
