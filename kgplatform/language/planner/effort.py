"""Bounds the work spent on one question, since its parses can multiply without end."""

_MOST_STEPS = 12_000


class TangledError(Exception):
    """The question has more ways to be read than are worth trying."""


class Effort:
    def __init__(self) -> None:
        self._steps = 0

    def spend(self) -> None:
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise TangledError
