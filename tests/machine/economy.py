"""The economy's rules, on top of those of the realm.

Each request is a function that the network may call much later. Only then does it ask the model for the answer.
"""

from copy import deepcopy
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial

from hypothesis import strategies as st
from hypothesis.stateful import precondition, rule

from tests.machine import saves
from tests.machine.machine import Realm, fates, picks, which_tab
from tests.machine.tallies import OFFERS, REWARDS, Tallies
from tests.support.client import key, ok, refused

[BREED] = saves.RULES["breed"]
STARTER = saves.RULES["starter"]


@dataclass
class Breeding:
    parents: list
    ready_at: datetime
    generation: int
    seq: int | None = None


def one_of(choices, pick):
    """Counted from the latest."""
    return list(choices)[-1 - pick % len(choices)]


def ids_in(grant):
    return [item["id"] for item in grant["items"]]


def scaled(amounts, times):
    return {name: amount * times for name, amount in amounts.items()}


class Economy(Realm):
    def __init__(self, workers, authority):
        super().__init__(workers, authority)
        self.tallies = Tallies(self.model)
        self.breedings, self.hatches, self.payments, self.refunds = {}, {}, {}, {}
        self.welcomed = set()
        # Requests that have not arrived, and those that were carried out, with their answers.
        self.lost, self.done = [], []
        self._welcome()

    @rule(minutes=st.sampled_from([10, 50, 300, 1440]), reopen=st.booleans())
    def wait(self, minutes, reopen):
        self.api.clock.advance(minutes=minutes)
        if reopen:
            self._open(self.tabs[0])

    @precondition(lambda self: self.lost)
    @rule(pick=picks)
    def late_request(self, pick):
        self.lost.pop(pick % len(self.lost))()

    @precondition(lambda self: self.done)
    @rule(pick=picks)
    def late_repeat(self, pick):
        """Even after a takeover, a rollback or a reset. The invariants show that it changed nothing."""
        send, first = one_of(self.done, pick)
        again = ok(send())
        assert again["replayed"] and again.keys() == first.keys()
        if first.get("grant"):
            assert again["grant"]["seq"] == first["grant"]["seq"]

    @rule(tab=which_tab, pick=picks, fate=fates)
    def hatch(self, tab, pick, fate):
        model = self.model
        uid = one_of([uid for uid, item in model.minted.items() if item["lane"] == "egg"], pick)

        def refusal():
            if uid not in self.hatches and uid in model.dead | model.lapsed():
                return "item_unavailable"
            return None

        def then(answer):
            grant = answer["grant"]
            assert answer["replayed"] == (uid in self.hatches)
            assert grant["seq"] == self.hatches.setdefault(uid, grant["seq"])
            if not answer["replayed"]:
                assert (grant["removes"], ids_in(grant)) == ([uid], ["ember-newt"])
                model.mint(grant)

        self._ask(tab, "hatch", {"uid": uid}, fate, refusal, then)

    @rule(tab=which_tab, pick=picks, fate=fates)
    def breed(self, tab, pick, fate):
        model = self.model
        creatures = [uid for uid, item in model.minted.items() if item["lane"] == "creature"]
        parents = [one_of(creatures, pick), one_of(creatures, pick + 1)]

        def refusal():
            busy = {uid for each in self._uncollected().values() for uid in each.parents}
            if not self._are_held(parents) or busy.intersection(parents):
                return "item_unavailable"
            return self._shortage(BREED["price"])

        def then(answer):
            ready_at = model.clock.now + timedelta(seconds=BREED["seconds"])
            assert datetime.fromisoformat(answer["breeding"]["ready_at"]) == ready_at
            self.breedings[answer["breeding"]["id"]] = Breeding(parents, ready_at, model.generation)
            model.wallet.subtract(BREED["price"])

        self._ask(tab, "breed", {"parents": parents}, fate, refusal, then)
        listed = self.watcher.get("/api/breed")["breedings"]
        assert {each["id"] for each in listed} == self._uncollected().keys()

    @precondition(lambda self: self.breedings)
    @rule(tab=which_tab, pick=picks, fate=fates)
    def collect(self, tab, pick, fate):
        model = self.model
        name, breeding = one_of(self.breedings.items(), pick)

        def refusal():
            if breeding.seq:
                return None
            if breeding.generation != model.generation:
                return "not_found"
            return "not_ready" if model.clock.now < breeding.ready_at else None

        def then(answer):
            grant = answer["grant"]
            if not breeding.seq:
                assert [item["origin"]["parents"] for item in grant["items"]] == [breeding.parents]
                breeding.seq = grant["seq"]
                model.mint(grant)
            assert grant["seq"] == breeding.seq

        self._ask(tab, "breed/collect", {"id": name}, fate, refusal, then, is_repeat=lambda: breeding.seq)

    @rule(tab=which_tab, chosen=st.lists(picks, min_size=1, max_size=3), fate=fates)
    def dismantle(self, tab, chosen, fate):
        model, client = self.model, self.tabs[tab]
        if client.player.epoch == model.epoch:
            self._catch_up(client)
        if not (held := saves.copies(client.stored)):
            return
        uids, base_ver = list(dict.fromkeys(one_of(held, pick) for pick in chosen)), client.player.ver

        def refusal():
            if base_ver != model.ver:
                return "version_conflict"
            return None if self._are_held(uids) else "item_unavailable"

        def then(answer):
            data = deepcopy(model.data)
            saves.remove(data, uids)
            assert saves.patched(model.data, answer["patch"]) == data
            if answer["grant"]:
                model.mint(answer["grant"])
            model.store(data, claims=[{"uid": uid} for uid in uids])
            self._corrections()
            assert answer["ver"] == model.ver
            if fate == "request lost":
                self._open(client)
            else:
                client.player.ver, client.stored = (
                    answer["ver"],
                    saves.patched(client.stored, answer["patch"]),
                )
                client.data = deepcopy(client.stored)

        fields = {"base_ver": base_ver, "uids": uids, "reason": "sell"}
        self._ask(tab, "dismantle", fields, fate, refusal, then)

    @rule(tab=which_tab, offer=st.sampled_from(list(OFFERS)), count=st.integers(1, 2), fate=fates)
    def buy(self, tab, offer, count, fate):
        model, price = self.model, scaled(OFFERS[offer]["price"], count)

        def refusal():
            left = self.tallies.left(offer)
            return "sold_out" if left is not None and left < count else self._shortage(price)

        def then(answer):
            assert ids_in(answer["grant"]) == [OFFERS[offer]["items"]] * count
            model.mint(answer["grant"])
            model.wallet.subtract(price)
            self.tallies.times(offer).extend([model.clock.now] * count)

        self._ask(tab, "shop/buy", {"offer": offer, "count": count}, fate, refusal, then)
        for name, listed in self.watcher.get("/api/shop")["offers"].items():
            assert listed["left"] == self.tallies.left(name)

    @rule(tab=which_tab, currency=st.sampled_from(["gold", "pearls"]), amount=st.integers(1, 15), fate=fates)
    def spend(self, tab, currency, amount, fate):
        def then(answer):
            self.model.mint(answer["grant"])
            self.model.wallet[currency] -= amount

        price = {currency: amount}
        self._ask(tab, "spend", {"currency": price}, fate, partial(self._shortage, price), then)

    @rule(tab=which_tab, name=st.sampled_from([*REWARDS, "chest"]), fate=fates)
    def claim(self, tab, name, fate):
        model, reward = self.model, REWARDS[name]

        def then(answer):
            grant = answer["grant"]
            assert ids_in(grant) == ([reward["items"]] if "items" in reward else [])
            model.mint(grant)
            model.wallet.update(scaled(reward["currency"], self.tallies.claim(name)))
            if "expires_in" in reward:
                assert model.expiries[grant["seq"]] == model.clock.now + timedelta(
                    seconds=reward["expires_in"]
                )

        self._ask(tab, f"claim/{name}", {}, fate, partial(self.tallies.refusal, name), then)
        for each, listed in self.watcher.get("/api/rewards")["rewards"].items():
            assert listed["ready"] == (self.tallies.refusal(each) is None)

    @rule(pearls=st.integers(1, 20), fate=fates)
    def pay(self, pearls, fate):
        body = {"payment_id": key(), "currency": {"pearls": pearls}}

        def then(answer):
            self.model.mint(answer["grant"])
            self.model.wallet["pearls"] += pearls
            self.payments[body["payment_id"]] = pearls

        self._carry(partial(self.watcher.ops, "payments", body), fate, lambda: None, then)

    @precondition(lambda self: self.payments)
    @rule(pick=picks)
    def refund(self, pick):
        wallet, (payment, paid) = self.model.wallet, one_of(self.payments.items(), pick)
        answer = ok(self.api.ops("refunds", {"payment_id": payment}))
        assert answer["replayed"] == (payment in self.refunds)
        if payment not in self.refunds:
            self.refunds[payment] = min(paid, wallet["pearls"])
            wallet["pearls"] -= self.refunds[payment]
        taken = self.refunds[payment]
        assert (answer["taken"]["pearls"], answer["shortfall"].get("pearls", 0)) == (taken, paid - taken)

    @rule(pick=picks)
    def revoke(self, pick):
        model = self.model
        grant = one_of(
            [each for each in model.grants.values() if each["source"] not in ("correction", "payment")], pick
        )
        seq = grant["seq"]

        def then(answer):
            assert set(answer["killed"]) == model.uids_of([seq]) - model.dead
            for name, amount in grant["currency"].items():
                # A reset has already taken the realm's gold.
                if seq not in model.revoked and (name != "gold" or seq > model.closed_through):
                    model.wallet[name] -= min(amount, model.wallet[name])
            model.dead |= model.uids_of([seq])
            model.revoked.add(seq)
            self._corrections()

        send = partial(self.watcher.ops, "revoke", {"request_id": key(), "seq": seq})
        self._carry(send, "answer lost", lambda: None, then)

    def _ask(self, tab, door, fields, fate, refusal, then, is_repeat=lambda: False):
        """A player's request, under the epoch that the tab has now."""
        player = self.tabs[tab].player
        body = {"epoch": player.epoch, "request_id": key()} | fields

        def fenced():
            return refusal() if body["epoch"] == self.model.epoch or is_repeat() else "stale_epoch"

        self._carry(partial(player.request, "POST", f"/api/{door}", body), fate, fenced, then)

    def _carry(self, send, fate, refusal, then):
        """`refusal()` is the code that is due, if any. Otherwise `then(answer)` checks it and tells the model."""

        def arrive():
            if code := refusal():
                refused(send(), 404 if code == "not_found" else 409, code)
                return
            answer = ok(send())
            if fate == "answer lost":
                assert ok(send()) == answer | {"replayed": True}
            then(answer)
            self.done.append((send, answer))

        if fate == "request lost":
            self.lost.append(arrive)
        else:
            arrive()

    def _open(self, tab, keep_mine=False):
        super()._open(tab, keep_mine)
        self._welcome()

    def _welcome(self):
        """An open counts the time away, and brings a generation's starter unless it already has a save."""
        model = self.model
        self.tallies.count_absence()
        if model.data is None and model.generation not in self.welcomed:
            self.welcomed.add(model.generation)
            [grant] = self.watcher.get("/api/grants/pending", after=max(model.grants, default=0))["grants"]
            assert ids_in(grant) == STARTER["items"]
            model.mint(grant)
            model.wallet.update(STARTER["currency"])

    def _catch_up(self, tab):
        """Save until the tab has nothing that the stored save lacks."""
        tab.drain()
        while tab.waiting or tab.force or tab.claims or tab.data != tab.stored:
            self._save(tab, "edits", "arrives")

    def _are_held(self, uids):
        return self.model.live.issuperset(uids) and saves.copies(self.model.data).keys() >= set(uids)

    def _shortage(self, price):
        is_short = any(self.model.wallet[name] < amount for name, amount in price.items())
        return "insufficient_funds" if is_short else None

    def _uncollected(self):
        return {
            name: each
            for name, each in self.breedings.items()
            if not each.seq and each.generation == self.model.generation
        }
