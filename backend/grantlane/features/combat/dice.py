"""Chris Doty-Humphrey's sfc32. It needs only 32-bit sums and shifts, so any language can repeat it."""

_MASK = 0xFFFFFFFF


class Dice:
    def __init__(self, seed: str) -> None:
        """The seed's four words of eight hex digits are the state."""
        self._a, self._b, self._c, self._count = (int(seed[at : at + 8], 16) for at in range(0, 32, 8))

    def below(self, limit: int) -> int:
        a, b, c = self._a, self._b, self._c
        drawn = (a + b + self._count) & _MASK
        self._count = (self._count + 1) & _MASK
        self._a = b ^ (b >> 9)
        self._b = (c + (c << 3)) & _MASK
        self._c = ((c << 21 | c >> 11) + drawn) & _MASK
        return drawn % limit
