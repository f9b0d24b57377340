"""Any version of the journal, by its `ver` or by a time."""

from datetime import timedelta, timezone

import pytest
from msgspec import msgpack

from grantlane.base.document import frames
from grantlane.base.document.cut import cut
from grantlane.base.document.model import Document
from grantlane.core.facade.keys import digest_of
from grantlane.core.facade.snapshot import LAYOUT, MARKS, Snapshot
from tests.ops.backup.site import GAME, Site
from tests.ops.support.timelines import damage, play, prune, spelled, write
from tests.support.app import game_of
from tests.support.client import noise, ok, refused

TICK = timedelta(microseconds=1)


def numbered(*numbers):
    return [{"n": n, "rest": noise(1, 600)} for n in numbers]


def stood(player, moment):
    found = ok(player.ops("version", at=moment.isoformat()))
    return found["data"]["n"], found["id"]


@pytest.fixture
def own(serve, own_database_url):
    """Pruning goes through every account."""
    return serve("", url=own_database_url)


def test_a_version_that_history_lacks_is_read_compared_and_brought_back(player):
    odd = b'{"maxFloor":2,"z":1.50,"a":"\\ud83d\\/"}'
    [first] = play(player, {"maxFloor": 1})
    then = player.api.clock.now
    ok(player.save(odd, schema=3))
    ok(player.save({"maxFloor": 3, "z": 1, "a": "another text"}, schema=4))
    read = player.ops("version", ver=2)
    assert read.content.endswith(b'"schema":3,"data":%b}' % odd)
    assert [read.json()[name] for name in ("id", "why", "summary")] == [None, "journal", {"/maxFloor": 2}]
    assert [each["after"] for each in ok(player.ops("compare", old=1, new_ver=2))["changes"][:2]] == [
        "2",
        "1.50",
    ]
    assert ok(player.ops("compare", old_ver=2)) == ok(player.ops("compare", old_ver=2, new_ver=3))

    answer = ok(write(player, "rollback", ver=2))
    assert (answer["ver"], answer["took"]) == (4, {"id": None, "ver": 2, "saved_at": spelled(then)})
    assert (player.text(), player.get("/api/save")["schema"]) == (odd, 3)
    assert ok(write(player, "rollback", id=1))["took"] == {"id": 1, "ver": 1, "saved_at": spelled(first)}


def test_a_time_names_the_save_that_stood_then_in_any_zone(plain):
    player = plain.player()
    first, second, third = play(player, *numbered(1, 2, 3))
    moments = (first, second - TICK, second, third.astimezone(timezone(timedelta(hours=-9))), plain.clock.now)
    assert [stood(player, each)[0] for each in moments] == [1, 1, 2, 3, 3]
    assert ok(write(player, "rollback", at=spelled(third - TICK)))["took"]["ver"] == player.data()["n"] == 2


def test_what_names_no_one_version_is_refused_and_changes_nothing(plain):
    player = plain.player()
    [first] = play(player, *numbered(1))
    times = [spelled(plain.clock.now + TICK), spelled(first)[:-1], "noon"]
    times += ["0001-01-01T00:00:00+23:00", "9999-12-31T23:59:59-23:00"]
    bad = [{"id": 1, "ver": 1}, {"ver": 1, "at": spelled(first)}, {"ver": -1}, *({"at": at} for at in times)]
    absent = [{"ver": 0}, {"ver": 2}, {"ver": 2**53 - 1}, {"at": spelled(first - TICK)}]
    for cases, refusal in ((bad, (400, "bad_request")), (absent, (404, "not_found"))):
        for which in cases:
            refused(player.ops("version", **which), *refusal)
            refused(write(player, "rollback", **which), *refusal)
            refused(write(player, "pin", **which), *refusal)
    refused(player.ops("version"), 400, "bad_request")
    refused(write(player, "rollback"), 400, "bad_request")
    for sides in ({}, {"old": 1, "old_ver": 1}, {"old": 1, "new": 1, "new_ver": 1}):
        refused(player.ops("compare", **sides), 400, "bad_request")
    assert (player.get("/api/save")["ver"], len(player.history()), player.flags()) == (1, 1, {})


def test_a_replay_names_what_was_taken_the_first_time(own):
    player = own.player()
    _, second, _ = play(player, *numbered(1, 2, 3))
    first = ok(write(player, "rollback", request_id="r", at=spelled(second)))
    prune(own)
    elsewhere = second.astimezone(timezone(timedelta(hours=2))).isoformat()
    assert ok(write(player, "rollback", request_id="r", at=elsewhere)) == first | {"replayed": True}
    refused(write(player, "rollback", request_id="r", at=spelled(second + TICK)), 422, "key_reused")
    ok(write(player, "rollback", request_id="by id", id=1))
    refused(write(player, "rollback", request_id="by id", ver=1), 422, "key_reused")
    assert own.sql("SELECT digest FROM request_keys WHERE key = 'by id'") == [(digest_of("rollback", 1),)]


