import io
import json

import pytest

from grantlane.cli import main
from grantlane.cli.commands.ops import every_command
from grantlane.ops.support import readings
from grantlane.platform.web import audit
from tests.ops.support.timelines import play, spelled
from tests.support.client import key, ok, refused
from tests.support.server import free_port

HOSTILE = "\x1b]0;owned\x07\x9b2J\u202e\nAsh"


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def ops(tower, monkeypatch, capsys):
    monkeypatch.setenv("GRANTLANE_OPS_KEY", tower.ops_key)

    def run(name, *arguments, status=0):
        assert main(["ops", name, "--url", tower.url, *map(str, arguments)]) == status, capsys.readouterr()
        printed = capsys.readouterr()
        return printed.err if status else printed.out

    return run


def test_every_command_names_a_door_and_its_fields(tower):
    document = tower.http.get("/schema/openapi.json").json()
    for command in every_command():
        method, path = command.door.split()
        operation = document["paths"][f"/api/ops/{path}"][method.lower()]
        fields = {each["name"] for each in operation["parameters"]}
        if body := operation.get("requestBody"):
            name = body["content"]["application/json"]["schema"]["$ref"].rpartition("/")[2]
            fields |= set(document["components"]["schemas"][name]["properties"])
        given = {
            each.get("dest", names[0].lstrip("-").replace("-", "_")) for names, each in command.arguments
        }
        assert (given | {command.key}) - {"", "file"} <= fields, command.name


def test_a_players_text_reaches_no_terminal_raw(ops, player, monkeypatch):
    ok(player.save({"heroName": HOSTILE, HOSTILE: 1, "bag": [{"uid": HOSTILE}]}))
    ok(player.save({"heroName": HOSTILE + "!"}))
    account = player.account
    for arguments in (
        ("find", "account", account),
        ("history", account),
        ("timeline", account),
        ("inv", account),
        ("compare", account, 1),
        ("changes", account, "/heroName"),
    ):
        printed = ops(*arguments)
        assert "owned" in printed and printed.replace("\n", "").isprintable() and "\nAsh" not in printed
    monkeypatch.setattr("sys.stdout", terminal := Terminal())
    ops("version", account, 1)
    assert terminal.getvalue().strip().isprintable()
    assert json.loads(terminal.getvalue())["heroName"] == HOSTILE


def test_a_version_goes_through_a_file_and_back_unchanged(ops, player, tmp_path):
    save = '{"n":1.50,"name":"é\\ud83d\\/"}'.encode()
    ok(player.save(save))
    ok(player.save({"n": 2}))
    assert ops("compare", player.account, 1).startswith("/n\n  - 1.50\n  + 2\n/name\n  - ")
    (tmp_path / "save.json").write_text(ops("version", player.account, 1), encoding="utf-8")
    ops("restore", player.account, tmp_path / "save.json", "--yes")
    assert player.text() == save
    (tmp_path / "save.json").write_text('{},"schema":7')
    assert "save.json" in ops("restore", player.account, tmp_path / "save.json", "--yes", status=1)


def test_it_asks_before_it_destroys(ops, player, monkeypatch):
    ok(player.save({"n": 1}))
    for answer in (io.StringIO("y\n"), Terminal("\n"), Terminal("no\n")):
        monkeypatch.setattr("sys.stdin", answer)
        ops("reset", player.account, status=1)
    assert player.data() == {"n": 1}
    monkeypatch.setattr("sys.stdin", Terminal("y\n"))
    ops("reset", player.account)
    assert player.data() is None


def test_a_failure_names_the_key_that_makes_a_retry_safe(ops, player, monkeypatch):
    grant = ("grant", player.account, "--currency", "gold=5", "--item", "oak-club")
    with monkeypatch.context() as broken:
        broken.setattr(audit, "record", None)
        retry = ops(*grant, status=1).split()[-1]
    assert [json.loads(ops(*grant, retry, "--json"))["replayed"] for _ in range(2)] == [False, True]
    ops(*grant)
    assert player.wallet() == {"gold": 10}


def test_a_device_id_comes_from_standard_input_only(ops, player, monkeypatch):
    assert player.device not in ops("find", "device", player.device, status=1)
    monkeypatch.setattr("sys.stdin", io.StringIO(player.device + "\n"))
    assert player.account in ops("find", "device")


