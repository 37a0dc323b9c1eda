"""Take any number of stones from one pile."""


def valid(pile):
    return pile >= 0


def moves(pile):
    yield from range(pile)
