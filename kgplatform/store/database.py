"""The connection to Neo4j. Driver errors become ours here."""

import logging
import re
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, Protocol, TypeVar

import neo4j
from neo4j import exceptions

from kgplatform.core.errors import KgError, QueryError, ServerError
from kgplatform.core.settings import Address
from kgplatform.plan.evidence import Cypher

_OLDEST_SERVER = (5, 26)
_CONNECT_SECONDS = 5
_IDLE_SECONDS = 60
_RETRY_SECONDS = 60
_NO_LIMIT = 0
# After one of these, a database stays out of order until it is restarted.
_BREAKDOWNS = re.compile(
    "TransactionLogError|DatabaseUnavailable|ForbiddenOnReadOnlyDatabase"
    "|needs to be restarted|No space left on device"
)

_DRIVER_ERRORS = (exceptions.Neo4jError, exceptions.DriverError)

T = TypeVar("T")
Row = dict[str, Any]

# Without a handler, Python would print the server's notices about our own queries on stderr.
logging.getLogger("neo4j.notifications").addHandler(logging.NullHandler())


class ConnectionLostError(ServerError):
    """The server went away, or was never there."""


class Runner(Protocol):
    """Runs a statement: on its own, or inside a transaction."""

    def __call__(self, cypher: Cypher, /) -> list[Row]: ...


class Database:
    """Connects on first use. `locate` says where to, and starts the managed server if need be.

    `abandon` ends the managed server when its database has broken down.
    """

    def __init__(
        self,
        locate: Callable[[], Address],
        query_seconds: float,
        abandon: Callable[[], None] = lambda: None,
    ) -> None:
        self.query_seconds = query_seconds
        self._locate = locate
        self._abandon = abandon
        self._connection: tuple[neo4j.Driver, Address] | None = None
        self._connecting = threading.Lock()

    def close(self) -> None:
        with self._connecting:
            if self._connection:
                self._connection[0].close()
            self._connection = None

    def server_version(self) -> str:
        with self.session(write=False) as session:
            return session.run("RETURN 1").consume().server.agent

    def read(self, cypher: Cypher) -> list[Row]:
        """Run a read-only statement within the time limit."""
        return self.scan(cypher, self.query_seconds)

    def scan(self, cypher: Cypher, seconds: float = _NO_LIMIT) -> list[Row]:
        """Run a read-only statement of ours that takes as long as the domain is large."""
        return self._reconnecting(lambda: list(self.stream(cypher, seconds)))

    def _reconnecting(self, read: Callable[[], T]) -> T:
        try:
            return read()
        except ConnectionLostError:
            if self._connection is None:
                raise
            # Reading twice is harmless, and reconnecting brings a killed managed server back.
            self.close()
            return read()

    def stream(self, cypher: Cypher, seconds: float = _NO_LIMIT) -> Iterator[Row]:
        with self.session(write=False) as session:
            query = neo4j.Query(cypher.query, timeout=seconds)
            yield from _rows(session.run(query, _sent(cypher)))

    def write(self, cypher: Cypher) -> list[Row]:
        """Run one statement in a transaction of its own."""
        with self.session(write=True) as session:
            query = neo4j.Query(cypher.query, timeout=_NO_LIMIT)
            return list(_rows(session.run(query, _sent(cypher))))

    @contextmanager
    def transaction(self, *, commit: bool = True) -> Iterator[Runner]:
        """Commits at the end of the block. One that only holds locks passes `commit=False`."""
        with self.session(write=True) as session:
            transaction = session.begin_transaction(timeout=_NO_LIMIT)
            try:
                yield _runner(transaction)
                if commit:
                    transaction.commit()
            finally:
                # A lost connection has rolled back already, and must not hide why it was lost.
                with suppress(exceptions.DriverError):
                    transaction.close()

    def managed(self, work: Callable[[Runner], T]) -> T:
        """Run `work` in one of the driver's managed transactions.

        The driver runs it again after an error that may pass, such as a change of leader, in that
        transaction or in any other statement of `work`.
        """
        is_ours, failures = self.connection()[1].managed, list[KgError]()

        def attempt(transaction: neo4j.ManagedTransaction) -> T:
            try:
                return work(_runner(transaction))
            except KgError as error:
                cause = error.__cause__
                if not is_ours and isinstance(cause, _DRIVER_ERRORS) and cause.is_retryable():
                    raise cause from None
                failures.append(error)
                raise

        try:
            with self.session(write=True) as session:
                return session.execute_write(neo4j.unit_of_work(timeout=_NO_LIMIT)(attempt))
        except ConnectionLostError:
            if failures:  # The rollback found the connection lost, and must not hide why.
                raise failures[-1] from None
            raise

    def last_write(self) -> str:
        """A value that changes whenever any client commits a write to the database."""
        return self._reconnecting(self._bookmark)

    def _bookmark(self) -> str:
        driver, address = self.connection()
        # The reply depends on the bookmarks that are sent, which only a cluster needs.
        manager = driver.execute_query_bookmark_manager if address.uri.startswith("neo4j") else None
        with (
            self._translated(address),
            driver.session(
                database=address.database,
                default_access_mode=neo4j.READ_ACCESS,
                bookmark_manager=manager,
            ) as session,
        ):
            session.run("RETURN 1").consume()
            return " ".join(sorted(session.last_bookmarks().raw_values))

    @contextmanager
    def session(self, *, write: bool) -> Iterator[neo4j.Session]:
        driver, address = self.connection()
        with self._translated(address), _session(driver, address, write=write) as session:
            yield session

    def connection(self) -> tuple[neo4j.Driver, Address]:
        with self._connecting:
            if self._connection is None:
                address = self._locate()
                with self._translated(address):
                    self._connection = _open(address), address
            return self._connection

    @contextmanager
    def _translated(self, address: Address) -> Iterator[None]:
        try:
            yield
        except exceptions.Neo4jError as error:
            if address.managed and _is_breakdown(error):
                self._abandon()
                raise ConnectionLostError(
                    "Neo4j's database broke down. Run the command again to restart it. If this "
                    "repeats, see server/logs/debug.log in KG_HOME, or use `kg restore`."
                ) from error
            raise _server_said(error, address) from error
        except exceptions.BrokenRecordError as error:
            raise QueryError(
                "A value in the result is beyond what Python can hold, such as a year after 9999."
            ) from error
        except exceptions.DriverError as error:
            raise _out_of_reach(error, address) from error


