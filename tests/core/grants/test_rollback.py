"""What a rollback does to grants, items and money."""

from tests.core.inventory.games import ack, held, holding, offered, reset, roll_back, sell, tombs
from tests.support.client import ok


def test_later_grants_are_offered_again_and_not_credited_again(anyone):
    ok(anyone.save({}))
    grant = anyone.gift("oak-club", currency={"gold": 7})
    ok(anyone.save({"bag": grant["items"], **ack(1)}))

    assert roll_back(anyone, 1) == {}
    assert (anyone.pending(), tombs(anyone), held(anyone)) == ([grant], {}, {})

    assert ok(anyone.save({"bag": grant["items"], **ack(1)}))["pending"] == 0
    assert anyone.wallet() == {"gold": 7}


def test_dead_items_are_left_out_of_every_kind_of_place(tracked):
    *dead, live, rat = tracked.gift(*["oak-club"] * 7)["items"]
    party = [rat | {"weapon": dead[2], "pack": [dead[3]]}]
    places = {"bag": [dead[0], live], "stash": {"é/~*\\": dead[1]}, "party": party, "worn": {"hand": dead[4]}}
    ok(tracked.save(places | ack(1)))
    ok(tracked.save({"bag": [live, rat], **ack(1)}, consume=sell(*dead)))

    party = [rat | {"weapon": None, "pack": []}]
    assert roll_back(tracked, 1) == {
        "bag": [live],
        "stash": {},
        "party": party,
        "worn": {"hand": None},
    } | ack(1)
    assert (tracked.wallet(), tracked.flags()) == ({"gold": 25}, {})


def test_a_sale_is_not_undone_and_cannot_be_made_again(anyone):
    [item] = holding(anyone, "oak-club")
    ok(anyone.save(ack(1), consume=sell(item)))

    roll_back(anyone, 1)
    ok(anyone.save(ack(1), consume=sell(item)))

    assert anyone.wallet() == {"gold": 5}


def test_what_a_dead_holder_held_is_not_lost_with_it(tracked, authority):
    rat, club = tracked.gift("cellar-rat", "oak-club")["items"]
    ok(tracked.save({"party": [rat | {"weapon": club}], **ack(1)}))
    ok(tracked.save({"bag": [club], **ack(1)}, consume=sell(rat, reason="release")))

    assert roll_back(tracked, 1)["party"] == []
    assert tombs(tracked) == {rat["uid"]: "release", club["uid"]: "missing"}
    assert offered(tracked) == ([([], [club["uid"]])] if authority == "server" else [])


def test_a_missing_item_comes_back_with_the_save_that_held_it(tracked):
    [item] = holding(tracked, "oak-club")
    ok(tracked.save(ack(1)))

    roll_back(tracked, 1)

    assert (held(tracked), tombs(tracked)) == ({item["uid"]: 1}, {})


def test_a_rollback_across_a_reset_revives_nothing(tracked):
    holding(tracked, "oak-club")
    tracked.gift("oak-club", currency={"gold": 7})
    reset(tracked)

    assert roll_back(tracked, 1)["bag"] == []
    assert (tracked.pending(), held(tracked), tracked.wallet()) == ([], {}, {"gold": 0})
