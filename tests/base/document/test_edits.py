"""Edits give what the upload of their result gives, whether or not they stay inside the runs."""

import json
import random
import zlib

import pytest

from grantlane.base.document import edits, nodes, scalars
from grantlane.base.document.patch import BadPatch
from grantlane.base.document.refit import Refit
from grantlane.base.document.text import MAX_DEPTH, Malformed
from grantlane.base.document.upload import cut_text
from grantlane_client._edits import edits_between
from tests.support import json_text
from tests.support.documents import dump, patched, stored, upload


def applied(document, triples, result):
    """The new document, and whether the edits stayed inside their runs."""
    parsed = edits.parse(json.dumps(triples).encode(), zlib.crc32(result))
    splices = edits.locate(document, parsed)
    inside = None if splices is None else edits.apply_inside(document, parsed, splices, {})
    return inside or edits.apply(document, parsed, {}), bool(inside)


def assert_same_as_cut_afresh(document, text, *others):
    fresh, documents = upload(text), (document, *others)
    assert {(stored(each).text(), each.size) for each in documents} == {(fresh.text(), fresh.size)}
    for path, _ in json_text.pointers(json.loads(text)):
        tokens = tuple(each.replace("~1", "/").replace("~0", "~") for each in path.split("/")[1:])
        assert {each.text(each.at(tokens)) for each in documents} == {fresh.text(fresh.at(tokens))}


@pytest.mark.usefixtures("small_runs")
@pytest.mark.parametrize("seed", range(4))
def test_any_splice_is_refused_or_kept_exactly_as_its_upload_is(seed, monkeypatch):
    monkeypatch.setattr(scalars, "_BYTES_AN_EDIT", 0)
    rng, outcomes = random.Random(seed), {"refused": 0, True: 0, False: 0}
    fillers = [
        "",
        "7",
        '"',
        "\\",
        ",",
        "[",
        "]",
        " ",
        "é",
        ',"k1":0',
        '"k2":[],',
        "],[",
        '},"k0":{',
        "0,",
        "k3",
    ]
    for _ in range(12):
        document = upload(json_text.an_object(rng, 60))
        for _ in range(150):
            text = document.text().decode()
            start = rng.randrange(len(text) + 1)
            kept, dropped = text[:start], text[start : start + rng.choice([0, 0, 1, 2, 30])]
            insert = rng.choice(fillers)
            result = (kept + insert + text[start + len(dropped) :]).encode()
            triple = [len(kept.encode()), len(dropped.encode()), insert]
            try:
                cut_text(result, {}, upload("{}"))
            except Malformed:
                with pytest.raises(BadPatch):
                    applied(document, triple, result)
                with pytest.raises(Malformed):
                    cut_text(result, {}, document)
                outcomes["refused"] += 1
                continue
            uploaded = cut_text(result, {}, stored(document))
            document, inside = applied(stored(document), triple, result)
            assert_same_as_cut_afresh(document, result, uploaded)
            outcomes[inside] += 1
    assert min(outcomes.values()) > 40


@pytest.mark.usefixtures("small_runs")
@pytest.mark.parametrize("seed", range(3))
def test_a_differs_edits_follow_a_save_through_any_change(seed):
    rng = random.Random(seed)
    document = upload(json_text.an_object(rng, 150))
    for _ in range(80):
        old = document.text()
        try:
            new = patched(upload(old), f"[{json_text.operation(rng, json_text.load(old))}]").text()
        except BadPatch:
            continue
        document, _ = applied(document, edits_between(old, new), new)
        assert_same_as_cut_afresh(document, new)


@pytest.mark.usefixtures("small_runs")
@pytest.mark.parametrize("repeated", ["first", r"f\u0069rst", "cut"])
def test_a_key_that_another_run_has_keeps_its_last_value(repeated):
    old = dump({"first": "x" * 30, "cut": ["y" * 40] * 3, "other": "z" * 30, "last": 1}).encode()
    new = old.replace(b'"last"', b'"%b"' % repeated.encode())
    for document in (applied(upload(old), edits_between(old, new), new)[0], upload(new, upload(old))):
        assert_same_as_cut_afresh(document, new)