def _session(driver: neo4j.Driver, address: Address, *, write: bool) -> neo4j.Session:
    return driver.session(
        database=address.database,
        default_access_mode=neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS,
        # On a cluster, this makes a load visible to the next question.
        bookmark_manager=driver.execute_query_bookmark_manager,
    )


def _open(address: Address) -> neo4j.Driver:
    # The managed server is known to be there, so a slow reply only means that it is busy.
    patience = 60 if address.managed else _CONNECT_SECONDS
    try:
        driver = neo4j.GraphDatabase.driver(
            address.uri,
            auth=(address.username, address.password) if address.password else None,
            connection_timeout=patience,
            connection_acquisition_timeout=patience,
            # A load balancer, such as Aura's, drops idle connections without a word.
            liveness_check_timeout=None if address.managed else _IDLE_SECONDS,
            telemetry_disabled=True,
            # Only a cluster has another server to try. The managed one is restarted by us.
            max_transaction_retry_time=0 if address.managed else _RETRY_SECONDS,
        )
    except (ValueError, exceptions.ConfigurationError) as error:
        raise ServerError(
            "NEO4J_URI is not a Neo4j address. Give one like neo4j://localhost:7687, and put "
            "the user and password in NEO4J_USERNAME and NEO4J_PASSWORD."
        ) from error
    try:
        _require_supported(driver, address)
        if address.uri.startswith("neo4j"):
            _catch_up(driver, address)
    except BaseException:
        driver.close()
        raise
    return driver


