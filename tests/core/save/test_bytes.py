"""A save comes back as the client's own bytes."""

from pathlib import Path

import pytest

from tests.support.client import noise, ok, put

SAMPLES = sorted((Path(__file__).parents[4] / "shared/samples/saves").glob("*.json"))
NO_SAMPLES = pytest.param(None, marks=pytest.mark.skip(reason="there is no ../shared/samples/saves"))


@pytest.mark.parametrize("sample", SAMPLES or [NO_SAMPLES], ids=lambda path: path and path.name)
def test_a_real_save_whole_and_after_a_patch(plain, sample):
    text = sample.read_bytes().strip()
    player = plain.player()
    assert ok(player.save(text))["bytes"] == len(text)
    assert player.text() == text

    ok(player.patch(b'[{"op":"add","path":"/added","value":1.50}]'))
    assert player.text() == text[:-1] + b',"added":1.50}'
    ok(player.patch([{"op": "remove", "path": "/added"}]))
    assert player.text() == text
    ok(player.save(text))
    assert player.text() == text


def test_spellings_survive(plain):
    text = r'{"z":1.0,"a":1E+400,"\u0000":"\u0000","cut":"\ud83d","é":"\u00e9\/","n":-0}'.encode()
    player = plain.player()
    ok(player.save(text))
    assert player.text() == text
    ok(
        player.patch(
            b'[{"op":"replace","path":"/z","value":2.00},{"op":"add","path":"/b","value":"\\udc00"}]'
        )
    )
    assert player.text() == text.replace(b"1.0", b"2.00")[:-1] + b',"b":"\\udc00"}'


def test_keys_that_postgresql_refuses_can_hold_large_parts_and_be_named_in_refusals(player):
    members = ",".join(f'"k{n}":"{noise(n, 2000)}"' for n in range(50))
    text = f'{{"classXp":{{"\\u0000\\ud83d":2}},"\\u0000":{{{members}}},"\\ud83d":{{{members}}}}}'.encode()
    ok(player.save(text))
    assert player.save(text.replace(b'":2}', b'":1}')).json()["code"] == "regression"
    assert player.text() == text
    assert player.flags() == {"regression": 1}


def test_a_save_may_be_200_deep(plain):
    text = b'{"a":' * 199 + b"{}" + b"}" * 199
    player = plain.player()
    ok(player.save(text))
    assert player.text() == text
    assert player.save(b'{"a":%b}' % text).status_code == 400
    assert player.patch(put("/a" * 200, {})).status_code == 422
