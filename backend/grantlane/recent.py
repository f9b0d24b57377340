"""What a worker remembers between requests. It is only ever a guess: the database checks it."""

from collections import OrderedDict
from collections.abc import Hashable


class Recent:
    """Holds up to about `capacity` bytes, and forgets the oldest first."""

    def __init__(self, capacity: int) -> None:
        self._room = capacity
        self._held: OrderedDict[Hashable, tuple[object, int]] = OrderedDict()

    def take(self, key: Hashable) -> object:
        """Taking removes it, so no two requests share a value."""
        value, size = self._held.pop(key, (None, 0))
        self._room += size
        return value

    def put(self, key: Hashable, value: object, size: int) -> None:
        self.take(key)
        self._held[key] = value, size
        self._room -= size
        while self._room < 0:
            self._room += self._held.popitem(last=False)[1][1]
