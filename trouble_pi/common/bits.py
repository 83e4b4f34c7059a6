"""Sets of small numbers, such as holes, held as integers with one bit a member."""

from collections.abc import Iterable, Iterator
from functools import lru_cache


def each(members: int) -> Iterator[int]:
    """The members of a set, lowest first."""
    while members:
        lowest = members & -members
        members ^= lowest
        yield lowest.bit_length() - 1


@lru_cache(maxsize=256)
def listed(members: int) -> tuple[int, ...]:
    """The same, remembered: for a set that is asked about at every frame or reading."""
    return tuple(each(members))


def mask(members: Iterable[int]) -> int:
    return sum({1 << member for member in members})
