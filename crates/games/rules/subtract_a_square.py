"""Take a square number of stones from one pile."""
from math import isqrt


def valid(pile):
    return pile >= 0


def moves(pile):
    for root in range(1, isqrt(pile) + 1):
        yield pile - root * root
