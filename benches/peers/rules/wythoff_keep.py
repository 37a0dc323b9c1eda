"""Wythoff's game, by what is kept, with the diagonal behind a guard."""


def moves(a, b):
    for keep in range(b - 1, -1, -1):
        yield a, keep
    for k in range(1, a + 1):
        yield a - k, b
        if k <= b:
            yield a - k, b - k
