"""What several scenarios do and check."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.sdk.driver import Refused
from tests.support.client import key, ok


def aside(work, *arguments):
    """For what runs an event loop, as Playwright does in this thread."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(work, *arguments).result()


def progress(state):
    """A state without its ack, which each SDK may spell in its own way."""
    return {name: value for name, value in state.items() if name != "grantAck"}


def refusal(game, name, *arguments, **options):
    with pytest.raises(Refused) as caught:
        game.call(name, *arguments, **options)
    return caught.value


def win(game, encounter="rat"):
    """The uid of the drop."""
    return game.call("battle", encounter)["grant"]["items"][0]["uid"]


def in_step(game, owner):
    """The server holds the game's very state, and owes it nothing."""
    game.settle()
    assert owner.data() == game.state
    assert owner.pending() == []


def support(owner, door, **fields):
    return ok(owner.ops(door, {"request_id": key(), **fields}))
