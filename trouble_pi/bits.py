"""Sets of small numbers, such as holes, held as integers with one bit a member."""

from collections.abc import Iterable, Iterator


def each(members: int) -> Iterator[int]:
    """The members of a set, lowest first."""
    while members:
        lowest = members & -members
        members ^= lowest
        yield lowest.bit_length() - 1


def mask(members: Iterable[int]) -> int:
    return sum({1 << member for member in members})
