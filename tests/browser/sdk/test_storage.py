"""A browser whose storage is cleared, blocked or damaged, or that lacks a feature."""

import pytest

from tests.browser.sdk.tiny import CUT, NO_LAST_WORD, play, shows, stored, until
from tests.support.browser import clear_site_data

DENIED = "throw new DOMException('denied', 'SecurityError')"
# Only the game's own key still works.
NO_LOCAL = f"""for (const name of ["getItem", "setItem", "removeItem"])
  Storage.prototype[name] = (key) => {{ if (key !== "save") {DENIED}; return null }}"""
WITHOUT_INDEXEDDB = {
    "absent": "Object.defineProperty(window, 'indexedDB', { value: undefined })",
    "blocked": f"IDBFactory.prototype.open = () => {{ {DENIED} }}",
    "silent": "IDBFactory.prototype.open = () => ({})",
    "another program's": "indexedDB.open('grantlane', 7).onsuccess = (event) => event.target.result.close()",
    "without its store": "indexedDB.open('grantlane', 1).onsuccess = (event) => event.target.result.close()",
}


def account(page):
    return page.evaluate("ready.then(() => lane.account.me())")["account_id"]


def reloaded(page):
    page.reload()
    return play(page, "await ready")


@pytest.mark.parametrize("then", ["state.gold += 1", ""], ids=["plays on", "idles"])
def test_site_data_that_is_cleared_under_an_open_tab_comes_back(tiny, new_device, then):
    page = tiny.open(new_device(), CUT, NO_LAST_WORD)
    before = account(page)
    play(page, "state.gold = 5")
    play(page, "cut = true; state.maxFloor = 3")
    clear_site_data(page)
    play(page, then)
    until(page, f"(await {stored('store.count()')}) === 3")
    assert reloaded(page)["state"] == "saved"
    assert (account(page), page.evaluate("[state.gold, state.maxFloor]")) == (before, [5 + bool(then), 3])


@pytest.mark.parametrize("fault", WITHOUT_INDEXEDDB.values(), ids=WITHOUT_INDEXEDDB)
def test_without_indexeddb_the_game_saves_keeps_its_account_and_is_told(tiny, new_device, fault):
    page = tiny.open(new_device(), before=fault)
    status = play(page, "await lane.battle('rat'); state.gold = 5")
    assert (status["state"], status["code"], status["deviceCopy"]) == ("saved", "storage_failed", False)
    shows(page, "cannot store")
    before = account(page)
    page.evaluate("localStorage.removeItem('save')")
    assert reloaded(page)["state"] == "saved"
    assert (account(page), page.evaluate("[state.gold, state.bag.length]")) == (before, [5, 1])


def test_without_indexeddb_or_the_server_the_games_own_save_is_adopted_at_the_next_visit(tiny, new_device):
    old = """localStorage.save ??= '{"gold":77,"maxFloor":0,"bag":[]}'"""
    away = "if (!sessionStorage.online) window.fetch = () => Promise.reject(new TypeError('offline'))"
    page = tiny.open(new_device(), before=f"{WITHOUT_INDEXEDDB['absent']}; {old}; {away}")
    assert play(page, "await ready; sessionStorage.online = true")["state"] == "offline"
    assert reloaded(page)["state"] == "saved"
    assert page.evaluate("state.gold") == 77


def test_with_no_storage_at_all_a_login_still_brings_the_save(tiny, new_device):
    nothing = f"{WITHOUT_INDEXEDDB['blocked']}; {NO_LOCAL}"
    page = tiny.open(new_device(), before=nothing)
    assert play(page, "state.gold = 5")["state"] == "saved"
    code = page.evaluate("lane.account.recoveryCode()")
    reloaded(page)
    assert play(page, f"await lane.account.logIn({{ recoveryCode: '{code}' }})")["state"] == "saved"
    assert page.evaluate("state.gold") == 5


def test_storage_that_fails_for_one_visit_loses_no_unsent_progress(tiny, new_device):
    page = tiny.open(device := new_device(), CUT)
    before = account(page)
    play(page, "cut = true; state.gold = 5")
    page.close()
    with tiny.open(device, before=WITHOUT_INDEXEDDB["blocked"]) as page:
        assert (account(page), page.evaluate("state.gold")) == (before, 0)
    assert tiny.open(device).evaluate("[state.gold, lane.status.state]") == [5, "saved"]


def test_a_copy_that_fell_behind_while_storage_was_full_asks_no_question(tiny, new_device):
    page = tiny.open(device := new_device(), CUT, NO_LAST_WORD)
    play(page, "cut = true; state.gold = 1")
    page.evaluate(
        "IDBObjectStore.prototype.put = () => { throw new DOMException('', 'QuotaExceededError') }; 0"
    )
    play(page, "cut = false; state.gold = 2")
    page.close()
    assert tiny.open(device).evaluate("[state.gold, lane.status.state]") == [2, "saved"]


def test_a_write_that_never_ends_holds_up_no_save(tiny, new_device):
    page = tiny.open(new_device())
    hang = "IDBDatabase.prototype.transaction = () => ({ objectStore: () => ({ get: () => ({}) }) })"
    status = play(page, f"{hang}; state.gold = 4")
    assert (status["state"], status["deviceCopy"]) == ("saved", False)


@pytest.mark.parametrize("junk", ["'junk'", "{ state: 7 }"])
def test_damaged_records_give_way_to_the_servers_save(tiny, new_device, junk):
    page = tiny.open(device := new_device())
    before = account(page)
    play(page, "state.gold = 5")
    page.goto(f"{tiny.url}/away.html")
    for key in page.evaluate(stored("store.getAllKeys()")):
        page.evaluate(f"(key) => {stored(f'store.put({junk}, key)')}", key)
        if len(key) > 1:
            page.evaluate("(key) => localStorage.setItem(`grantlane:${JSON.stringify(key)}`, '{')", key[:3])
    page = tiny.open(device)
    assert (account(page), page.evaluate("[state.gold, lane.status.state]")) == (before, [5, "saved"])


def test_missing_features_stop_no_save(tiny, new_device):
    lacking = f"""
      delete window.CompressionStream; delete window.BroadcastChannel; delete Navigator.prototype.storage;
      LockManager.prototype.request = async () => {{ {DENIED} }}"""
    no_keepalive = (
        "{ fetch: (url, init) => init.keepalive ? Promise.reject(new TypeError()) : fetch(url, init) }"
    )
    page = tiny.open(new_device(), no_keepalive, lacking)
    assert (
        play(page, "state.gold = 1; await lane.save(); state.notes = 'long '.repeat(9000)")["state"]
        == "saved"
    )
    assert tiny.player(page).data() == page.evaluate("state")


@pytest.mark.parametrize(("options", "asked"), [("{}", True), ("{ persist: false }", False)])
def test_it_asks_for_persistent_storage_and_waits_for_no_answer(tiny, new_device, options, asked):
    never = "window.asked = false; StorageManager.prototype.persist = () => ((asked = true), new Promise(() => {}))"
    assert tiny.open(new_device(), options, never).evaluate("[asked, lane.status.state]") == [asked, "saved"]