def _require_supported(driver: neo4j.Driver, address: Address) -> None:
    try:
        with _session(driver, address, write=False) as session:
            agent = session.run("RETURN 1").consume().server.agent
    except ValueError as error:  # The driver's way to say that a host name does not resolve.
        raise exceptions.ServiceUnavailable(str(error)) from error
    version = tuple(map(int, re.findall(r"\d+", agent.partition("/")[2])[:2]))
    if version < _OLDEST_SERVER:
        raise ServerError(f"{address.uri} runs {agent}; kgplatform needs Neo4j 5.26 or later.")


def _catch_up(driver: neo4j.Driver, address: Address) -> None:
    """Take the leader's bookmark, so that no replica answers from before another process's load."""
    # Without a leader, or the right to reach it, questions can still be answered.
    with (
        suppress(exceptions.DriverError, exceptions.Neo4jError),
        _session(driver, address, write=True) as session,
    ):
        session.run("RETURN 1").consume()


class _UnprintedList(list[Any]):
    """The driver makes text of all parameters for its log, even if that is off.

    For a batch of vectors, that takes thirty times as long as packing them.
    """

    def __repr__(self) -> str:
        return f"<{len(self)} items>"


def _sent(cypher: Cypher) -> dict[str, Any]:
    given = cypher.parameters.items()
    return {name: _UnprintedList(each) if isinstance(each, list) else each for name, each in given}


def _runner(transaction: neo4j.Transaction | neo4j.ManagedTransaction) -> Runner:
    return lambda cypher: list(_rows(transaction.run(cypher.query, _sent(cypher))))


def _rows(result: neo4j.Result) -> Iterator[Row]:
    keys = result.keys()
    return (dict(zip(keys, record, strict=True)) for record in result)


def _is_breakdown(error: exceptions.Neo4jError) -> bool:
    # An error about a statement may quote it, and it may say anything.
    is_quoting = isinstance(error, exceptions.ClientError) or ".Statement." in (error.code or "")
    return bool(_BREAKDOWNS.search(f"{error.code} {'' if is_quoting else error.message}"))


def _out_of_reach(error: BaseException, address: Address) -> ConnectionLostError:
    if address.managed:
        advice = "Run the command again to restart it; `kg server logs` may say why it stopped."
    elif _is_about_trust(error):
        advice = (
            "Its certificate is not trusted, or is for another host. Name your own authority's "
            "file in SSL_CERT_FILE, or use neo4j+ssc:// to encrypt without that check."
        )
    else:
        advice = (
            "Check that it runs and that NEO4J_URI is its Bolt address, "
            "or unset NEO4J_URI to use the managed server."
        )
    return ConnectionLostError(f"Cannot reach Neo4j at {address.uri}. {advice}")


def _is_about_trust(error: BaseException) -> bool:
    return "CERTIFICATE_VERIFY_FAILED" in "".join(traceback.format_exception(error))


def _server_said(error: exceptions.Neo4jError, address: Address) -> KgError:
    code = error.code or ""
    if isinstance(error, exceptions.AuthError) or "AuthenticationRateLimit" in code:
        advice = (
            "Its password no longer matches server/password in KG_HOME."
            if address.managed
            else "Check NEO4J_USERNAME and NEO4J_PASSWORD."
        )
        return ServerError(
            f"Neo4j at {address.uri} refused the password for '{address.username}'. {advice}"
        )
    if "DatabaseNotFound" in code and not address.managed:
        return ServerError(f"{error.message} Check NEO4J_DATABASE.")
    if "NotALeader" in code or "DatabaseUnavailable" in code:
        return ConnectionLostError(
            f"Neo4j at {address.uri} cannot take this now: {error.message} "
            "For a cluster, NEO4J_URI must start with neo4j:// or neo4j+s://."
        )
    if "TransactionTimedOut" in code:
        return QueryError(
            "The query was stopped at the time limit. Narrow it, or raise KG_QUERY_TIMEOUT."
        )
    if "OutOfMemory" in code and address.managed:
        return QueryError(
            "Neo4j ran out of memory. Narrow the query, or run `kg server stop` and set "
            "KG_SERVER_HEAP to a larger size, such as 4g."
        )
    return QueryError(error.message or code)
