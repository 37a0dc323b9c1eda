"""Lower a number by one, wiping off a zero, or merge two numbers. No table fits, since the row shrinks."""
from sprague import Multiset


def moves(board: Multiset):
    for i, number in enumerate(board):
        rest = board[:i] + board[i + 1:]
        yield rest + (number - 1,) if number > 1 else rest
        for j in range(i):
            yield rest[:j] + (rest[j] + number,) + rest[j + 1:]
