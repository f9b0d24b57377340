"""Godot reads every JSON number as a float, and writes 0 back as 0.0."""

import zlib

import pytest

from tests.support.client import key, ok, refused


def test_a_save_and_its_edits_take_them_and_the_save_keeps_its_spelling(plain):
    player = plain.player(opened=False)
    player.open(schema=2.0, seen={"ver": 0.0, "grants": []})
    ok(player.save(b'{"gold":12.0}', base_ver=0.0, schema=2.0))
    ok(player.edits([8.0, 2.0, "150"], float(zlib.crc32(b'{"gold":150.0}')), base_ver=1.0, schema=2.0))
    assert player.text() == b'{"gold":150.0}'
    assert player.get("/api/grants/pending", after="0.0")["grants"] == []


def test_a_repeat_is_known_however_its_numbers_are_written(plain):
    player, write_id = plain.player(), key()
    ok(player.save({}, base_ver=0.0, write_id=write_id))
    assert ok(player.save({}, base_ver=0, write_id=write_id))["replayed"]


def test_nested_amounts_take_them_and_a_payload_is_left_alone(player):
    grant = player.gift(currency={"gold": 5.0}, extra={"xp": 2.0})
    assert repr((grant["currency"], grant["extra"])) == "({'gold': 5}, {'xp': 2.0})"


@pytest.mark.parametrize("number", [0.5, -1.0, 1e300, "0"])
def test_what_is_no_count_is_still_refused(plain, number):
    player = plain.player()
    refused(player.save({}, base_ver=number), 400, "bad_request")
    ok(player.save({}))
    refused(player.edits([number, 0, ""], zlib.crc32(b"{}")), 422, "bad_patch")
