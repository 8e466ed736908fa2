"""Reads a database's URL, and keeps its password out of whatever is stored or printed."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote, quote_plus

from kgplatform.core.errors import UsageError

if TYPE_CHECKING:
    from sqlalchemy import URL

# Any other part of the query string may be a secret, under whatever name its driver uses.
_HARMLESS = {"host", "port", "user", "dbname", "service", "options", "sslmode", "driver", "charset"}
_SECRET = re.compile(r"pass|pwd|secret|token|key|credential|connect$|dsn", re.IGNORECASE)
_MALFORMED = (
    "The database's URL cannot be read. Write it as postgresql://USER:PASSWORD@HOST/DATABASE, "
    "in a string, with %40 for an @ in the password."
)


def is_url(place: str | Path) -> bool:
    """Whether this is meant as a URL, even a mistyped one, which must not be echoed as a path."""
    text = str(place)
    looks_so = re.match(r"\s*[A-Za-z][\w+.:-]+:/|[^/@]+:.*@", text)
    return bool(looks_so) and ("://" in text or not Path(text).exists())


def without_password(place: str | Path) -> str:
    return str(DatabaseUrl.parse(str(place)) if is_url(place) else place)


@dataclass(frozen=True)
class DatabaseUrl:
    url: "URL" = field(repr=False)

    @classmethod
    def parse(cls, text: str) -> "DatabaseUrl":
        from sqlalchemy import make_url
        from sqlalchemy.exc import ArgumentError

        try:
            url = make_url(text.strip())
        except (ArgumentError, ValueError):
            url = None  # The error is raised outside this block, since the library's quotes it.
        # After a bare @ in a password, the rest of it would be taken for the host, and shown.
        if url is None or "@" in text.partition("://")[2].partition(":")[2].partition("@")[2]:
            raise UsageError(_MALFORMED)
        if re.search(r"\?.*=", f"{url.username}{url.password}") and "?" in text.partition("@")[0]:
            raise UsageError(_MALFORMED)
        if url.drivername in ("postgres", "postgresql"):
            url = url.set(drivername="postgresql+psycopg")
        return cls(url)

    def __str__(self) -> str:
        from sqlalchemy import URL

        url = self.url
        query = {key: value for key, value in url.query.items() if key.lower() in _HARMLESS}
        driver = url.drivername.removesuffix("+psycopg")
        return str(URL.create(driver, url.username, None, url.host, url.port, url.database, query))

    @property
    def name(self) -> str:
        named = self.url.database or self.url.normalized_query.get("dbname", ("",))[0]
        return Path(named).stem if "/" in named else named or self.url.host or "database"

    @property
    def sqlite_file(self) -> Path | None:
        if self.url.get_backend_name() != "sqlite":
            return None
        return Path((self.url.database or "").removeprefix("file:")).expanduser()

    def without_secrets(self, message: str) -> str:
        """Hides the password in a driver's message, however it is spelt there."""
        query = self.url.normalized_query
        secrets = [self.url.password, *(v for k in query if _SECRET.search(k) for v in query[k])]
        for secret in sorted(filter(None, secrets), key=len, reverse=True):
            for spelling in (secret, quote(secret, safe=""), quote_plus(secret)):
                message = message.replace(spelling, "***")
        return message
