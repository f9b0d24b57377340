"""A tiny localStorage game on an origin of its own, under a strict policy, and the means to play it."""

import gzip
import json

from playwright.sync_api import expect

from tests.support.client import Player

TOML = """
[save]
grow_only = ["/maxFloor"]
summary = ["/heroName", "/maxFloor", "/gold"]

[inventory]
bags = ["/bag"]
slots = ["/hand"]
authority = "server"

[encounters.rat]
seconds = 1
drops = "club"

[encounters.ogre]
seconds = 100
drops = "club"

[drops.club]
entries = [{ item = "oak-club" }]

[[claims.dismantle]]
currency = { gold = 3 }
"""

PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; script-src 'self' SERVER; connect-src SERVER; img-src data:;
           require-trusted-types-for 'script'">
<link rel="icon" href="data:,">
<title>Tiny</title>
<h1></h1>
<script type="module" src="game.js"></script>
"""

# Autosave is all but off, so that a test decides what is sent. `window.options` overrides any option.
SCRIPT = """
import { connect } from "SERVER/sdk/grantlane.js";

const newGame = () => ({ heroName: "Ada", maxFloor: 0, gold: 0, bag: [] });
const draw = () => (document.querySelector("h1").textContent = `Floor ${state.maxFloor}`);
window.state = JSON.parse(localStorage.getItem("save")) ?? newGame();
window.errors = [];

window.ready = connect({
  get: () => state,
  set: (next) => { state = next; localStorage.setItem("save", JSON.stringify(state)); draw(); },
  fresh: newGame,
  autosaveSeconds: 86400,
  onError: (error) => errors.push(error.code),
  ...window.options,
}).then((lane) => { window.lane = lane; });
"""

# Once `hold` is set, the answers to that path are kept from the SDK until `release()`. The requests do land.
HOLDING = """{ fetch: async (url, init) => {
  const response = await fetch(url, init);
  if (window.hold === new URL(url).pathname) {
    window.hold = null;
    await new Promise((resolve) => (window.release = resolve));
  }
  return response;
} }"""

_IDENTITY = """async (url) => {
  const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  const database = await done(indexedDB.open("grantlane"));
  const identity = await done(database.transaction("grantlane").objectStore("grantlane").get([url]));
  database.close();
  return identity.deviceId;
}"""


class Tiny:
    def __init__(self, api, other_origin):
        self.api, self.server = api, api.url.rstrip("/")
        files = {"index.html": PAGE, "game.js": SCRIPT, "away.html": "<title>Away</title>"}
        self.url = other_origin({name: text.replace("SERVER", self.server) for name, text in files.items()})

    def open(self, device, options="{}", before=""):
        """A new tab, once it has done all that it can."""
        page = device.new_page()
        page.add_init_script(f"window.options = {options}; {before}")
        page.goto(self.url)
        page.evaluate("ready.then(() => lane.save())")
        return page

    def player(self, page):
        """The page's account, seen from outside. It takes nothing over."""
        return Player(self.api, page.evaluate(_IDENTITY, self.server), "main")

    def pair(self, new_device, **second):
        """Two devices of one account. The second holds the realm."""
        first = self.open(new_device())
        code = first.evaluate("lane.account.recoveryCode()")
        other = self.open(new_device(**second))
        other.evaluate("(recoveryCode) => lane.account.logIn({ recoveryCode }).then(lane.save)", code)
        return first, other


def play(page, script):
    """Run `script`, save, and give the status."""
    return page.evaluate(f"async () => {{ {script}; return lane.save(); }}")


def until(page, condition):
    """Playwright's own waiting needs `eval`, which the page's policy forbids."""
    page.evaluate(f"""async () => {{
      for (const end = performance.now() + 20000; !({condition}); ) {{
        if (performance.now() > end) throw new Error("waited in vain");
        await new Promise((resolve) => setTimeout(resolve, 10));
      }}
    }}""")


def shows(page, text):
    expect(page.get_by_role("status")).to_contain_text(text)


def uploads(page):
    """A list that gains each save that the page sends from now on."""
    sent = []

    def note(request):
        if request.method != "GET" and "/api/save?" in request.url:
            sent.append(request)

    page.on("request", note)
    return sent


def body_of(request):
    raw = request.post_data_buffer
    return json.loads(gzip.decompress(raw) if request.headers.get("content-encoding") else raw)
