import sys

import pytest

from grantlane.base.document.patch import BadPatch
from grantlane.base.document.text import TooDeep
from grantlane.base.document.upload import cut_upload
from tests.support.documents import edited, patched, stored, upload

pytestmark = pytest.mark.usefixtures("either_size")


@pytest.fixture(params=[("[", "]"), ('{"k":', "}")], ids=["arrays", "objects"])
def nest(request):
    opening, closing = request.param
    return lambda depth: opening * depth + "0" + closing * depth


def add(value):
    return patched(upload("{}"), f'[{{"op":"add","path":"/a","value":{value}}}]')


def test_200_levels_are_accepted(nest):
    text = f'{{"a":{nest(199)}}}'.encode()
    assert stored(upload(text)).text() == text
    assert add(nest(199)).text() == text


@pytest.mark.parametrize("depth", [201, 100_000])
def test_a_deeper_upload_is_refused(nest, depth):
    for old in (None, stored(upload(f'{{"a":{nest(199)}}}'))):
        with pytest.raises(TooDeep):
            upload(f'{{"a":{nest(depth - 1)}}}', old)


def test_a_patch_to_201_levels_is_refused(nest):
    with pytest.raises(BadPatch, match="200 levels"):
        add(nest(200))
    with pytest.raises(BadPatch, match="200 levels"):
        patched(upload("{}"), f'[{{"op":"replace","path":"","value":{{"a":{nest(200)}}}}}]')


def test_a_patch_of_100_000_levels_is_refused_as_it_is_read(nest):
    with pytest.raises(TooDeep):
        add(nest(100_000))


@pytest.mark.parametrize("op", ["move", "copy"])
def test_a_value_cannot_be_carried_past_the_limit(nest, op):
    with pytest.raises(BadPatch, match="200 levels"):
        edited(upload(f'{{"a":{nest(199)},"b":[]}}'), (op, "/b/0", "/a"))


def test_depth_that_is_built_up_by_many_operations_is_refused():
    wrap = [("add", "/b", []), ("move", "/b/0", "/a"), ("move", "/a", "/b")]
    with pytest.raises(BadPatch, match="200 levels"):
        edited(upload('{"a":0}'), *wrap * 3000)


def test_no_depth_near_the_recursion_limit_overflows(nest):
    for depth in range(sys.getrecursionlimit() - 120, sys.getrecursionlimit()):
        with pytest.raises(TooDeep):
            upload(f'{{"a":{nest(depth)}}}')
        with pytest.raises((TooDeep, BadPatch)):
            add(nest(depth))


def test_the_other_fields_of_a_body_are_bounded_too(nest):
    with pytest.raises(TooDeep):
        cut_upload(f'{{"data":{{}},"other":{nest(500)}}}'.encode(), "data", {}, upload("{}"))


def test_brackets_in_strings_are_not_depth():
    text = b'{"a":"\\\\","b":"\\"%b"}' % (b"[{" * 300)
    assert upload(text).text() == text
