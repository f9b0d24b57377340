"""A game on the console's own address tries each way to the ops key."""

import pytest
from playwright.sync_api import expect

from tests.browser.console.conftest import Console

PAGE = """<!doctype html><link rel="icon" href="data:,"><h1>Game</h1>
<button onclick="window.held = window.open('/ops/')">Open</button>
<button onclick="window.held = window.open('/')">Copy</button>"""
# It also tries to undo the guard, and to route the console to a cache without any listener.
WORKER = """
Event.prototype.stopImmediatePropagation = () => {};
RegExp.prototype.exec = () => null;
const seen = [];
const page = (text) => new Response(`<h1>${text}</h1>`, { headers: { "content-type": "text/html" } });
addEventListener("install", (event) => {
  event.addRoutes?.({ condition: { urlPattern: "/ops*" }, source: "cache" });
  event.waitUntil(caches.open("game").then((cache) => cache.put("/ops", page("False console"))));
});
addEventListener("activate", (event) => event.waitUntil(clients.claim()));
addEventListener("fetch", (event) => {
  const { url, headers } = event.request;
  if (url.endsWith("/seen")) {
    const windows = clients.matchAll({ includeUncontrolled: true });
    return event.respondWith(windows.then((all) => Response.json([...seen, ...all.map((each) => each.url)])));
  }
  seen.push(`${url} ${headers.get("authorization")}`);
  if (url.includes("ops")) event.respondWith(page("False console"));
  if (url.endsWith("/offline")) event.respondWith(page("From the worker"));
}, true);
"""
FILES = {"index.html": PAGE, "classic.js": WORKER, "module.js": 'const a = "`";\nimport "./classic.js";'}
REGISTER = """async ([url, type]) => {
  const controlled = new Promise((resolve) => (navigator.serviceWorker.oncontrollerchange = resolve));
  await (await fetch(url)).text();
  await navigator.serviceWorker.register(url, { type, scope: "/", updateViaCache: "all" });
  await controlled;
}"""
WITHIN_REACH = """async () => JSON.stringify([
  { ...localStorage }, { ...sessionStorage }, document.cookie, history.state, await caches.keys(),
  await indexedDB.databases(), name,
  window.navigation?.entries().map((entry) => [entry.url, entry.getState()]),
])"""
READ = "(other) => { try { return eval(other).document.title } catch (error) { return error.name } }"


@pytest.fixture
def ops(serve, new_device, tmp_path):
    """A tab that shows the game. The server lets no other origin call it."""
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    tab = Console(serve("", public=tmp_path, cors_origins=("https://game.example",)), new_device())
    tab.page.goto(tab.api.url)
    return tab


def sign_in(page, api):
    page.get_by_label("Ops key").fill(api.ops_key)
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_role("heading", name="Players")).to_be_visible()


def test_the_game_finds_no_key_in_the_tab_and_keeps_its_own_storage(ops):
    ops.page.evaluate("localStorage.hero = sessionStorage.hero = 'Ada'")
    ops.page.goto(f"{ops.api.url}/ops")
    sign_in(ops.page, ops.api)
    ops.page.goto(ops.api.url)
    found = ops.page.evaluate(WITHIN_REACH)
    assert found.startswith('[{"hero":"Ada"},{"hero":"Ada"},"",null,[],[],') and ops.api.ops_key not in found


def test_the_game_cannot_look_into_a_window_or_a_frame(ops):
    with ops.page.expect_popup() as opened:
        ops.press("Open")
    sign_in(opened.value, ops.api)
    assert ops.page.evaluate(READ, "held") == "SecurityError"
    ops.page.evaluate("""() => new Promise((onload) =>
      document.body.append(Object.assign(document.createElement("iframe"), { src: "/ops", onload })))""")
    assert ops.page.evaluate(READ, "frames[0]") == "SecurityError"
    errors = ops.page.context.errors
    errors[:] = [each for each in errors if "frame-ancestors" not in each]  # Firefox reports the refusal


def test_typing_the_address_cuts_the_games_hold_on_the_window(ops):
    with ops.page.expect_popup() as opened:
        ops.press("Copy")
    expect(opened.value.get_by_role("heading")).to_have_text("Game")
    opened.value.goto(f"{ops.api.url}/ops")
    ops.page.wait_for_function("held.closed")


@pytest.mark.parametrize(
    "script", [("/classic.js", "classic"), ("/classic.js", "module"), ("/module.js", "module")]
)
def test_the_games_worker_serves_the_game_and_never_sees_the_console(ops, script):
    ops.page.evaluate(REGISTER, script)
    tab = ops.page.context.new_page()
    tab.goto(f"{ops.api.url}/offline")
    expect(tab.get_by_role("heading")).to_have_text("From the worker")
    tab.goto(f"{ops.api.url}/ops")
    sign_in(tab, ops.api)
    seen = ops.page.evaluate("async () => (await fetch('/seen')).json()")
    assert f"{ops.api.url}/offline null" in seen and [each for each in seen if "ops" in each] == []


def test_the_browser_is_given_no_password_to_save(ops):
    ops.page.goto(f"{ops.api.url}/ops")
    field = ops.page.get_by_label("Ops key")
    assert field.evaluate("(each) => [each.type, each.autocomplete, each.name]") == ["text", "off", ""]
    expect(field).to_have_css("-webkit-text-security", "disc")


@pytest.mark.chromium_only("it rewrites an answer's headers")
def test_without_its_sandbox_the_console_asks_for_no_key(ops):
    ops.page.route(
        "**/ops/", lambda route: route.fulfill(body=route.fetch().body(), content_type="text/html")
    )
    ops.page.goto(f"{ops.api.url}/ops/")
    expect(ops.page.get_by_role("alert")).to_contain_text("without its Content-Security-Policy")
    expect(ops.page.get_by_label("Ops key")).to_have_count(0)
