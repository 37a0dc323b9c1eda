"""Project Euler 260, over the seven directions."""
from itertools import product


def moves(x, y, z):
    for dx, dy, dz in product((0, 1), repeat=3):
        if dx or dy or dz:
            most = min(p for p, d in zip((x, y, z), (dx, dy, dz)) if d)
            for n in range(1, most + 1):
                yield x - n * dx, y - n * dy, z - n * dz
