"""Pages that close, die, sleep, or come back from the back-forward cache."""

import pytest

from tests.browser.sdk.tiny import CUT, HOLDING, NO_LAST_WORD, TOML, Tiny, play, until
from tests.support.server import wait_for

# Nothing more reaches IndexedDB, as when a browser gives a closing page no time.
NO_TIME = "IDBDatabase.prototype.transaction = () => ({ objectStore: () => ({ get: () => ({}) }) })"
sent_as_it_closes = pytest.mark.chromium_only(
    "in Firefox, a closing tab's last request now and then never arrives"
)


def lands(player, gold):
    wait_for(lambda: player.data()["gold"] == gold, "the page's last save")


@sent_as_it_closes
def test_closing_sends_the_last_change_and_later_needs_no_dialog(tiny, new_device):
    phone, desk = tiny.pair(new_device)
    player, device = tiny.player(desk), desk.context
    desk.evaluate("state.gold = 5")
    desk.close()
    lands(player, 5)

    phone.evaluate("lane.takeOver()")
    play(phone, "state.gold += 1")
    # The desk never heard that its save landed, and the server has since forgotten it.
    desk = tiny.open(device, "{ onConflict: () => 'mine' }")
    assert desk.evaluate("state.gold") == player.data()["gold"] == 6


@sent_as_it_closes
def test_closing_while_a_save_is_in_flight_sends_the_next_one(tiny, new_device):
    page = tiny.open(device := new_device(), HOLDING)
    player = tiny.player(page)
    page.evaluate("hold = '/api/save'; state.gold = 1; void lane.save()")
    until(page, "!hold")
    page.evaluate("state.gold = 2")
    page.close()
    lands(player, 2)
    ver = player.get("/api/save")["ver"]
    assert tiny.open(device).evaluate("[state.gold, lane.status.state]") == [2, "saved"]
    assert player.get("/api/save")["ver"] == ver


def test_a_change_over_the_keepalive_cap_waits_on_the_device(tiny, new_device):
    page = tiny.open(device := new_device())
    player = tiny.player(page)
    page.evaluate(f"{NO_TIME}; state.notes = 'é'.repeat(40000); 0")
    page.goto(f"{tiny.url}/away.html")
    assert "notes" not in player.data()
    tiny.open(device)
    assert player.data()["notes"] == "é" * 40_000


def test_a_killed_page_leaves_its_queue_in_indexeddb(tiny, new_device):
    page = tiny.open(device := new_device(), CUT, NO_LAST_WORD)
    player = tiny.player(page)
    play(page, "await lane.battle('rat')")
    # Five ogres need 500 s of a time bank that holds 300.
    queued = "for (let i = 0; i < 5; i++) lane.battle('ogre'); lane.consume(state.bag[0].uid, 'dismantle')"
    assert play(page, f"cut = true; {queued}; state.maxFloor = 4")["state"] == "offline"
    page.close()

    page = tiny.open(device)
    assert player.data() == page.evaluate("state")
    assert (player.data()["maxFloor"], len(player.data()["bag"])) == (4, 5)
    assert (player.wallet(), player.pending()) == ({"gold": 3}, [])


def test_a_page_back_from_the_cache_picks_up_what_another_tab_did(tiny, new_device):
    # Playwright turns the cache itself off, so the page gets the events that it would send.
    transition = "(type) => dispatchEvent(new PageTransitionEvent(type, { persisted: true }))"
    first = tiny.open(device := new_device())
    first.evaluate("state.gold = 1")
    first.evaluate(transition, "pagehide")
    second = tiny.open(device)
    assert play(second, "state.gold += 1")["state"] == "saved"
    second.close()

    first.evaluate(transition, "pageshow")
    assert play(first, "await lane.save(); state.gold += 1")["state"] == "saved"
    assert tiny.player(first).data()["gold"] == 3


def test_a_page_that_slept_claims_its_time_away_before_it_saves(serve, other_origin, new_device):
    reward = "[rewards.away]\noffline = { seconds = 60, cap = 28800 }\ncurrency = { gold = 1 }\n"
    tiny = Tiny(serve(TOML + reward), other_origin)
    page = tiny.open(new_device())
    tiny.api.clock.advance(hours=1)
    play(page, "const now = Date.now; Date.now = () => now() + 3_600_000; state.gold = 1")
    assert tiny.player(page).wallet() == {"gold": 60}
