"""Two tabs of one device, and two devices."""

import pytest
from playwright.sync_api import expect

from tests.browser.sdk.tiny import CUT, play, shows, until

# As on a page with no secure context.
NO_LOCKS = "delete Navigator.prototype.locks"
FAST_CLOCK = "{ const now = Date.now; Date.now = () => now() + 220_000; }"
MARKUP = '<img src=x onerror="alert(1)"><b>Bo</b>'


def test_a_second_tab_is_told_and_takes_over_the_unsent_work(tiny, new_device):
    device = new_device()
    first = tiny.open(device, CUT)
    second = tiny.open(device)
    shows(second, "Open in another tab")
    assert second.evaluate("lane.battle('rat').catch((error) => error.code)") == "other_tab"

    assert play(first, "cut = true; lane.battle('rat'); state.maxFloor = 2")["state"] == "offline"
    first.evaluate("state.gold = 9")
    second.get_by_role("button", name="Play here").click()
    shows(first, "Open in another tab")
    play(second, "")
    stored = tiny.player(second).data()
    assert (stored["maxFloor"], stored["gold"], len(stored["bag"])) == (2, 9, 1)

    play(second, "state.gold = 10")
    assert first.evaluate("cut = false; lane.takeOver()")["state"] == "saved"
    assert first.evaluate("state") == stored | {"gold": 10}


@pytest.mark.parametrize("deaf", [False, True])
def test_without_web_locks_the_older_tab_stops_and_overwrites_nothing(tiny, new_device, deaf):
    device = new_device()
    deafen = "Object.defineProperty(BroadcastChannel.prototype, 'onmessage', { set() {} })" if deaf else ""
    first = tiny.open(device, before=f"{NO_LOCKS}; {deafen}")
    play(first, "state.gold = 1")
    second = tiny.open(device, before=NO_LOCKS)
    play(second, "state.gold += 1")

    play(first, "state.gold = 100")
    shows(first, "Open in another tab")
    first.close()
    second.reload()
    assert play(second, "await ready")["state"] == "saved"
    assert second.evaluate("state.gold") == tiny.player(second).data()["gold"] == 2


NOTE_CHANNEL = """window.said = [];
window.BroadcastChannel = class extends BroadcastChannel {
  constructor(name) { super(name); window.channel = this; }
  postMessage(message) { said.push(message); super.postMessage(message); }
}"""
# The tab hears these messages, and the timers that they start then run out at once.
HEAR = """async (messages) => {
  const later = setTimeout, due = [];
  window.setTimeout = (work) => due.push(work);
  said.length = 0;
  for (const data of messages) channel.onmessage({ data });
  window.setTimeout = later;
  for (const work of due) work();
  await new Promise((resolve) => later(resolve));
  return said;
}"""


def test_without_web_locks_a_waiting_tab_leaves_the_realm_to_one_that_has_reloaded(tiny, new_device):
    device = new_device()
    first = tiny.open(device, before=f"{NO_LOCKS}; {NOTE_CHANNEL}")
    tiny.open(device, before=NO_LOCKS)
    shows(first, "Open in another tab")
    first.bring_to_front()
    assert first.evaluate(HEAR, ["gone", "give up"]) == []
    assert first.evaluate(HEAR, ["gone"]) == ["give up"]


@pytest.mark.parametrize(("button", "kept"), [("this device's", MARKUP), ("the cloud", "Cy")])
def test_two_devices_choose_in_the_dialog(tiny, new_device, button, kept):
    first, second = tiny.pair(new_device)
    play(second, "state.heroName = 'Cy'; state.maxFloor = 3")
    first.evaluate("(name) => { state.heroName = name; }", MARKUP)
    assert play(first, "")["code"] == "stale_epoch"
    first.get_by_role("button", name="Play here").click()

    dialog = first.get_by_role("dialog", name="Which save do you want to keep?")
    mine, theirs = (dialog.get_by_role("region", name=name) for name in ("On this device", "In the cloud"))
    expect(mine.get_by_role("term")).to_have_text(["Hero name", "Max floor", "Gold"])
    expect(mine.get_by_role("definition")).to_have_text([MARKUP, "0", "0"])
    expect(theirs.get_by_role("definition")).to_have_text(["Cy", "3", "0"])
    assert dialog.locator("img, b").count() == 0
    for key in ("Enter", "Escape", "Escape"):
        first.keyboard.press(key)
    assert first.evaluate("lane.status.state") == "conflict"

    dialog.get_by_role("button", name=f"Keep {button} save").click()
    shows(first, "Saved")
    expect(dialog).to_have_count(0)
    assert first.evaluate("state.heroName") == tiny.player(first).data()["heroName"] == kept
    assert second.evaluate("lane.drain()")["code"] == "stale_epoch"


