"""Toads (1) move right and frogs (2) left, onto the next empty cell (0) or over one opponent."""


def valid(cells: list):
    return all(0 <= cell <= 2 for cell in cells)


def moves(cells: list, player):
    step = 1 if player == 1 else -1
    for i, cell in enumerate(cells):
        target = i + step
        if 0 <= target < len(cells) and cells[target] == 3 - player:
            target += step
        if cell == player and 0 <= target < len(cells) and cells[target] == 0:
            after = cells.copy()
            after[i] = 0
            after[target] = player
            yield after
