"""Take any number of stones from one pile, or split a pile in two."""
from sprague import split


def valid(pile):
    return pile >= 0


def moves(pile):
    yield from range(pile)
    for left in range(1, pile // 2 + 1):
        yield split(left, pile - left)
