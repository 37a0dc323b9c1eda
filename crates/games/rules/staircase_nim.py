"""Move any number of coins from one stair to the stair below; from the first stair they leave the game."""


def valid(stairs: list):
    return all(coins >= 0 for coins in stairs)


def moves(stairs: list):
    for i, coins in enumerate(stairs):
        for moved in range(1, coins + 1):
            after = stairs.copy()
            after[i] -= moved
            if i > 0:
                after[i - 1] += moved
            yield after
