"""Turn one coin from heads (1) to tails (0) and, if you like, turn over one coin to its left."""


def valid(coins: list):
    return all(0 <= coin <= 1 for coin in coins)


def moves(coins: list):
    for right, coin in enumerate(coins):
        if coin == 1:
            after = coins.copy()
            after[right] = 0
            yield after
            for left in range(right):
                both = after.copy()
                both[left] = 1 - both[left]
                yield both
