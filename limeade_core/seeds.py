"""Randomness derived from keys, so that neither order nor worker count changes a result."""

from hashlib import blake2b

import numpy as np


def digest(*keys: object) -> int:
    """A 64-bit number that depends on the keys' text alone."""
    return int.from_bytes(blake2b("\x1f".join(map(str, keys)).encode(), digest_size=8).digest())


def generator(*keys: object) -> np.random.Generator:
    return np.random.default_rng(digest(*keys))
