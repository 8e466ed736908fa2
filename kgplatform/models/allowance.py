"""What one question may take of a model."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from kgplatform.core.errors import ModelError


@dataclass
class Allowance:
    """`seconds` is for all the replies together. `is_brief` says that none needs to be long."""

    seconds: float = math.inf
    is_brief: bool = False
    spent: float = 0.0

    @contextmanager
    def call(self, timeout: float) -> Iterator[float]:
        """Time one call, and give the seconds that it may take.

        A backend enters this last, so that waiting for a turn or for a download is not counted.
        """
        started, left = time.monotonic(), self.seconds - self.spent
        if left <= 0:
            raise self._used_up()
        try:
            yield min(timeout, left)
        except ModelError:
            if time.monotonic() - started >= left:
                raise self._used_up() from None
            raise
        finally:
            self.spent += time.monotonic() - started

    def _used_up(self) -> ModelError:
        return ModelError(
            f"The model took over {self.seconds:g} seconds on this question. "
            "Raise KG_QUESTION_TIMEOUT."
        )
