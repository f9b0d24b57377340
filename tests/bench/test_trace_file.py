import gzip
import lzma

import pytest

from tools.bench.traces.file import Unmeasurable, read_trace

SAVES = [b'{"a":1.50,"b":"x \\" y\\\\","c":[1,{}]}', '{"a":1e-7,"b":"é\u2028 \\ud800"}'.encode()]
SPACED = [b' { "a" :\t1.50, "b": "x \\" y\\\\" , "c": [ 1, { } ] }\t', SAVES[1]]
PLAIN = b"\n".join(SAVES)
BOM = b"\xef\xbb\xbf"


def read(tmp_path, content, **options):
    (tmp_path / "my.game.jsonl.xz").write_bytes(content)
    return read_trace(tmp_path / "my.game.jsonl.xz", **options)


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        lzma.compress(PLAIN),
        gzip.compress(PLAIN, mtime=0),
        BOM + b"\r\n\r\n".join(SPACED) + b"\r\n  \r\n",
        b"".join(BOM + save + b"\r" for save in SAVES),
        PLAIN.decode().encode("utf-16"),
    ],
    ids=["plain", "xz", "gzip", "notepad", "joined", "utf-16"],
)
def test_a_trace_reads_the_same_however_it_was_saved(tmp_path, content):
    trace = read(tmp_path, content)
    assert (trace.name, trace.saves) == ("my.game", SAVES)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{}\n\n{"a":1', "line 3 is not JSON"),
        (b'{}\r\n{"a":1 2}', "line 2 is not JSON"),
        (b'{\n  "a": 1\n}', "line 1 is not JSON .* one whole save on each line"),
        (b'{}\n{"a":NaN}', "line 2 .*JSON has no NaN"),
        (b"{}\n[1]", "line 2 is not a JSON object"),
        (b'{}\n{"a":"\xe9"}', "line 2 is not UTF-8"),
        (b"{}\n" + b"[" * 100_000, "line 2 is nested too deeply"),
        (b"\n{}\n", "at least 2 saves, and this has 1"),
        (b"", "at least 2 saves, and this has 0"),
        (lzma.compress(PLAIN)[:-20], "cannot be unpacked"),
        (b"\x1f\x8bnot gzip at all", "cannot be unpacked"),
        (b"\xff\xfe{", "begins as UTF-16"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_trace_is_named_with_its_fault(tmp_path, content, message):
    with pytest.raises(Unmeasurable, match=f"my.game.jsonl.xz: .*{message}"):
        read(tmp_path, content)


def test_the_limit_is_on_the_unpacked_size(tmp_path):
    with pytest.raises(Unmeasurable, match="over the limit of 1,000 bytes"):
        read(tmp_path, lzma.compress(b"{}\n" * 1000), most_bytes=1000)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(Unmeasurable, match="gone: cannot be read"):
        read_trace(tmp_path / "gone")
