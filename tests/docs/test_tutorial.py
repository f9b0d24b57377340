"""Follows docs/tutorial.md as a reader does. Every file, edit, command and expected sight comes from the page."""

import os
import re
import shlex
import subprocess
import sys

from playwright.sync_api import expect

from tests.docs.pages import blocks, text_of
from tests.support.server import free_port, running_server, wait_for

PAGE = "docs/tutorial.md"
# The real ./dev would make a .venv, and its ops commands would call port 8000.
DEV = """#!/bin/sh
[ "$1" = grantlane ] && shift
[ "$1" = ops ] && set -- "$@" --url {url}
exec {python} -m grantlane.cli "$@"
"""


def pattern(shown):
    """On the page, `...` stands for any text."""
    return ".*".join(map(re.escape, shown.strip().split("...")))


class Step:
    """One numbered section of the page."""

    def __init__(self, number):
        self.heading, self.text = re.search(
            rf"^## ({number}\. .*?)\n(.*?)^## ", text_of(PAGE), re.MULTILINE | re.DOTALL
        ).groups()

    def blocks(self, language):
        return blocks(PAGE, self.heading, language)

    def run(self, clone, fill=None, **variables):
        """Type the step's commands, with its placeholders filled in, and compare what they print."""
        [script] = self.blocks("sh")
        for placeholder, value in (fill or {}).items():
            assert placeholder in script
            script = script.replace(placeholder, value)
        environment = {"PATH": os.environ["PATH"], **variables}
        done = subprocess.run(
            ["sh", "-euc", script],
            cwd=clone,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=120,
        )
        assert done.returncode == 0, done.stdout
        for shown in self.blocks("text"):
            assert re.fullmatch(pattern(shown), done.stdout.strip(), re.DOTALL), done.stdout
        return done.stdout

    def edit(self, file):
        old, new = self.blocks("js")
        assert file.read_text().count(old) == 1
        file.write_text(file.read_text().replace(old, new))

    def see(self, tab):
        """The page quotes what the browser shows."""
        quoted = re.findall(r"^> (.+)$", self.text, re.MULTILINE)
        assert quoted
        for words in quoted:
            expect(tab.get_by_text(re.compile(f"^{pattern(words)}$"))).to_be_visible()


def reload(tab):
    """The buttons work once the game has connected, and it shows the account then."""
    tab.reload()
    return tab.get_by_text("Account: ").inner_text().removeprefix("Account: ")


def test_a_reader_sees_what_the_tutorial_says(tmp_path, new_device):
    folder, play, connect, drop, bug, rollback, further = map(Step, range(1, 8))
    port, game = free_port(), tmp_path / "mygame/public/index.html"
    url = f"http://127.0.0.1:{port}"
    (tmp_path / "dev").write_text(DEV.format(url=url, python=shlex.quote(sys.executable)))
    (tmp_path / "dev").chmod(0o755)

    folder.run(tmp_path)
    [html] = folder.blocks("html")
    game.write_text(html)

    [command], [ready] = play.blocks("sh"), play.blocks("text")
    program, *arguments, name = command.split()
    assert arguments == ["serve", "--game"]
    with running_server(command=[program], game=name, cwd=tmp_path, port=port) as server:
        ready = pattern(ready.replace(":8000", f":{port}"))
        wait_for(lambda: re.search(ready, server.log), "the line that says it is ready")
        tab = new_device().new_page()
        tab.goto(url)
        tab.get_by_role("button", name="Climb").click(click_count=3)
        tab.reload()
        play.see(tab)

        connect.edit(game)
        # `connect` waits only 3 seconds for its first login, which a busy machine can outlast.
        account = wait_for(lambda: re.fullmatch(r"[0-9a-f-]{36}", reload(tab)), "an account")[0]
        connect.see(tab)
        connect.run(tmp_path, {"PASTE-THE-ID": account})

        rules = (tmp_path / "mygame/game.toml").read_text()
        assert [quoted in rules for quoted in drop.blocks("toml")] == [True, True]
        drop.edit(game)
        reload(tab)
        tab.get_by_role("button", name="Climb").click()
        drop.see(tab)
        paid = drop.run(tmp_path, ACCOUNT=account)

        with tab.expect_response(re.compile(r"/api/save(\?|$)")):
            tab.get_by_role("button", name="Rest").click()
        bug.see(tab)
        good = re.search(r"looked back to ver (\d+)", bug.run(tmp_path, ACCOUNT=account))[1]

        rollback.run(tmp_path, {"GOOD-VER": good}, ACCOUNT=account)
        reload(tab)
        rollback.see(tab)

        further.run(tmp_path, ACCOUNT=account)
        reload(tab)
        further.see(tab)
        assert drop.run(tmp_path, ACCOUNT=account) == paid
        assert paid.count("gold") == 1