def test_a_payment_and_its_refund(ops, player):
    payment = key()
    ops("payment", player.account, payment, "--currency", "gems=7")
    assert player.account in ops("find", "payment", payment)
    assert "taken: gems=7" in ops("refund", payment, "--yes")
    assert "POST /api/ops/refunds" in ops("audit", player.account)


def test_ban_logout_export_and_delete(ops, tower, player):
    ok(player.save({"heroName": "Ash"}))
    ops("ban", player.account, "cheating", "--yes")
    refused(player.request("GET", "/api/save"), 403, "banned")
    ops("unban", player.account)
    ops("logout", player.account, "--yes")
    refused(player.request("GET", "/api/save"), 401, "unauthorized")
    assert json.loads(ops("export", player.account))["tables"]["saves"][0]["data"] == {"heroName": "Ash"}
    ops("delete", player.account, "--yes")
    assert ops("find", "account", player.account) == "players: -\n"
    logged = json.loads(ops("audit", player.account, "--json"))["entries"]
    assert [each["door"].rpartition("/")[2] for each in logged] == ["delete", "logout", "unban", "ban"]


def test_the_key_comes_from_the_data_folder_and_failures_are_one_line(ops, tower, tmp_path, monkeypatch):
    monkeypatch.delenv("GRANTLANE_OPS_KEY")
    assert "GRANTLANE_OPS_KEY" in ops("keys", "--data", tmp_path, status=1)
    (tmp_path / "ops-key").write_text("wrong\n")
    assert (
        ops("keys", "--data", tmp_path, status=1) == "grantlane: unauthorized: this door takes the ops key\n"
    )
    (tmp_path / "ops-key").write_text(tower.ops_key + "\n")
    ops("keys", "--data", tmp_path)
    assert "cannot reach" in ops(
        "keys", "--data", tmp_path, "--url", f"http://127.0.0.1:{free_port()}", status=1
    )


def test_a_version_names_the_schema_that_its_file_does_not_hold(tower, player, monkeypatch, capsys):
    monkeypatch.setenv("GRANTLANE_OPS_KEY", tower.ops_key)
    ok(player.save({"n": 1}, schema=3))
    assert main(["ops", "version", player.account, "1", "--url", tower.url]) == 0
    printed = capsys.readouterr()
    assert printed.out == '{"n":1}\n' and "--schema 3" in printed.err


@pytest.mark.parametrize("command", ["recovery-code", "reclaim"])
def test_a_recovery_code_for_a_player(ops, tower, player, command):
    code = ops(command, player.account, "--yes").split()[-1]
    answer = tower.http.post("/api/auth/recovery", json={"recovery_code": code})
    assert ok(answer)["account_id"] == player.account


def test_a_value_is_traced_and_the_save_rolled_back_to_a_time(ops, tower, player, monkeypatch):
    times = play(player, *({"gold": gold, "heroName": "Ash"} for gold in (5, 5, 900, 900)))
    first, second, third, _ = map(spelled, times)
    monkeypatch.setattr(readings, "MOST_VERSIONS", 1)
    assert ops("changes", player.account, "/gold").splitlines() == [
        *(f"changed in ver 3 of {third}", "  - 5", "  + 900"),
        *(f"came in ver 1 of {first}", "  + 5"),
        f"looked back to ver 1 of {first}, where it is 5",
    ]
    assert ops("changes", player.account, "/gold", "--limit", 1).endswith("more: add --cursor 2-2\n")
    assert third in ops("journal", player.account)
    assert ops("compare", player.account, "--old-ver", 2, "--new-ver", 3) == "/gold\n  - 5\n  + 900\n"
    assert json.loads(ops("version", player.account, "--at", third))["gold"] == 900
    assert ops("pin", player.account, "--ver", 3) == "id: 2\n"
    assert "timezone" in ops("rollback", player.account, "--at", second[:-1], "--yes", status=1)
    assert f"took: ver 2 of {second}" in ops("rollback", player.account, "--at", second, "--yes")
    assert player.data()["gold"] == 5
    assert "(history's id 2)" in ops("rollback", player.account, "--yes", 2)
    assert player.data()["gold"] == 900
