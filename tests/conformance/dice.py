"""Random choices that a seed fixes on every Python release and platform."""

from __future__ import annotations

import hashlib


class Dice:
    """Draws from SHA-256 in integer arithmetic; the random module promises neither."""

    def __init__(self, seed):
        self._seed = seed
        self._draws = 0

    def between(self, low, high):
        """Both ends included."""
        self._draws += 1
        digest = hashlib.sha256(f"{self._seed}/{self._draws}".encode()).digest()
        return low + int.from_bytes(digest[:16], "big") % (high - low + 1)

    def spread(self, low, high):
        """Like `between`, with every order of magnitude about equally likely."""
        bits = self.between(low.bit_length(), high.bit_length())
        return self.between(max(low, 1 << bits >> 1), min(high, (1 << bits) - 1))

    def chance(self, percent):
        return self.between(1, 100) <= percent

    def choice(self, items):
        return items[self.between(0, len(items) - 1)]

    def sample(self, items, count):
        """Returns `count` different items, in random order."""
        items = list(items)
        return [items.pop(self.between(0, len(items) - 1)) for _ in range(count)]
