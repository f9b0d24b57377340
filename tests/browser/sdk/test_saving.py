"""What a save costs, and what the player sees when one is refused."""

import json
from pathlib import Path

from tests.browser.sdk.tiny import HOLDING, TOML, Tiny, play, shows, until, uploads
from tests.support.client import compact
from tests.support.server import wait_for

BIG = """state.log = Array.from({ length: 1900 }, (_, turn) =>
  ({ turn, text: `The hero met foe ${turn * 7919} on the stairs, and won`, hp: turn % 97 }))"""


def test_a_localstorage_game_becomes_the_first_save_and_autosaves(tiny, new_device):
    old = {"heroName": "Old hand", "maxFloor": 7, "bag": [], "notes": "long enough for edits to pay"}
    before = f"localStorage.save ??= {json.dumps(json.dumps(old))}"
    page = tiny.open(new_device(), "{ autosaveSeconds: 0.05 }", before)
    player = tiny.player(page)
    assert player.data() == old

    sent = uploads(page)
    page.evaluate("for (let i = 0; i < 50; i++) state.maxFloor++")
    wait_for(lambda: player.data()["maxFloor"] == 57, "the autosave")
    play(page, "")
    assert [each.body["edits"] for each in sent()] == [[len('{"heroName":"Old hand","maxFloor":'), 0, "5"]]
    assert player.data() == old | {"maxFloor": 57}
    shows(page, "Saved")


def test_a_battle_in_a_145_kb_save_costs_under_1_kb(tiny, new_device):
    page = tiny.open(new_device())
    sent = uploads(page)
    play(page, BIG)
    assert len(compact(tiny.player(page).data())) > 145_000
    [whole] = sent()
    assert len(whole.content) < 30_000

    play(
        page, "await lane.battle('rat'); state.gold += 5; state.log.shift(); state.log.splice(900, 0, 'rat')"
    )
    [save] = sent()
    assert save.method == "PATCH" and len(save.content) < 1000
    assert "content-encoding" not in save.headers
    stored = tiny.player(page).data()
    assert stored == page.evaluate("state") and len(stored["bag"]) == 1


def test_play_during_a_save_or_a_dismantle_is_kept(tiny, new_device):
    page = tiny.open(new_device(), HOLDING)
    play(page, "for (let i = 0; i < 3; i++) await lane.battle('rat')")
    first, second, third = [item["uid"] for item in page.evaluate("state.bag")]

    page.evaluate("hold = '/api/save'; state.gold = 1; void lane.save()")
    until(page, "!hold")
    play(page, "state.gold = 2; release()")
    assert tiny.player(page).data()["gold"] == 2

    page.evaluate("hold = '/api/dismantle'; window.paid = lane.dismantle([state.bag[0].uid]); 0")
    until(page, "!hold")
    play(page, "state.bag.reverse(); state.gold = 3; release(); await paid")
    stored = tiny.player(page).data()
    assert stored == page.evaluate("state") and stored["gold"] == 3
    assert [item["uid"] for item in stored["bag"]] == [third, second]
    assert tiny.player(page).wallet() == {"gold": 3} and first not in json.dumps(stored)


def test_a_save_over_the_limit_shows_in_the_badge(serve, other_origin, new_device):
    tiny = Tiny(serve(TOML + "[limits]\nsave_bytes = 1000"), other_origin)
    page = tiny.open(new_device())
    assert play(page, "state.notes = 'x'.repeat(850)") == {"state": "saved", "nearLimit": True}
    shows(page, "almost full")

    assert play(page, "state.notes += state.notes")["code"] == "too_large"
    shows(page, "Not saved: the save is too large")
    page.reload()
    assert play(page, "await ready")["code"] == "too_large"
    assert page.evaluate("[state.notes.length, errors]") == [1700, ["too_large"]]

    assert play(page, "state.notes = 'short'") == {"state": "saved", "nearLimit": False}
    assert tiny.player(page).data()["notes"] == "short"


def test_full_storage_shows_in_the_badge_and_the_server_still_gets_the_save(tiny, new_device):
    page = tiny.open(new_device())
    page.evaluate("""() => {
      window.put = IDBObjectStore.prototype.put;
      IDBObjectStore.prototype.put = () => { throw new DOMException("full", "QuotaExceededError"); };
    }""")
    assert play(page, "state.gold = 4")["code"] == "storage_failed"
    shows(page, "cannot store")
    assert tiny.player(page).data()["gold"] == 4
    assert play(page, "IDBObjectStore.prototype.put = put")["state"] == "saved"
    assert page.evaluate("errors") == ["storage_failed"]


def test_random_edits_leave_the_server_with_the_same_save(tiny, new_device):
    page = tiny.open(new_device())
    player = tiny.player(page)
    page.expose_function("storedText", lambda: player.text().decode())
    sent = uploads(page)
    edits = Path(__file__).with_name("edits.js").read_text()
    assert page.evaluate(edits, [20300107, 80]) is None
    # Wrong edits could hide behind the whole save that follows `bad_patch`.
    assert [each.method for each in sent()[1:]] == ["PATCH"] * 80


def test_a_drain_that_is_asked_for_during_a_poll_polls_again(tiny, new_device):
    page = tiny.open(new_device(), HOLDING)
    page.evaluate("lane.drain()")
    page.evaluate("hold = '/api/grants/pending'; void lane.drain()")
    until(page, "!hold")
    tiny.player(page).gift("oak-club")
    page.evaluate("async () => { const drained = lane.drain(); release(); await drained; }")
    assert len(page.evaluate("state.bag")) == 1
