import gzip
import io
import json
import lzma
import sys

import pytest

from grantlane.cli.author import saves
from grantlane.config.model import Limits

DATA = {"name": "Zoë", "maxFloor": 3, "bag": [{"uid": 1}, {"uid": 2}]}
TIGHT = json.dumps(DATA, separators=(",", ":"), ensure_ascii=False)
PRETTY = json.dumps(DATA, indent=2, ensure_ascii=False)
GAME = '[save]\nsummary = ["/*"]\n[inventory]\nauthority = "mirror"\nbags = ["/bag"]'


@pytest.fixture(params=["check", "advise"])
def read(request, run, folder):
    start = ("check", folder(GAME), "--save") if request.param == "check" else ("advise",)
    return lambda file: run(*start, file)


@pytest.mark.parametrize("text", ["\ufeff" + TIGHT, PRETTY, PRETTY.replace("\n", "\r\n"), TIGHT + "\n"])
def test_the_way_a_file_is_written_changes_nothing(read, save, text):
    file = save(TIGHT.encode())
    expected = read(file)
    file.write_bytes(text.encode())
    assert read(file) == expected
    assert expected.status == 0


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"eyJnb2xkIjoxfQ==", "is not JSON"),
        (b'{"gold": NaN}', "is not JSON"),
        (b"{} {}", "is not JSON"),
        (b"{}\n{", "is not JSON"),
        pytest.param(gzip.compress(b"{}")[:-4], "cannot be unpacked", id="cut-gzip"),
        pytest.param(lzma.compress(b"{}")[:12] + b"x" * 40, "cannot be unpacked", id="bad-xz"),
        (b"[1]", "holds an array"),
        (b'"{}"', "holds a string"),
        (TIGHT.encode("utf-16"), "is not UTF-8"),
        pytest.param(b'{"a":' * 201 + b"1" + b"}" * 201, "is too deep", id="201-deep"),
        pytest.param(b'{"a":' + b"[" * 50_000 + b"]" * 50_000 + b"}", "is too deep", id="50000-deep"),
    ],
)
def test_a_bad_file_gets_one_line(read, save, data, cause):
    ran = read(save(data))
    assert (ran.status, ran.err.count("\n")) == (1, 1)
    assert cause in ran.err


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lzma.compress])
def test_a_trace_is_its_saves_one_by_one(run, save, pack):
    lines = [TIGHT.replace("3", str(floor)).replace("Zoë", "Zo\u2028ë").encode() for floor in (3, 4, 5)]
    ran = run("advise", save(pack(b"%b\r\n\n\xef\xbb\xbf%b\n%b\n" % tuple(lines))))
    assert ran == run("advise", *map(save, lines))
    assert "3 saves show 2 steps" in ran.out


def test_a_bad_trace_gets_one_line(run, folder, save):
    file = save(b"{}\n\n[]\n")
    assert run("advise", file) == (
        1,
        "",
        f"{file}: line 3: holds an array, and a save must be a JSON object\n",
    )
    assert "has over 1,000 saves" in run("advise", save(b"{}\n" * 1001)).err
    assert run("advise", save(b"{}\n" * 1000)).status == 0
    assert "is not JSON" in run("check", folder(GAME), "--save", save(b"{}\n{}")).err


def test_a_missing_file_and_a_folder(read, tmp_path):
    assert "no such file" in read(tmp_path / "gone.json").err
    assert "cannot be read" in read(tmp_path).err


def test_a_file_that_is_too_large(read, save):
    file = save(b"{}")
    with file.open("ab") as stream:
        stream.truncate(saves._INDENT_FACTOR * Limits.save_bytes + 1)
    ran = read(file)
    assert (ran.status, ran.err) == (1, f"{file}: is too large: over 64,000,000 bytes\n")


def test_a_terminal_that_is_not_utf8(run, folder, save, monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(printed := io.BytesIO(), "ascii", write_through=True))
    assert run("check", folder(GAME), "--save", save(TIGHT.encode())).status == 0
    assert "Zoë" in printed.getvalue().decode()


def test_the_deepest_save_is_read(run, save):
    assert run("advise", save(b'{"a":' * 200 + b"1" + b"}" * 200)).status == 0


def test_no_control_character_reaches_the_terminal(read, save):
    nasty = "\x1b[2J\x9b\x7f\u202e\r"
    data = {nasty: nasty, "bag": [{"uid": nasty}] * 2, f"bag{nasty}": [{"uid": 5}], f"highestLevel{nasty}": 1}
    for text in (json.dumps(data, ensure_ascii=False), json.dumps(data | {"\ud800": "\ud800" * 50})):
        ran = read(save(text.encode()))
        assert ran.status == 0
        assert "\\u001b" in ran.out
        assert (ran.out + ran.err).replace("\n", "").isprintable()
