"""Take the same number of stones from one, two or all of three piles (Project Euler 260)."""


def valid(x, y, z):
    return min(x, y, z) >= 0


def moves(x, y, z):
    for k in range(1, x + 1):
        yield x - k, y, z
    for k in range(1, y + 1):
        yield x, y - k, z
    for k in range(1, z + 1):
        yield x, y, z - k
    for k in range(1, min(x, y) + 1):
        yield x - k, y - k, z
    for k in range(1, min(x, z) + 1):
        yield x - k, y, z - k
    for k in range(1, min(y, z) + 1):
        yield x, y - k, z - k
    for k in range(1, min(x, y, z) + 1):
        yield x - k, y - k, z - k
