import hmac
import json

import pytest

from tests.tables import configured
from trouble_pi.game.export import read as read_export
from trouble_pi.store import records, verify
from trouble_pi.store.summary import standings, summarise


def played(table, rules):
    table(f"rules {rules}").play_until(lambda at: at.view.game)("play")("wait 3000")
    return table.sim.journal.ask(lambda archive: archive.record(1)).result()


def checked(exported):
    return verify.check(read_export(json.dumps(exported)))


def face(secret, label):
    return next(b for b in hmac.digest(secret, label.encode(), "sha256") if b < 252) % 6 + 1


def pops(exported):
    return [event for event in exported["events"] if event["type"] == "pop"]


def test_the_second_die_has_a_stream_of_its_own_which_verify_checks(table):
    record = played(table, "two-dice first=chosen goal=1")
    exported = records.export(record)
    assert checked(exported).rolls_checked
    assert [(pop["die"], pop["second"]) for pop in pops(exported)] == [
        (face(record.secret, f"die:{n}"), face(record.secret, f"second:{n}"))
        for n in range(record.game.pops)
    ]
    assert sum(sum(player.rolls) for player in summarise(record).players) == 2 * record.game.pops
    pops(exported)[0]["second"] = pops(exported)[0]["second"] % 6 + 1
    with pytest.raises(verify.Wrong, match="pop 0's second die is recorded as"):
        checked(exported)
    del pops(exported)[0]["second"]
    with pytest.raises(verify.Wrong, match="should have a second die"):
        checked(exported)


def test_so_has_the_red_dot(make_table):
    record = played(make_table(config=configured(board="starter")), "headache first=chosen")
    exported = records.export(record)
    assert checked(exported).rolls_checked
    dotted = [face(record.secret, f"dot:{n}") == 1 for n in range(record.game.pops)]
    assert any(dotted) and [pop["symbol"] == "dot" for pop in pops(exported)] == dotted
    pops(exported)[0] |= {"symbol": "shield", "loaded": True}
    with pytest.raises(verify.Wrong, match="no die in this game has the symbol shield"):
        checked(exported)


def test_a_head_start_is_no_set_position_and_partners_share_a_win(table):
    record = played(table, "quick teams=true goal=1 red.head_start=false")
    summary = summarise(record)
    assert not summary.loaded and not checked(records.export(record)).set_up
    assert summary.rules == "quick goal=1 teams=true red.head_start=false"
    rows = standings([summary]).players
    assert sorted(row.wins for row in rows) == [0, 0, 1, 1]
    assert {row.expected_wins for row in rows} == {0.5}
