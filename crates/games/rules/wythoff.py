"""Take any number of stones from one pile, or the same number from both."""


def valid(a, b):
    return min(a, b) >= 0


def moves(a, b):
    for k in range(1, a + 1):
        yield a - k, b
    for k in range(1, b + 1):
        yield a, b - k
    for k in range(1, min(a, b) + 1):
        yield a - k, b - k