def test_a_clock_220_s_fast_wins_nothing_and_shows_true_times(tiny, new_device):
    first, second = tiny.pair(new_device)
    first.add_init_script(FAST_CLOCK)
    first.reload()
    play(first, "await ready; state.gold = 1")

    # The fast device's copy is older, though by its own clock it is the newer.
    second.evaluate("lane.takeOver()")
    play(second, "state.gold = 2")
    assert first.evaluate("lane.takeOver().then(() => state.gold)") == 2

    second.evaluate("lane.takeOver()")
    play(second, "state.gold = 3")
    tiny.api.clock.advance(minutes=5)
    first.evaluate("state.gold = 4; void lane.takeOver()")
    until(first, "lane.status.state === 'conflict'")
    expect(first.get_by_role("region", name="On this device")).to_contain_text("Played just now")
    expect(first.get_by_role("region", name="In the cloud")).to_contain_text("Played 5 minutes ago")


def test_a_storage_key_keeps_the_account_when_the_server_moves(tiny, new_device):
    page = tiny.open(device := new_device())
    play(page, "state.gold = 999")
    account = page.evaluate("lane.account.me()")["account_id"]
    page.close()
    # The old address is no more: only `fetch` knows the way.
    moved = f"""{{ url: "https://moved.example", storageKey: "{tiny.server}",
      fetch: (url, init) => fetch(url.replace("https://moved.example", "{tiny.server}"), init) }}"""
    page = tiny.open(device, moved)
    assert (page.evaluate("lane.account.me()")["account_id"], page.evaluate("state.gold")) == (account, 999)


@pytest.mark.parametrize("before", ["", NO_LOCKS], ids=["locks", "no locks"])
def test_when_the_tab_that_plays_closes_the_other_goes_on_from_its_save(tiny, new_device, before):
    tabs = [tiny.open(device := new_device(), CUT, before), tiny.open(device, CUT, before)]
    playing, waiting = reversed(tabs) if before else tabs
    shows(waiting, "Open in another tab")
    playing.evaluate("cut = true; state.gold = 7")
    playing.close()
    waiting.bring_to_front()
    until(waiting, "state.gold === 7")
    assert play(waiting, "state.gold += 1")["state"] == "saved"
    assert tiny.player(waiting).data()["gold"] == 8


def test_a_tab_out_of_view_waits_until_it_is_seen(tiny, new_device):
    hidden = "window.isHidden = true; Object.defineProperty(document, 'hidden', { get: () => isHidden })"
    first, second = tiny.open(device := new_device()), tiny.open(device, before=hidden)
    first.reload()
    assert play(first, "await ready; state.gold = 7")["state"] == "saved"
    first.close()
    assert second.evaluate("lane.status.code") == "other_tab"
    second.evaluate("isHidden = false; document.dispatchEvent(new Event('visibilitychange'))")
    until(second, "state.gold === 7 && lane.status.state === 'saved'")


def test_of_three_tabs_the_one_that_asks_gets_the_save(tiny, new_device):
    device = new_device()
    tabs = [tiny.open(device) for _ in range(3)]
    for gold, tab in enumerate([tabs[2], tabs[0], tabs[1]], 1):
        assert play(tab, "await lane.takeOver(); state.gold += 1")["state"] == "saved"
        assert tiny.player(tab).data()["gold"] == gold
    assert [tab.evaluate("lane.status.state") for tab in tabs] == ["elsewhere", "saved", "elsewhere"]


def test_the_only_tab_plays_though_it_is_busy_as_it_starts(tiny, new_device):
    # The browser grants a lock at once, and the busy page hears of it only after its own timers have run.
    busy = """{ const request = LockManager.prototype.request;
      LockManager.prototype.request = function (name, options, hold) {
        const late = (lock) => new Promise((done) => setTimeout(done, 600))
          .then(() => options.signal?.aborted || hold(lock));
        return new Promise((resolve, reject) => {
          options.signal?.addEventListener("abort", () => reject(options.signal.reason));
          request.call(this, name, options, late).then(resolve, reject);
        });
      } }"""
    page = tiny.open(new_device(), "{ onStatus: ({ state }) => (window.seen ??= []).push(state) }", busy)
    assert set(page.evaluate("seen")) == {"saving", "saved"}
