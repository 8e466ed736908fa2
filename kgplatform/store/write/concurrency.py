"""Writes the batches of a staged copy two at a time, since one transaction uses only one core."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

from kgplatform.plan.evidence import Cypher
from kgplatform.store.database import Database, Row

_AT_ONCE = 2
_ATTEMPTS = 20


def write_each(database: Database, statements: Iterable[Cypher]) -> Iterator[list[Row]]:
    """Yield the rows of each in order. However this ends, no statement is left running."""
    from tenacity import retry, retry_if_exception, stop_after_attempt, wait_random

    # Batches that share nodes can deadlock. Neo4j then rolls one back, and the other goes on.
    write = retry(
        retry=retry_if_exception(_is_deadlock),
        stop=stop_after_attempt(_ATTEMPTS),
        wait=wait_random(0.1, 1),
        reraise=True,
    )(database.write)
    running: deque[Future[list[Row]]] = deque()
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        for cypher in statements:
            running.append(pool.submit(write, cypher))
            if len(running) > _AT_ONCE:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def _is_deadlock(error: BaseException) -> bool:
    return "DeadlockDetected" in str(getattr(error.__cause__, "code", ""))