def test_past_the_journal_there_are_only_the_copies_that_stood(own):
    player = own.player()
    times = play(player, *numbered(1, 2, 3))
    refused(player.save({"n": "refused"}, base_ver=2), 409, "version_conflict")
    pinned = ok(write(player, "pin", ver=3, note="first"))["id"]
    assert ok(write(player, "pin", at=spelled(times[2]), note="second"))["id"] == pinned
    own.clock.advance(minutes=1)
    times += play(player, *numbered(4, 5))
    prune(own)

    assert [each["ver"] for each in ok(player.ops("journal"))["versions"]] == [5]
    assert [stood(player, each) for each in times] == [(1, 1), (1, 1), (3, pinned), (3, pinned), (5, None)]
    assert "pruned" in refused(write(player, "rollback", ver=2), 404, "not_found")["detail"]
    assert ok(player.ops("version", ver=3))["pin"] == "second"
    took = ok(write(player, "rollback", at=spelled(times[3])))["took"]
    assert (took, player.data()["n"]) == ({"id": pinned, "ver": 3, "saved_at": spelled(times[2])}, 3)


def test_a_time_inside_a_reset_has_no_save(own):
    player = own.player()
    play(player, *numbered(1, 2))
    emptied = own.clock.now
    ok(write(player, "reset"))
    own.clock.advance(minutes=1)
    player.open()
    play(player, *numbered(4))
    for door in ("rollback", "pin"):
        assert "emptied" in refused(write(player, door, at=spelled(emptied)), 404, "not_found")["detail"]
    refused(player.ops("version", ver=3), 404, "not_found")
    assert {each["before"] for each in ok(player.ops("compare", old_ver=3))["changes"]} == {None}
    prune(own)
    assert "was reset" in refused(write(player, "rollback", at=spelled(emptied)), 404, "not_found")["detail"]
    assert (stood(player, emptied - TICK)[0], player.data()["n"]) == (2, 4)


@pytest.mark.parametrize("base_is_gone", [False, True])
def test_a_damaged_version_is_refused_and_flagged(plain, base_is_gone):
    player = plain.player()
    _, second, _ = play(player, *numbered(1, 2, 3))
    if base_is_gone:
        plain.sql("DELETE FROM save_journal WHERE account_id = $1 AND ver = 1", player.account)
    else:
        damage(player, 2)
    for answer in (
        write(player, "rollback", at=spelled(second)),
        write(player, "pin", ver=2),
        player.ops("version", ver=2),
        player.ops("compare", old_ver=2),
    ):
        assert "ver 2 is damaged" in refused(answer, 404, "not_found")["detail"]
    assert player.flags().keys() == {"save_damaged"}
    assert ok(player.ops("parts"))["ver"] == 3


def test_the_journal_is_listed_by_page(plain):
    player = plain.player()
    assert ok(player.ops("journal")) == {"versions": [], "more": False}
    [first, _] = play(player, {"a": 1}, {"a": 22})
    ok(write(player, "reset"))
    page = ok(player.ops("journal", limit=2))
    assert ([(each["ver"], each["bytes"]) for each in page["versions"]], page["more"]) == (
        [(3, 0), (2, 8)],
        True,
    )
    assert ok(player.ops("journal", before=2, limit=1)) == {
        "versions": [{"ver": 1, "saved_at": spelled(first), "bytes": 7}],
        "more": False,
    }


@pytest.mark.parametrize(
    "first_use",
    [
        lambda player, at: ok(player.ops("journal"))["versions"][0],
        lambda player, at: ok(player.ops("changes", pointer="/n"))["changes"][0],
        lambda player, at: ok(player.ops("version", ver=2)),
        lambda player, at: ok(write(player, "rollback", at=at))["took"],
    ],
    ids=["journal", "changes", "version", "rollback"],
)
def test_a_realm_of_format_1_has_its_current_save_to_offer(serve, first_use):
    player = serve("", cache_mb=0).player()
    _, second = play(player, {"n": 1}, {"n": 2})
    first = frames.compress(b'{"n":1}')
    player.api.sql("UPDATE save_history SET frame = $2 WHERE account_id = $1", player.account, first)
    pieces = Snapshot().then(cut(b'{"n":2}', game_of("").save.parts, Document.empty())).pieces()
    layout, marks = pieces.pop(LAYOUT), pieces.pop(MARKS)
    overlay = msgpack.encode({name: frames.compress(text) for name, text in pieces.items()})
    player.api.sql(
        "UPDATE saves SET base_ver = 0, checksum = '', layout = $2, key_marks = $3, overlay = $4"
        " WHERE account_id = $1",
        *(player.account, layout, marks, overlay),
    )
    player.api.sql("DELETE FROM save_journal WHERE account_id = $1", player.account)
    found = first_use(player, spelled(second))
    assert (found["ver"], found["saved_at"], player.flags()) == (2, spelled(second), {})


def test_versions_that_leap_after_a_restore(serve, own_database_url, tmp_path):
    api = serve(GAME, url=own_database_url)
    site, player = Site(api, str(tmp_path)), api.player()
    first, _, third = play(player, {"n": 1}, {"n": 2}, {"n": 3})
    site.back_up()
    [lost] = play(player, {"n": 4})
    site.lose_database()
    assert site.restore() == 0
    player = api.player(player.device)
    floor = player.ver
    [last] = play(player, {"n": 5})

    assert floor > 4 and [stood(player, each)[0] for each in (first, third, lost, last)] == [1, 3, 3, 5]
    refused(write(player, "rollback", ver=4), 404, "not_found")
    changes = ok(player.ops("changes", pointer="/n"))["changes"]
    assert [(each["ver"], each["exact"]) for each in changes] == [
        (floor + 1, True),
        (floor, False),
        (1, True),
    ]
    took = ok(write(player, "rollback", at=spelled(lost)))["took"]
    assert took == {"id": None, "ver": floor, "saved_at": spelled(third)}
