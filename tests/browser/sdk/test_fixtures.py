"""What the other tests count on, in each browser."""

from tests.support.browser import clear_site_data
from tests.support.server import wait_for

KEEP = """async () => {
  localStorage.gold = 5;
  const request = indexedDB.open("game");
  request.onupgradeneeded = () => request.result.createObjectStore("saves");
  await new Promise((resolve) => (request.onsuccess = resolve));
  window.database = request.result;
  database.onclose = () => (window.wasClosed = true);
}"""
KEPT = "async () => [localStorage.length, (await indexedDB.databases()).length]"


def test_clearing_site_data_empties_one_devices_storage_under_an_open_page(new_device, other_origin):
    url = other_origin({"index.html": "<title>Game</title>"})
    cleared, other = pages = [new_device().new_page() for _ in range(2)]
    for page in pages:
        page.goto(url)
        page.evaluate(KEEP)
    clear_site_data(cleared)
    wait_for(lambda: cleared.evaluate("window.wasClosed"), "the browser to close the page's database")
    assert (cleared.evaluate(KEPT), other.evaluate(KEPT)) == ([0, 0], [1, 1])


def test_an_uncaught_error_and_a_policy_violation_are_noticed(new_device, other_origin):
    html = """<meta http-equiv="Content-Security-Policy" content="connect-src 'none'">
    <script>fetch("/").catch(() => {}); Promise.reject(new Error("rejected")); throw new Error("thrown");</script>"""
    page = (device := new_device()).new_page()
    page.goto(other_origin({"index.html": html}))

    def noticed():
        page.evaluate("0")  # Playwright delivers events only during a call
        return all(word in str(device.errors) for word in ("thrown", "rejected", "connect-src"))

    wait_for(noticed, "the three errors")
    device.errors.clear()
