"""Real saves and the examples of RFC 6902, read from a folder beside the repository."""

import json
from pathlib import Path

import pytest

from grantlane.base.document.patch import BadPatch
from tests.support.documents import changed_parts, dump, edited, patched, stored, upload
from tests.support.json_text import pointers

SAMPLES = Path(__file__).resolve().parents[4] / "shared" / "samples"


def files(folder):
    return sorted((SAMPLES / folder).glob("*.json"))


def or_skip(cases, folder):
    skip = pytest.mark.skip(reason=f"no samples in ../shared/samples/{folder}, beside the repository")
    return cases or [pytest.param(None, marks=skip)]


@pytest.fixture(params=or_skip([pytest.param(path, id=path.stem) for path in files("saves")], "saves"))
def save(request):
    return request.param.read_bytes()


def test_a_save_comes_back_whole(save):
    document = stored(upload(save))
    assert document.text() == save
    assert document.size == len(save)
    assert len(document.parts()) > 1


def test_a_save_uploaded_again_changes_no_part(save):
    old = stored(upload(save))
    new = upload(save, old)
    assert stored(new).text() == save
    assert changed_parts(old, new) == set()


def test_a_save_uploaded_over_any_other_comes_back(save):
    for other in files("saves"):
        assert stored(upload(save, stored(upload(other.read_bytes())))).text() == save


def test_a_patch_leaves_the_rest_of_a_save_alone(save):
    new = edited(stored(upload(save)), ("add", "/added", 1))
    assert stored(new).text() == save[:-1] + b',"added":1}'


def test_a_patch_and_its_inverse_give_the_save_back(save):
    values = dict(pointers(json.loads(save)))
    document = upload(save)
    for path in list(values)[1::397]:
        document = edited(stored(document), ("copy", "/kept", path), ("replace", path, "changed"))
        assert document.text() != save
        # A move into an array inserts, so there the new value has to go first.
        clear = [("remove", path)] if isinstance(values[path.rpartition("/")[0]], list) else []
        document = edited(stored(document), *clear, ("move", path, "/kept"))
        assert document.text() == save


RFC_CASES = [
    pytest.param(case, id=case.get("comment"))
    for path in files("json-patch")
    for case in json.loads(path.read_bytes())
    if not case.get("disabled")
]


@pytest.mark.usefixtures("either_size")
@pytest.mark.parametrize("case", or_skip(RFC_CASES, "json-patch"))
def test_the_examples_of_the_rfc(case):
    # A save is an object, and an example need not be.
    document = stored(upload(dump({"doc": case["doc"]})))
    operations = [
        {key: "/doc" + value if key in ("path", "from") else value for key, value in operation.items()}
        for operation in case["patch"]
    ]
    if "error" in case:
        with pytest.raises(BadPatch):
            patched(document, dump(operations))
    else:
        result = json.loads(patched(document, dump(operations)).text())
        assert result == {"doc": case.get("expected", case["doc"])}
