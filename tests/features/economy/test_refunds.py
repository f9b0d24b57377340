"""Refunds, chargebacks and their reversals, as stores send them: late, early and more than once."""

from functools import partial
from random import Random

import pytest

from tests.core.wallet.books import audit
from tests.features.economy.play import granted, post
from tests.support.client import key, ok, refused, together


def pay(player, payment, crowns=100):
    return player.ops("payments", {"payment_id": payment, "currency": {"crowns": crowns}})


def refund(api, payment, **fields):
    return api.ops("refunds", {"payment_id": payment, **fields})


def reverse(api, payment, **fields):
    return api.ops("refunds/reverse", {"payment_id": payment, **fields})


def crowns(player):
    return player.wallet().get("crowns", 0)


def test_a_refund_that_comes_first_is_taken_with_its_payment(player, api):
    payment = key()
    early = {"account_id": None, "taken": {}, "shortfall": {}}
    assert [ok(refund(api, payment)) for _ in "12"] == [early | {"replayed": each} for each in (False, True)]

    ok(pay(player, payment))

    assert [row[2] for row in audit(player)] == [100, -100]
    assert ok(refund(api, payment))["taken"] == {"crowns": 100}
    assert api.sql("SELECT FROM early_refunds WHERE payment_id = $1", payment) == []


def test_a_refund_that_races_its_payment_is_never_missed(player, api, other_api):
    for payment in (key() for _ in range(15)):
        for answer in together(partial(pay, player, payment), partial(refund, other_api, payment)):
            ok(answer)
    assert crowns(player) == 0


def test_one_id_counts_its_largest_share_and_several_add_up_to_the_whole(player, api):
    payment = key()
    ok(pay(player, payment))
    left = []
    for fields in (
        {"part": 333, "whole": 999},
        {"part": 500, "whole": 999},
        {"part": 333, "whole": 999},
        {"refund_id": "b", "part": 1, "whole": 4},
        {"refund_id": "c"},
    ):
        ok(refund(api, payment, **fields))
        left.append(crowns(player))
    assert left == [67, 50, 50, 25, 0]


def test_a_won_dispute_gives_back_only_what_it_took_and_a_second_one_counts(player, api):
    payment = key()
    ok(pay(player, payment))
    granted(post(player, "spend", currency={"crowns": 30}))
    assert ok(refund(api, payment, refund_id="dp_1"))["shortfall"] == {"crowns": 30}

    won = ok(reverse(api, payment, refund_id="dp_1"))

    assert (won["taken"], won["shortfall"], crowns(player)) == ({"crowns": 0}, {}, 70)
    assert ok(refund(api, payment, refund_id="dp_1"))["replayed"] and crowns(player) == 70
    ok(refund(api, payment, refund_id="dp_2"))
    assert [row[2] for row in audit(player)] == [100, -30, -70, 70, -70]


def test_a_later_refund_does_not_collect_an_earlier_shortfall(player, api):
    payment = key()
    ok(pay(player, payment))
    granted(post(player, "spend", currency={"crowns": 100}))
    ok(refund(api, payment, part=1, whole=2))
    ok(pay(player, key()))
    last = ok(refund(api, payment))
    assert (last["taken"], last["shortfall"], crowns(player)) == ({"crowns": 50}, {"crowns": 50}, 50)


def test_a_refund_that_an_earlier_release_stored_is_known_and_can_be_reversed(player, api):
    payment = key()
    ok(pay(player, payment))
    ok(refund(api, payment))
    api.sql("UPDATE payments SET refunds = NULL WHERE payment_id = $1", payment)
    ok(pay(player, key()))
    assert ok(refund(api, payment))["replayed"] and crowns(player) == 100
    ok(reverse(api, payment))
    assert crowns(player) == 200


@pytest.mark.parametrize("seed", range(12))
def test_any_order_with_any_repeats_ends_in_the_same_state(api, seed):
    dice = Random(seed)
    paid, spent = dice.randint(1, 1000), dice.choice([0, dice.random()])
    ids = [None, "a", "b"]
    shares = [(dice.choice(ids), dice.choice([dice.randint(1, 6), 12])) for _ in range(dice.randint(1, 4))]
    won = dice.sample(ids, dice.randint(0, 2))
    twelfths = sum(
        max([part for of, part in shares if of == each], default=0) for each in set(ids) - set(won)
    )
    due, spent = paid * min(twelfths, 12) // 12, int(spent * paid)
    taken = min(due, paid - spent)

    for _ in range(3):
        player, payment = api.player(), key()
        credit = partial(pay, player, payment, paid)
        events = [
            credit,
            *(partial(refund, api, payment, refund_id=of, part=part, whole=12) for of, part in shares),
            *(partial(reverse, api, payment, refund_id=of) for of in won),
        ]
        if spent:
            ok(credit())
            granted(post(player, "spend", currency={"crowns": spent}))
        sent = events + dice.choices(events, k=3)
        for event in dice.sample(sent, len(sent)):
            ok(event())

        assert ok(events[1]()) == {
            "account_id": player.account,
            "taken": {"crowns": taken},
            "shortfall": {"crowns": due - taken} if due > taken else {},
            "replayed": True,
        }
        assert sum(row[2] for row in audit(player)) == paid - spent - taken
        assert [each["source"] for each in player.pending()].count("payment") == 1


def test_ids_of_255_characters_work_everywhere(player, api):
    payment = key() + "".join(chr(0x1F300 + 7 * n) for n in range(223))
    grant = granted(pay(player, payment))
    ok(player.save({"grantAck": {"through": 1}}, applied=[{"seq": 1, "gid": grant["gid"]}]))
    assert player.account in api.ops("find", {"by": "payment", "value": payment}).text
    ok(refund(api, payment, refund_id=payment))
    ok(reverse(api, payment, refund_id=payment))
    assert crowns(player) == 100
    refused(pay(player, payment + "x"), 400, "bad_request")


@pytest.mark.parametrize(
    "fields", [{"part": 1}, {"whole": 2}, {"part": 3, "whole": 2}, {"part": 0, "whole": 2}]
)
def test_a_share_must_be_one(api, fields):
    refused(refund(api, key(), **fields), 400, "bad_request")


def test_a_payment_has_a_bounded_number_of_refunds(api, monkeypatch):
    monkeypatch.setattr("grantlane.features.economy.refunds.MOST", 2)
    payment = key()
    for each in "aba":
        ok(refund(api, payment, refund_id=each))
    assert refused(refund(api, payment, refund_id="c"), 400, "bad_request")["limit"] == 2
