"""Cut, join, patch and compare on random saves, against the standard library and the jsonpatch package."""

import json
import random
from collections import Counter

import jsonpatch
import pytest

from grantlane.base.document.change import Change
from grantlane.base.document.patch import BadPatch
from grantlane.base.document.text import Malformed
from tests.support import json_text
from tests.support.documents import patched, stored, upload
from tests.support.json_text import load, ordered

GROUPS = [{}, {"hot": [("k0",), ("k2",)], "warm": [("k1", "k0"), ("*", "1")]}, {"all": [("*", "*")]}]

pytestmark = [pytest.mark.usefixtures("small_runs"), pytest.mark.parametrize("seed", range(5))]


def histories(seed):
    """Pairs of versions of a save, each made from the last by a patch or by the upload of its result."""
    rng = random.Random(seed)
    for _ in range(12):
        groups = rng.choice(GROUPS)
        document = stored(upload(json_text.an_object(rng, rng.choice([1, 20, 150])), groups=groups))
        for _ in range(12):
            expected, operations = load(document.text()), []
            for _ in range(rng.randint(1, 4)):
                operations.append(json_text.operation(rng, expected))
                expected = reference(expected, operations[-1])
                if expected is None:
                    break
            text = "[" + ",".join(operations) + "]"
            if expected is None:
                with pytest.raises(BadPatch):
                    patched(document, text, groups)
                continue
            new = patched(stored(document), text, groups)
            assert ordered(load(new.text())) == ordered(expected)
            if rng.random() < 0.5:
                sent, new = new.text(), upload(new.text(), stored(document), groups)
                assert new.text() == sent
            new.texts.known.update(document.texts.known)
            yield document, new
            document = stored(new)


def reference(data, text):
    """The independent library's result, or None where RFC 6902 refuses."""
    operation = load(text)
    if operation["op"] == "move" and operation["path"].startswith(operation["from"] + "/"):
        return None
    if operation["op"] == "replace" and operation["path"].endswith("/-"):
        # The library refuses to replace an object's key named "-". Adding over it means the same.
        operation["op"] = "add"
    try:
        return jsonpatch.apply_patch(data, [operation])
    except (jsonpatch.JsonPatchException, jsonpatch.JsonPointerException, TypeError):
        return None


def test_any_save_joins_to_the_bytes_that_were_cut(seed):
    rng = random.Random(seed)
    for _ in range(60):
        text = json_text.an_object(rng, rng.choice([0, 1, 20, 300])).encode()
        document = stored(upload(text, groups=rng.choice(GROUPS)))
        assert document.text() == text
        assert document.size == len(text)


def test_patches_and_uploads_agree_with_an_independent_library(seed):
    versions = 0
    for _, new in histories(seed):
        assert new.size == len(new.text())
        for path, value in list(json_text.pointers(load(new.text())))[::7]:
            tokens = tuple(jsonpatch.JsonPointer(path).parts)
            assert load(new.text(new.at(tokens))) == value
        versions += 1
    assert versions > 80


def test_a_change_names_exactly_the_values_that_differ(seed):
    def at(document, depth):
        found = json_text.pointers(load(document.text()))
        return {tuple(jsonpatch.JsonPointer(path).parts): v for path, v in found if path.count("/") == depth}

    def spelled(document, value):
        return None if value is None else repr(ordered(load(document.text(value))))

    for old, new in histories(seed):
        for depth in (1, 2, 3):
            before = {path: repr(ordered(value)) for path, value in at(old, depth).items()}
            after = {path: repr(ordered(value)) for path, value in at(new, depth).items()}
            change = Change(new, old.root, new.root)
            found = {
                each.path: (spelled(old, each.old), spelled(new, each.new))
                for each in change.at(("*",) * depth)
            }
            assert {path: pair for path, pair in found.items() if pair[0] != pair[1]} == {
                path: (before.get(path), after.get(path))
                for path in before | after
                if before.get(path) != after.get(path)
            }
            tally = Counter(before.values())
            for each in change.at(("*",) * depth, ordered=False):
                tally.subtract([spelled(old, each.old)] * (each.old is not None))
                tally.update([spelled(new, each.new)] * (each.new is not None))
            assert tally == Counter(after.values())


def test_a_damaged_upload_is_refused_or_kept_exactly_as_the_standard_library_would(seed):
    rng = random.Random(seed)
    refused = 0
    for _ in range(30):
        text = json_text.an_object(rng, 80).encode()
        old = upload(text)
        for _ in range(20):
            start, source = rng.randrange(1, len(text)), rng.randrange(len(text))
            filler = rng.choice([b"", b'"', b"\\", b",", b"[", b"]", text[source : source + 60]])
            damaged = text[:start] + filler + text[start + rng.choice([0, 1, 30]) :]
            try:
                body = json.loads((b'{"n":1,"data":%b}' % damaged).decode())
            except ValueError:
                with pytest.raises(Malformed):
                    upload(damaged, stored(old))
                refused += 1
            else:
                kept = upload(damaged, stored(old)).text()
                assert kept == upload(damaged).text()
                assert json.loads(kept) == body["data"]
    assert refused > 100
