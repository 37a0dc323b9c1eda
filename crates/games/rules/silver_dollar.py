"""Slide one coin left along a strip of cells 0, 1, 2, ..., never onto or past another coin."""
from sprague import Multiset


def valid(cells: Multiset):
    return len(set(cells)) == len(cells) and all(cell >= 0 for cell in cells)


def moves(cells: Multiset):
    for i, cell in enumerate(cells):
        for target in range(cells[i - 1] + 1 if i > 0 else 0, cell):
            yield cells[:i] + (target,) + cells[i + 1:]
