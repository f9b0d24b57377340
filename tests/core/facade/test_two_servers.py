from functools import partial

import pytest

from tests.core.facade.tables import assert_parts_equal_monolith, large_save, parts
from tests.support.client import compact, noise, ok, put, refused, together


@pytest.mark.parametrize("whole", [True, False])
def test_changing_the_parts_loses_nothing(plain, grouped, whole):
    player, data = plain.player(), large_save()
    ok(player.save(data))
    for hp, server in enumerate([grouped, plain, grouped]):
        player.api = server
        assert player.text() == compact(data)
        data["run"]["hp"] = hp
        ok(player.save(data) if whole else player.patch(put("/run/hp", hp)))
        assert ("party" in [each["name"] for each in parts(player)["parts"]]) == (server is grouped)
        assert_parts_equal_monolith(player)
    assert player.text() == compact(data)


@pytest.fixture
def twins(plain, serve):
    """One tab, as two servers see it."""
    first = plain.player()
    ok(first.save(large_save()))
    second = serve("").player(first.device, opened=False)
    second.epoch, second.ver = first.epoch, first.ver
    return first, second


def test_of_racing_writers_exactly_one_wins(twins):
    data = large_save()
    for ver in range(1, 11):
        changes = [(f"zone{(ver * 4 + n) % 40}", noise(f"{ver}.{n}", 3000)) for n in range(4)]
        answers = together(
            *[
                partial(twins[n % 2].patch, put(f"/world/{zone}", text), base_ver=ver, force=n == 3)
                for n, (zone, text) in enumerate(changes)
            ]
        )
        [winner] = [n for n, each in enumerate(answers) if each.status_code == 200]
        data["world"].update([changes[winner]])
        for each in answers[:winner] + answers[winner + 1 :]:
            assert refused(each, 409, "version_conflict")["current"]["data"] == data
    assert_parts_equal_monolith(twins[0])
    assert twins[0].flags().keys() == {"version_conflict"}


def test_a_save_that_races_an_open_is_either_in_it_or_refused(twins):
    saver, opener = twins
    for hp in range(2, 14):
        answer, opened = together(partial(saver.patch, put("/run/hp", hp)), opener.open)
        if opened["data"]["run"]["hp"] == hp:
            ok(answer)
        else:
            refused(answer, 409, "stale_epoch")
        saver.epoch, saver.ver = opener.epoch, opener.ver
