"""Take any numbers of stones from at least one and at most K piles."""
from itertools import combinations, product

from sprague import Multiset

K = 2


def valid(piles: Multiset):
    return all(pile >= 0 for pile in piles)


def moves(piles: Multiset):
    for count in range(1, min(K, len(piles)) + 1):
        for chosen in combinations(range(len(piles)), count):
            yield from reduced(piles, chosen)


def reduced(piles, chosen):
    for kept in product(*[range(piles[i]) for i in chosen]):
        after = list(piles)
        for i, keep in zip(chosen, kept):
            after[i] = keep
        yield after
