"""Nim with a pass, with the piles in a row."""


def start(a, b, c):
    return (a, b, c), 1


def moves(piles: tuple, can_pass):
    if can_pass and sum(piles) > 0:
        yield piles, 0
    for i, pile in enumerate(piles):
        for keep in range(pile):
            yield piles[:i] + (keep,) + piles[i + 1:], can_pass
