from tests.support.client import ok, refused


def points(answer, *fields):
    return [(each["at"][8:13], *(each[field] for field in fields)) for each in ok(answer)["points"]]


def test_flags_are_counted_by_utc_hour_or_day(serve, own_database_url):
    api = serve(url=own_database_url)
    ana, bo = api.player(), api.player()
    for player, minutes in ((ana, 1), (ana, 60), (bo, 24 * 60), (ana, 0)):
        ok(player.battle(won=False))
        api.clock.advance(minutes=minutes)
    assert points(api.ops("flags/series", days=3), "count") == [("07T12", 2), ("07T13", 1), ("08T13", 1)]
    assert points(api.ops("flags/series", days=4), "count") == [("07T00", 3), ("08T00", 1)]
    assert points(bo.ops("flags/series"), "kind", "count") == [("07T00", "battle_lost", 1)]
    assert points(ana.ops("flags/series", days=1), "count") == [("08T13", 1)]
    refused(api.ops("flags/series", days=91), 400, "bad_request")


def test_usage_over_time_adds_up_to_the_totals_whether_stored_or_not(serve, own_database_url):
    api = serve(url=own_database_url)
    player = api.player()
    ok(player.save({"maxFloor": 1}))
    api.clock.advance(hours=2)
    api.ops("metrics").raise_for_status()  # which stores what the worker has counted
    ok(player.save({"maxFloor": 2}))
    [total] = [each for each in ok(api.ops("usage"))["routes"] if each["route"] == "POST /api/save"]
    for hours, steps in ((72, ["07T12", "07T14"]), (73, ["07T00"])):
        saves = [
            each
            for each in ok(api.ops("usage/series", hours=hours))["points"]
            if each["route"] == total["route"]
        ]
        assert [each["at"][8:13] for each in saves] == steps
        for field in ("requests", "rows", "bytes"):
            assert sum(each[field] for each in saves) == total[field] > 0
    refused(api.ops("usage/series", hours=2161), 400, "bad_request")
