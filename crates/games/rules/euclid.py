"""Subtract a multiple of the smaller number from the larger. Whoever makes a zero wins."""


def valid(a, b):
    return min(a, b) >= 0


def moves(a, b):
    if 0 < b <= a:
        for left in range(a - b, -1, -b):
            yield left, b
    if 0 < a <= b:
        for left in range(b - a, -1, -a):
            yield a, left
