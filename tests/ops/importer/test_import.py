import json

import pytest

from grantlane.cli import main
from grantlane.ops.upkeep import feature as upkeep
from tests.platform.jobs.support import run
from tests.support.client import key, ok

GAME = """
inventory = { authority = "server", bags = ["/bag"] }
currencies.gold.mirror = "/gold"
currencies.medals = { account_wide = true, mirror = "/medals" }
currencies.gems = { premium = true, mirror = "/gems" }
[limits]
save_bytes = 2000
realms = 2
logins_per_minute = 0
"""
ODD = rb'{"z":1.50,"a":"\ud83d\u0000\/","bag":[{"uid":"sword"}]}'


@pytest.fixture
def api(serve, own_database_url):
    return serve(GAME, url=own_database_url)


@pytest.fixture
def bring(api, tmp_path, monkeypatch, capsys):
    """Imports JSON Lines given as bytes, or a folder given as a dict. Returns the status, stdout and stderr."""
    monkeypatch.setenv("GRANTLANE_DATABASE_URL", api.database_url)
    for name in ("GRANTLANE_SECRET", "GRANTLANE_OPS_KEY"):
        monkeypatch.setenv(name, "s" * 40)
    (tmp_path / "game.toml").write_text(GAME)

    def bring(content, *options):
        path = tmp_path / key()
        if isinstance(content, bytes):
            path.write_bytes(content)
        else:
            path.mkdir()
            for name, text in content.items():
                (path / name).write_bytes(text)
        status = main(["import", str(path), "--game", str(tmp_path), "--data", str(tmp_path), *options])
        out, err = capsys.readouterr()
        return status, out, err.replace(str(path), "PATH")

    return bring


def line(player, data, **fields):
    return json.dumps({"id": player, "data": data, **fields}).encode() + b"\n"


def test_saves_keep_their_bytes_and_their_items_and_are_never_overwritten(api, bring):
    lines = b'\xef\xbb\xbf{"id":"ann","data":%b}\r\n\r\n' % ODD + line(42, {"n": 1}, realm="b", schema=3)
    status, out, _ = bring(lines, "--dry-run")
    assert (status, out[:19]) == (0, "2 would be imported")
    assert api.sql("SELECT (SELECT count(*) FROM accounts), count(*) FROM logins") == [(0, 0)]

    status, out, err = bring(lines)
    assert (status, out[:10], err.count("can be guessed")) == (0, "2 imported", 1)
    ann = api.player("ann")
    assert (ann.text(), ann.pending()) == (ODD, [])
    assert api.player("42", "b", opened=False).data() == {"n": 1}
    assert api.sql("SELECT schema FROM saves WHERE realm = 'b'") == [(3,)]
    ok(ann.save({"bag": [{"uid": "sword"}, {"uid": "forged"}]}))
    assert [grant["removes"] for grant in ann.pending()] == [["forged"]]

    ok(ann.ops("reset", {"request_id": key()}))
    status, out, err = bring(lines + line("new", {}))
    assert [each[:16] for each in err.splitlines() if "left out" in each] == ["PATH:1: left out"]
    assert (status, out[:27], ann.data()) == (0, "1 imported, 2 already there", None)


def test_a_folder_as_people_have_it(api, bring):
    status, out, err = bring(
        {
            "ann.smith.JSON": b'\xef\xbb\xbf{\r\n  "n": 1.0\r\n}\r\n',
            "bob": b"{}",
            ".DS_Store": b"\0\0",
            "Thumbs.db": b"\0",
            "wide.json": "{}".encode("utf-16"),
            "empty.json": b"",
            "row.json": line("row", {"n": 1}),
            "own.json": line("own", {"n": 1}, level=2),
            "notes\x1b.txt": b"{}",
        }
    )
    assert (status, out[:34]) == (1, "3 imported, 0 already there, 4 bad")
    assert api.player("ann.smith").text() == b'{"n":1.0}'
    for cause in (
        "wide.json: is not UTF-8",
        "empty.json: is empty",
        "row.json: holds `id` and `data`",
        r"notes\u001b.txt: must be named ID.json",
    ):
        assert f"PATH/{cause}" in err


def test_each_bad_row_is_named_and_leaves_nothing(api, bring):
    rows = [
        (line("a", {"first": 1}), None),
        (line("a", {"second": 1}), "come up before"),
        (line("a", {}, realm="b"), None),
        (line("a", {}, realm="c"), "at most 2 realms"),
        (b'{"id":"b","data":{\n', "truncated"),
        (b'{"id":"b"}\n', "`data`"),
        (line(7.6e16, {}), "$.id"),
        (line("", {}), "1 to 256"),
        (line("b ", {}), "a space"),
        (line("b", "{}"), "not a string"),
        (line("b", {}, Realm="x"), "`Realm`"),
        (line("b", {}, realm="\0"), "$.realm"),
        (line("b", {"n": "x" * 2000}), "limit is 2000"),
        (line("c", {"n": "x" * 3_000_000}), "is over"),
        (b'{"id":"d","data":{"n":%b}}\n' % (b"[" * 300 + b"]" * 300), "deep"),
        (b'{"id":"e","data":{"n":"\xe9"}}\n', "not UTF-8"),
        (line("last", {}).strip(), None),
    ]
    status, _, err = bring(b"".join(text for text, _ in rows))
    said = dict(each.split(": ", 1) for each in err.splitlines() if each.startswith("PATH"))
    expected = {f"PATH:{number}": cause for number, (_, cause) in enumerate(rows, 1) if cause}
    assert (status, said.keys()) == (1, expected.keys())
    assert [said[where] for where, cause in expected.items() if cause not in said[where]] == []
    assert api.sql("SELECT count(*) FROM accounts") == [(2,)]
    assert api.player("a").data() == {"first": 1}


def test_a_file_that_is_not_json_lines_gets_one_message(bring):
    for content, cause in (
        (b'[\n{"id":1}\n]', "is a JSON array"),
        (b'{\n"id": 1\n}', "is indented"),
        (line("a", {}).decode().encode("utf-16"), "is not UTF-8"),
        (b'{"id":1}\r{"id":2}', "CR alone"),
        (b"\n", "holds no saves"),
    ):
        status, _, err = bring(content)
        assert (status, err.count("\n")) == (1, 1) and cause in err


def test_the_kind_of_login(api, bring):
    status, _, err = bring(line(76561198000000001, {}) + line("STEAM_0:1:5", {}), "--login", "steam")
    assert status == 1 and "PATH:2: the id must be a SteamID64" in err
    assert api.sql("SELECT kind, subject = sha256('76561198000000001') FROM logins") == [("steam", True)]


def test_mirrored_balances_open_the_ledger_so_the_sweep_leaves_them(api, bring):
    data = {"gold": "1.2e3", "medals": 7}
    _, _, err = bring(
        line("ann", data) + line("ann", data, realm="b") + line("bob", {"gems": 5, "gold": 2.5})
    )
    assert "a premium balance was not credited" in err
    assert api.player("bob").wallet() == {"gold": 2}
    api.sql("UPDATE saves SET saved_at = $1", api.clock.now)  # the command ran by the system's clock
    api.sql("UPDATE ledger SET at = $1", api.clock.now)
    api.clock.advance(days=2)
    run(api, *upkeep.FEATURE.jobs, toml=GAME)
    ann = api.player("ann")
    assert (ann.wallet(), ann.data()) == ({"gold": 1200, "medals": 7}, data)
