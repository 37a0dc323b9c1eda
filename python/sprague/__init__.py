"""The names that rule files import, so that editors, type checkers and CPython understand them.

The `sprague` program compiles rule files itself, and does not use this module.
"""

from typing import TYPE_CHECKING, NamedTuple

__all__ = ["Multiset", "forced", "split"]

if TYPE_CHECKING:
    # Rules build the next position as a plain tuple, and hand it to helpers that take a `Multiset`.
    Multiset = tuple[int, ...]
else:

    class Multiset(tuple):
        """Annotates a row whose order does not matter. `moves` receives it as an ascending tuple."""


class _Move(NamedTuple):
    parts: tuple[object, ...]
    forced: bool


def split(*positions: object) -> _Move:
    """The move that leaves these independent positions, each a value or a tuple of its fields."""
    return _Move(positions, forced=False)


def forced(*fields: object) -> _Move:
    """The move to a position in which the opponent must make the next move."""
    return _Move((fields[0] if len(fields) == 1 else fields,), forced=True)
