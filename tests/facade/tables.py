"""A large save, and a look at the tables that hold it."""

import msgspec

from grantlane.document.layout import Branch
from grantlane.document.model import Document, Texts
from tests.support.client import noise, ok


def large_save():
    world = {f"zone{n}": noise(n, 3000) for n in range(40)}
    return {"run": {"hp": 1}, "party": [noise("party", 500)], "world": world}


def sql(player, statement):
    return player.api.sql(f"{statement} WHERE account_id = $1", player.account)


def parts(player):
    return ok(player.ops("parts"))


def assert_parts_equal_monolith(player):
    """Joins the parts' own rows before any request that could repair them."""
    assert parts(player)["in_step"]
    [(layout,)] = sql(player, "SELECT layout FROM saves")
    frames = dict(sql(player, "SELECT name, frame FROM save_parts"))
    document = Document(msgspec.msgpack.decode(layout, type=Branch), {}, Texts(frames))
    assert document.parts().keys() == frames.keys()
    assert document.text() == player.text()
