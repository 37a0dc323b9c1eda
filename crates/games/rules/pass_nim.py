"""Three-pile Nim with one shared pass, which is not allowed once every pile is empty."""


def valid(a, b, c):
    return min(a, b, c) >= 0


def start(a, b, c):
    return a, b, c, 1


def moves(a, b, c, can_pass):
    if can_pass and a + b + c > 0:
        yield a, b, c, 0
    for keep in range(a):
        yield keep, b, c, can_pass
    for keep in range(b):
        yield a, keep, c, can_pass
    for keep in range(c):
        yield a, b, keep, can_pass
