"""Take at most twice what the opponent just took; the first move may not take everything."""


def valid(stones):
    return stones >= 0


def start(stones):
    return stones, stones - 1


def moves(stones, limit):
    for take in range(1, min(limit, stones) + 1):
        yield stones - take, min(2 * take, stones - take)
