from grantlane.core.facade.entry import Entry, seal
from grantlane.core.facade.replay import LazyReplay


def test_a_base_ends_the_pieces_that_it_lacks():
    entries = [Entry(2, False, whole={"b": b"2"}), Entry(3, True, whole={"c": b"3"})]
    replay = LazyReplay(map(seal, entries))
    replay.start("a", b"1")
    assert [replay.piece(name) for name in "abc"] == [b"", b"", b"3"]
