"""Fixtures for every folder that tests rewards. Its conftest.py imports them."""

from contextlib import ExitStack
from functools import cache

import pytest

from tests.core.inventory.games import game
from tests.support.app import serving


@pytest.fixture(scope="session")
def under(database_url):
    """`under(authority)` is a server of that mode. All share one database."""
    with ExitStack() as stack:
        yield cache(lambda authority: stack.enter_context(serving(database_url, game(authority))))


@pytest.fixture(params=["server", "mirror"])
def authority(request):
    return request.param


@pytest.fixture
def tracked(under, authority):
    """A player in each mode that has an [inventory]."""
    return under(authority).player()


@pytest.fixture(params=["server", "mirror", None])
def anyone(under, request):
    """A player in each mode, and in a game with no [inventory]."""
    return under(request.param).player()
