"""Wythoff's game, over a constant list of directions."""

DIRECTIONS = [(1, 0), (0, 1), (1, 1)]


def moves(a, b):
    for da, db in DIRECTIONS:
        for k in range(1, max(a, b) + 1):
            if k * da <= a and k * db <= b:
                yield a - k * da, b - k * db
