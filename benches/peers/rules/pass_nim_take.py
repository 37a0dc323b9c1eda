"""Nim with a pass, by what is taken, with the pass as the first field."""


def start(a, b, c):
    return True, a, b, c


def moves(can_pass, a, b, c):
    for take in range(c, 0, -1):
        yield can_pass, a, b, c - take
    for take in range(1, a + 1):
        yield can_pass, a - take, b, c
    for take in range(b):
        yield can_pass, a, b - take - 1, c
    if can_pass and (a or b or c):
        yield False, a, b, c
