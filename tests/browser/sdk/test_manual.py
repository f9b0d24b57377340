"""The lines that the manual gives, in a game on another origin, and the package that npm installs."""

import shutil
import subprocess

from playwright.sync_api import expect

from tests.docs.pages import ROOT, blocks
from tests.support.browser import missing
from tests.support.server import wait_for

REST_OF_THE_GAME = """
function draw() { document.querySelector("h1").textContent = `Floor ${state.maxFloor}`; }
document.querySelector("button").onclick = () => { state.maxFloor++; draw(); void lane.save(); };
draw();
"""
NOTE_THE_LOGIN = """{
  const send = fetch;
  window.fetch = (url, init) => {
    if (String(url).includes("/api/auth/device")) window.login = new Response(init.body).json();
    return send(url, init);
  };
}"""


def test_the_manuals_lines_keep_a_players_old_save(serve, new_device, other_origin):
    starter = ROOT / "backend/grantlane/config/starter"
    api = serve((starter / "game.toml").read_text(), files={"items.csv": (starter / "items.csv").read_text()})
    [lines] = blocks("docs/how-to/fit-the-sdk.md", "Convert a localStorage game", "js")
    assert len(lines.splitlines()) <= 10
    script = lines.replace("http://localhost:8000", api.url.rstrip("/")) + REST_OF_THE_GAME
    game = (
        f'<link rel="icon" href="data:,"><h1></h1><button>Up</button><script type="module">{script}</script>'
    )
    url = other_origin({"index.html": game, "old.html": ""})
    page = new_device().new_page()
    page.goto(f"{url}/old.html")
    page.evaluate("localStorage.save = JSON.stringify({ maxFloor: 7, bag: [{ uid: 'rope' }] })")
    page.add_init_script(NOTE_THE_LOGIN)
    page.goto(url)
    expect(page.get_by_role("heading")).to_have_text("Floor 7")
    page.get_by_role("button", name="Up").click()
    player = api.player(page.evaluate("login.then((body) => body.device_id)"), opened=False)
    wait_for(lambda: player.data() == {"maxFloor": 8, "bag": [{"uid": "rope"}]}, "the save")
    assert player.pending() == []
    page.reload()
    expect(page.get_by_role("heading")).to_have_text("Floor 8")


def test_npm_installs_the_module_and_its_types(tmp_path):
    if not shutil.which("npm"):
        missing("This test needs npm")
    (tmp_path / "package.json").write_text('{"type": "module"}')
    install = ["npm", "install", "--offline", "--no-audit", "--install-links", ROOT / "clients/js"]
    subprocess.run(install, cwd=tmp_path, check=True, capture_output=True)
    program = "console.log(Object.keys(await import('grantlane')).join())"
    shown = subprocess.check_output(["node", "--input-type=module", "-e", program], cwd=tmp_path, text=True)
    assert shown == "GrantlaneError,connect,ignoreDoubleTaps,sentenceFor,tagged\n"
    assert (tmp_path / "node_modules/grantlane/types/index.d.ts").is_file()
