"""What a worker remembers between requests. It is only ever a guess: the database checks it."""

from collections import OrderedDict
from collections.abc import Hashable
from random import Random


class Bounded:
    """Holds up to about `capacity` bytes, and lets the oldest go first."""

    def __init__(self, capacity: int) -> None:
        self._capacity = self._room = capacity
        self._held: OrderedDict[Hashable, tuple[object, int]] = OrderedDict()

    def get(self, key: Hashable) -> object:
        return self._held[key][0] if key in self._held else None

    def drop(self, key: Hashable) -> None:
        self._room += self._held.pop(key, (None, 0))[1]

    def put(self, key: Hashable, value: object, size: int) -> list[tuple[Hashable, object]]:
        """Returns what had to go, which is the value itself if it can never fit."""
        self.drop(key)
        if size > self._capacity:
            return [(key, value)]
        gone = []
        while self._room < size:
            victim = self._next_to_go()
            gone.append((victim, self.get(victim)))
            self.drop(victim)
        self._hold(key, value, size)
        return gone

    def _hold(self, key: Hashable, value: object, size: int) -> None:
        self._held[key] = value, size
        self._room -= size

    def _next_to_go(self) -> Hashable:
        return next(iter(self._held))


class Lottery(Bounded):
    """Lets any go, by lot. Players save in turn, so the oldest is the very one that is needed next."""

    def __init__(self, capacity: int) -> None:
        super().__init__(capacity)
        self._dice = Random(0)
        self._keys: list[Hashable] = []
        self._places: dict[Hashable, int] = {}

    def drop(self, key: Hashable) -> None:
        if key in self._places:
            super().drop(key)
            last = self._keys[-1]
            self._keys[self._places[key]], self._places[last] = last, self._places[key]
            del self._keys[-1], self._places[key]

    def _hold(self, key: Hashable, value: object, size: int) -> None:
        super()._hold(key, value, size)
        self._places[key] = len(self._keys)
        self._keys.append(key)

    def _next_to_go(self) -> Hashable:
        return self._dice.choice(self._keys)


class Recent:
    """The newest values are kept ready for use, and older ones packed, which makes room for many more."""

    def __init__(self, capacity: int) -> None:
        self.ready = Bounded(capacity // 3)
        self.packed = Lottery(capacity - capacity // 3)
