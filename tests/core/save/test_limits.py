from functools import partial

from tests.support.client import ok, put, refused, together


def of_size(size):
    return {"a": "x" * (size - 8)}


def test_the_limit_is_exact_for_whole_saves_and_patches(small):
    player = small.player()
    assert ok(player.save(of_size(1000)))["bytes"] == 1000
    assert refused(player.save(of_size(1001)), 413, "too_large")["limit"] == 1000
    assert refused(player.patch(put("/a", "x" * 993)), 413, "too_large")["limit"] == 1000
    ok(player.patch(put("/a", "y" * 992)))


def test_a_save_past_four_fifths_of_the_limit_is_flagged(small):
    player = small.player()
    ok(player.save(of_size(800)))
    assert player.flags() == {}
    ok(player.save(of_size(801)))
    assert player.flags() == {"save_near_limit": 1}


def test_an_account_has_eight_realms_however_fast_it_asks(plain):
    player = plain.player(opened=False)
    answers = together(*[partial(player.request, "POST", "/api/save/open", realm=f"r{n}") for n in range(10)])
    over = [each for each in answers if each.status_code != 200]
    assert [refused(each, 400, "bad_request")["limit"] for each in over] == [8, 8]

    realms = player.get("/api/me")["realms"]
    assert len(realms) == 8
    ok(plain.player(player.device, realms[0]["realm"]).save({}))
