"""Two tabs, an unreliable network and support, all at one realm.

A new rule makes its request, checks the answer and tells the model. After a write it calls `_corrections`.
"""

from datetime import timedelta
from uuid import UUID

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from grantlane.core.save import pruning
from grantlane.platform.jobs.calls import calling
from tests.machine import invariants, journal, saves
from tests.machine.model import Model
from tests.machine.tab import Tab
from tests.platform.jobs.support import with_calls
from tests.support.client import compact, key, ok, refused

# Most requests come from the tab that was opened last, and most of them arrive.
which_tab = st.sampled_from([0, 0, 0, 0, 0, 1])
fates = st.sampled_from(["arrives"] * 4 + ["request lost", "answer lost"])
drains = st.sampled_from(["all", "all", "all but the first", "none"])
ways = st.sampled_from(["edits", "patch", "whole"])
picks = st.integers(0, 5)
gifts = st.lists(st.sampled_from(["oak-club", "hunters-bow", "cellar-rat"]), max_size=3)


def actions(names, fewest=0):
    return st.lists(st.tuples(st.sampled_from(names), picks), min_size=fewest, max_size=3)


class Realm(RuleBasedStateMachine):
    def __init__(self, workers, authority):
        """The last of the workers remembers nothing, so the watcher sees what the database holds."""
        super().__init__()
        api = workers[0]
        self.api, self.workers, self.model = api, workers, Model(authority, api.clock)
        self.toml = saves.toml(authority)
        # Every example starts at the same time of day, a few saves before midnight.
        api.clock.now = api.clock.now.replace(hour=21, minute=0, second=0) + timedelta(days=1)
        self.watcher = workers[-1].player(opened=False)
        self.tabs = [Tab(api.player(self.watcher.device, opened=False)) for _ in range(2)][::-1]
        self.model.epoch = self.tabs[0].player.epoch

    @initialize(ids=gifts)
    def start(self, ids):
        self.ops_grant(["cellar-rat", "oak-club", *ids], 0)

    @rule(tab=which_tab, drain=drains, moves=actions(Tab.HONEST), way=ways, fate=fates)
    def play(self, tab, drain, moves, way, fate):
        tab = self.tabs[tab]
        if drain != "none" and tab.player.epoch == self.model.epoch:
            tab.drain(skip_first=drain != "all")
        for move in moves:
            tab.act(*move)
        self._save(tab, way, fate)

    @rule(drain=drains, moves=actions(Tab.HONEST + Tab.BUGS * 2, 1), way=ways, fate=fates)
    def play_with_bugs(self, drain, moves, way, fate):
        self.play(0, drain, moves, way, fate)

    @rule(turns=st.lists(st.tuples(st.integers(0, 1), ways), min_size=2, max_size=6))
    def autosave(self, turns):
        """A worker that is come back to remembers a save which has since moved on, perhaps past a fold."""
        for worker, way in turns:
            self.change_worker(0, worker)
            self.play(0, "none", [("level", 0)], way, "arrives")

    @rule(tab=which_tab, worker=st.integers(0, 1))
    def change_worker(self, tab, worker):
        self.tabs[tab].player.api = self.workers[worker]

    @rule(hours_away=st.sampled_from([0, 0, 1, 3]))
    def night(self, hours_away):
        """What the retention job does to this account's journal."""

        async def prune(new_call):
            with calling(new_call, UUID(self.watcher.account)) as call:
                await pruning.prune(call)
                assert not call.flags

        self.api.clock.advance(hours=hours_away)
        with_calls(self.api, prune, self.toml)
        self.model.horizon = self.api.clock.now - timedelta(hours=saves.RULES["save"]["rewind_hours"])
        journal.history_holds_the_accepted_texts(self.model, self.watcher)

    @rule(bug=st.sampled_from(["sell_and_keep", "drop", "duplicate", "forge"]), times=st.sampled_from([4, 1]))
    def ignore_corrections(self, bug, times):
        self._open(self.tabs[0])
        self.play(0, "all", [(bug, 0)], "whole", "arrives")
        for _ in range(times):
            self.play(0, "none", [("ignore_grants", 0), ("sell_again", 0)], "patch", "arrives")

    @rule(tab=st.integers(0, 1), keep_mine=st.booleans())
    def open(self, tab, keep_mine):
        self._open(self.tabs[tab], keep_mine)

    @rule(tab=which_tab, won=st.sampled_from([True, True, False]), answer_lost=st.booleans())
    def battle(self, tab, won, answer_lost):
        player, fields = self.tabs[tab].player, {"event_id": key(), "won": won}
        response = player.battle("cave", **fields)
        if player.epoch != self.model.epoch:
            refused(response, 409, "stale_epoch")
            return
        outcome = ok(response)
        assert outcome["credited"] == won
        if won:
            self.model.mint(outcome["grant"])
            self.model.wallet["gold"] += 2
        if answer_lost:
            assert ok(player.battle("cave", **fields)) == outcome | {"replayed": True}

    @rule(ids=gifts, gold=st.integers(-12, 12))
    def ops_grant(self, ids, gold):
        body = {"gid": key(), "items": [{"id": each} for each in ids], "currency": {"gold": gold}}
        response = self.watcher.ops("grants", body)
        if self.model.wallet["gold"] + gold < 0:
            refused(response, 409, "insufficient_funds")
            return
        self.model.mint(ok(response)["grant"])
        self.model.wallet["gold"] += gold
        assert ok(self.watcher.ops("grants", body)) == response.json() | {"replayed": True}

    @rule(pick=picks, reopen=st.booleans())
    def roll_back(self, pick, reopen):
        if kept := [each for each in self.watcher.history() if each["why"] != "refused"]:
            version = kept[pick % len(kept)]
            ok(self.watcher.ops("rollback", {"request_id": key(), "id": version["id"]}))
            self.model.roll_back(version["ver"])
            self._corrections()
            if reopen:
                self._open(self.tabs[0])

    @rule(ids=gifts)
    def reset(self, ids):
        ok(self.watcher.ops("reset", {"request_id": key()}))
        self.model.reset()
        self.check()
        self.start(ids)

    @rule()
    def an_honest_client_can_save_and_ends_with_each_item_once(self):
        tab, model = self.tabs[0], self.model
        self._open(tab)
        # A correction can bring a holder back with an item that needs one of its own.
        for _ in range(8):
            self.play(0, "all", [], "patch", "arrives")
            if not model.pending():
                break
        assert not model.pending() and model.data == tab.data
        assert all(map(model.is_given_up, model.faults()))

    @invariant()
    def check(self):
        for holds in invariants.ALL:
            holds(self.model, self.watcher)
        journal.the_journal_holds_the_accepted_texts(self.model, self.watcher)

    def teardown(self):
        journal.history_holds_the_accepted_texts(self.model, self.watcher)

    def _open(self, tab, keep_mine=False):
        tab.open(keep_mine=keep_mine)
        assert compact(tab.stored) == compact(self.model.data)
        self.model.epoch = tab.player.epoch
        self.tabs.sort(key=lambda each: each is not tab)

    def _save(self, tab, way, fate):
        model, write = self.model, tab.write(way)
        if fate == "request lost":
            return
        # Far enough apart for history to keep versions to roll back to.
        self.api.clock.advance(minutes=30)
        response = tab.player.request(write.method, "/api/save", write.body)
        replayed = write.write_id == model.write_id
        if not replayed and tab.player.epoch != model.epoch:
            assert refused(response, 409, "stale_epoch")["current"]["data"] == model.data
            if write.method == "POST":
                model.refused.add(compact(write.data))
            if fate == "arrives":
                self._open(tab, keep_mine=way != "whole")
            return
        # Whatever it did to its items, the tab that holds the epoch is never refused.
        saved = ok(response)
        if not replayed:
            model.store(write.data, write.write_id, write.claims)
            self._corrections()
            assert saved["pending"] == len(model.pending())
        assert (saved["ver"], saved["replayed"]) == (model.ver, replayed)
        if fate == "arrives":
            tab.hear(saved)

    def _corrections(self):
        """Learn of the grants that a write caused. They correct all that is due, and nothing else."""
        model, made = self.model, {}
        due = model.corrections_due()
        for grant in self.watcher.get("/api/grants/pending", after=max(model.grants, default=0))["grants"]:
            offers = [item["uid"] for item in grant["items"]]
            made |= {uid: (uid in grant["removes"], uid in offers) for uid in grant["removes"] + offers}
            model.mint(grant)
        assert made == due
