"""A save is the client's bytes: escapes, number spellings, key order and repeated keys."""

import pytest

from grantlane.base.document.text import Malformed
from tests.support.documents import edited, patched, stored, upload
from tests.support.json_text import NUMBERS

pytestmark = pytest.mark.usefixtures("either_size")

PAD = '"' + "x" * 60 + '"'
ESCAPES = [r"\ud83d", r"\ude00", r"\ude00\ud83d", r"a\ud83d\\", r"\u0000", r"\u00030000", r"\\u0000"]


def text(document):
    return stored(document).text().decode()


@pytest.mark.parametrize("escape", ESCAPES)
def test_escapes_survive_in_keys_and_values(escape):
    save = f'{{"{escape}":{{"pad":{PAD},"{escape}":"{escape}"}}}}'
    document = stored(upload(save))
    assert text(document) == text(upload(save, document)) == save
    patch = f'[{{"op":"copy","from":"/{escape}/{escape}","path":"/{escape}/z{escape}"}}]'
    assert text(patched(document, patch)) == save[:-2] + f',"z{escape}":"{escape}"}}}}'


@pytest.mark.parametrize(
    "number", [*NUMBERS, "-0.0", "1E-0", "1e159599211876", "9" * 5000], ids=lambda n: n[:16]
)
def test_a_number_keeps_its_spelling(number):
    document = patched(upload(f'{{"a":[{number}]}}'), f'[{{"op":"add","path":"/a/-","value":{number}}}]')
    assert text(document) == f'{{"a":[{number},{number}]}}'


@pytest.mark.parametrize(
    "bad",
    [
        *(
            b"01",
            b"1.",
            b".5",
            b"+1",
            b"1e",
            b"NaN",
            b"Infinity",
            b"[1,]",
            b'"\xff"',
            b'"\xed\xa0\xbd"',
            b'"\n"',
        ),
        *(rb'"\u12"', rb'"\x41"', rb'"\u\\0041"', rb'"\u00\\41"', rb'{"\u\\0041":1}'),
    ],
)
def test_what_is_not_json_is_refused(bad):
    for save in (b'{"a":%b}' % bad, b'{"a":0,"b":[[%b]]}' % bad):
        with pytest.raises(Malformed):
            upload(save)


def test_white_space_goes_and_nothing_else():
    assert text(upload('{ "a b" : [ 1.0 ,\r\n\t"\\/ " ] }')) == '{"a b":[1.0,"\\/ "]}'


@pytest.mark.parametrize("op", ["replace", "add"])
def test_a_replaced_key_stays_put_and_keeps_its_spelling(op):
    document = edited(upload(rf'{{"z":{PAD},"\u0061":1,"m":{PAD}}}'), (op, "/a", 2))
    assert text(document) == rf'{{"z":{PAD},"\u0061":2,"m":{PAD}}}'


def test_a_new_key_goes_last():
    document = upload(f'{{"z":1,"m":[{PAD}]}}')
    assert text(edited(document, ("add", "/a", 2))) == f'{{"z":1,"m":[{PAD}],"a":2}}'
    assert text(edited(document, ("remove", "/z"), ("add", "/z", 2))) == f'{{"m":[{PAD}],"z":2}}'


REPEATS = [
    f'{{"a":1,"pad":{PAD},"a":3}}',
    rf'{{"a":1,"pad":{PAD},"\u0061":3}}',
    rf'{{"a":1,"\u0061":2,"pad":{PAD},"a":3}}',
    rf'{{"\u0061":1,"a":2,"pad":{PAD},"\u0061":3}}',
]


@pytest.mark.parametrize("repeats", REPEATS)
def test_a_repeated_key_is_kept_and_its_last_value_counts(repeats):
    for save, path in ((repeats, ("a",)), (f'{{"in":{repeats}}}', ("in", "a"))):
        document = stored(upload(save))
        assert text(document) == text(upload(save, document)) == save
        assert document.text(document.at(path)) == b"3"


@pytest.mark.parametrize("repeats", REPEATS)
def test_a_patch_drops_repeats_only_from_an_object_that_it_enters(repeats):
    document = upload(f'{{"in":{repeats},"n":0}}')
    assert text(edited(document, ("replace", "/n", 1))) == f'{{"in":{repeats},"n":1}}'
    assert text(edited(document, ("remove", "/in/a"))) == f'{{"in":{{"pad":{PAD}}},"n":0}}'


def test_an_upload_may_repeat_a_key_of_the_stored_save():
    save = "{" + ",".join(f'"k{n}":{PAD}' for n in range(20)) + "}"
    new = upload(save[:-1] + ',"k3":7}', stored(upload(save)))
    assert text(new) == save[:-1] + ',"k3":7}'
    assert new.text(new.at(("k3",))) == b"7"