@pytest.mark.parametrize(("depth", "fits"), [(MAX_DEPTH - 2, True), (MAX_DEPTH - 1, False)])
def test_the_depth_limit_counts_the_containers_around_a_run(depth, fits):
    old = dump({"list": [0] * 20_000}).encode()
    nest = "[" * depth + "]" * depth
    new = old[:9] + nest.encode() + old[10:]
    if fits:
        assert applied(upload(old), [9, 1, nest], new)[1]
    else:
        with pytest.raises(BadPatch, match="nested"):
            applied(upload(old), [9, 1, nest], new)


@pytest.mark.parametrize("way", ["edits", "whole"])
def test_runs_that_did_not_change_are_not_parsed(monkeypatch, way):
    save = {"units": [{"name": f"unit {n}", "xp": n} for n in range(20_000)], "gold": 1}
    document = upload(old := dump(save).encode())
    save["units"][7000]["xp"], save["gold"] = 10**9, 22
    new, parsed, split = dump(save).encode(), [], nodes.split
    monkeypatch.setattr(nodes, "split", lambda text: parsed.append(len(text)) or split(text))
    result = applied(document, edits_between(old, new), new)[0] if way == "edits" else upload(new, document)
    assert result.text() == new
    assert sum(parsed) < len(new) / 20


WORDS = ["0", "7", "00", "-", ".", "e", "E+", "1.5", "true", "null", "n", "u", "f", ""]


@pytest.mark.parametrize("seed", range(3))
def test_edits_of_letters_that_are_taken_unparsed_are_those_that_a_parser_takes(seed, monkeypatch):
    monkeypatch.setattr(scalars, "_BYTES_AN_EDIT", 0)
    rng, unparsed, revalue = random.Random(seed), [], Refit.revalue
    monkeypatch.setattr(Refit, "revalue", lambda *given: unparsed.append(revalue(*given)) or unparsed[-1])
    texts = [
        rb'{"a":[10,-0.5,1e5,true,[],null,"x:12,\n,\u0012,[7]"],"12":{"b:1,":0},"c":%b,"d":10}' % (b"1" * 30),
        b'{"k:1,":1,"k:7,":7,"k[0]":false}',
    ]
    for _ in range(3000):
        old = rng.choice(texts)
        triples, cuts = [], sorted(rng.randrange(len(old)) for _ in range(rng.choice([1, 1, 2])))
        done, new = 0, b""
        for cut in cuts:
            keep, drop, insert = max(cut - done, 0), rng.choice([0, 1, 1, 2, 4]), rng.choice(WORDS)
            drop = min(drop, len(old) - done - keep)
            triples += keep, drop, insert
            new += old[done : done + keep] + insert.encode()
            done += keep + drop
        new += old[done:]
        try:
            upload(new)
        except Malformed:
            with pytest.raises(BadPatch):
                applied(upload(old), triples, new)
        else:
            assert_same_as_cut_afresh(applied(upload(old), triples, new)[0], new)
    assert unparsed.count(True) > 50 and unparsed.count(False) > 10


def test_a_word_is_read_once_however_many_edits_start_at_it(monkeypatch):
    read, is_value = [], scalars._is_value
    monkeypatch.setattr(scalars, "_is_value", lambda text, at: read.append(at) or is_value(text, at))
    assert scalars.only_values_differ(b'"n":123', [b'"n":', b"", b"", b"", b"", b"", b"123"], b"999")
    assert read == [4]


def test_an_edit_of_a_number_parses_nothing(monkeypatch):
    old = dump({"units": [{"name": f"unit {n}", "xp": n} for n in range(2000)]}).encode()
    document, new = upload(old), old.replace(b":1234}", b":1.5e+300}")
    monkeypatch.delattr(nodes, "split")
    assert applied(document, edits_between(old, new), new)[0].text() == new
