import gzip
import zlib

import pytest
import zstandard

from tests.support.client import compact, noise, ok, refused


def zstd_stream(data):
    """A frame that does not declare its size."""
    return zstandard.ZstdCompressor(level=1, write_content_size=False, write_checksum=True).compress(data)


CODECS = [
    ("gzip", lambda data: gzip.compress(data, 1)),
    ("deflate", lambda data: zlib.compress(data, 1)),
    ("zstd", zstandard.compress),
    ("zstd", zstd_stream),
]
each_codec = pytest.mark.parametrize(("name", "pack"), CODECS, ids=["gzip", "deflate", "zstd", "zstd stream"])


def send(player, name, body, path="/api/save"):
    return player.request("POST", path, body, headers={"Content-Encoding": name})


@each_codec
def test_a_compressed_save_is_stored_and_sent_back_compressed(plain, name, pack):
    player, data = plain.player(), {"a": noise(1, 5000), "b": "x" * 1_500_000}
    assert ok(send(player, name, pack(player.body("data", data))))["bytes"] == len(compact(data))
    answer = player.request("GET", "/api/save", headers={"Accept-Encoding": name})
    assert answer.headers["content-encoding"] == name and answer.num_bytes_downloaded < 50_000
    assert ok(answer)["data"] == data


@pytest.mark.parametrize(
    ("accepted", "chosen"),
    [
        ("identity", None),
        ("br", None),
        ("gzip;q=0", None),
        ("zstd;q=0, GZIP;q=0.5", "gzip"),
        ("gzip, zstd", "zstd"),
    ],
)
def test_an_answer_is_compressed_only_as_the_client_accepts(player, accepted, chosen):
    ok(player.save({"a": "x" * 5000}))
    answer = player.request(
        "GET", "/api/save", headers={"Accept-Encoding": accepted, "Origin": "https://a.example"}
    )
    assert answer.headers.get("content-encoding") == chosen
    assert "Accept-Encoding" in answer.headers["vary"]


@each_codec
def test_a_body_that_is_cut_or_goes_on_is_refused(player, name, pack):
    body = pack(player.body("data", {"a": 1}))
    for broken in (body[:-1], body[: len(body) // 2], body + b"more", body + body, b"plain text"):
        assert name in refused(send(player, name, broken), 400, "bad_request")["detail"]
    # Cut to nothing, this would pass for an empty body, and take the realm over.
    refused(send(player, name, pack(b'{"request_id":"r"}')[:10], "/api/save/open"), 400, "bad_request")
    assert ok(player.save({}))["ver"] == 1


@each_codec
def test_a_bomb_is_too_large(player, name, pack):
    bomb = pack(bytes(40_000_000))
    assert refused(send(player, name, bomb), 413, "too_large")["limit"] == 16_000_000
    refused(send(player, name, bomb, "/api/save/open"), 413, "too_large")
    assert ok(player.save({}))["ver"] == 1


def frame_of_zeros(blocks, declared):
    """One segment, as RFC 8878 lays it out. Each four-byte block stands for 128 KiB."""
    header = b"\x28\xb5\x2f\xfd\xe0" + declared.to_bytes(8, "little")
    return header + b"\x02\x00\x10\x00" * (blocks - 1) + b"\x03\x00\x10\x00"


def test_a_zstd_frame_is_bounded_whatever_size_it_declares(player):
    assert zstandard.decompress(frame_of_zeros(2, 2**18)) == bytes(2**18)
    refused(send(player, "zstd", frame_of_zeros(2**13, 2**30)), 413, "too_large")
    for declared in (0, 2**18, 2**64 - 3):
        assert send(player, "zstd", frame_of_zeros(2**13, declared)).status_code in (400, 413)


def test_an_unknown_encoding_is_named(player):
    assert "'br'" in refused(send(player, "br", b"{}"), 400, "bad_request")["detail"]
