"""Settings, read from the environment once."""

import math
import os
import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import platformdirs

from kgplatform.core.errors import KgError, UsageError

DEFAULT_EMBEDDER = "all-MiniLM-L6-v2"
DEFAULT_RESULT_LIMIT = 1_000
DEFAULT_ROW_LIMIT = 100_000
DEFAULT_QUERY_SECONDS = 30.0

_EFFORTS = ("none", "minimal", "low", "medium", "high", "xhigh", "max")


@dataclass(frozen=True)
class Address:
    """Where a Neo4j server is, and how to sign in."""

    uri: str
    username: str
    password: str | None = field(repr=False)
    database: str | None = None
    managed: bool = False


@dataclass(frozen=True)
class ModelSettings:
    """`price` is dollars for a million input tokens and a million output tokens.

    `context` and `idle_seconds` are for a local model.
    """

    name: str | None
    seconds: float
    question_seconds: float
    max_tokens: int | None
    concurrency: int
    cache: bool
    price: tuple[float, float] | None
    effort: str | None
    context: int
    idle_seconds: float

    @classmethod
    def from_environment(cls) -> "ModelSettings":
        cap = "KG_MODEL_MAX_TOKENS"
        return cls(
            name=_variable("KG_MODEL"),
            seconds=_positive("KG_MODEL_TIMEOUT", 600),
            question_seconds=_positive("KG_QUESTION_TIMEOUT", 600),
            max_tokens=math.ceil(_positive(cap, 0)) if _variable(cap) else None,
            concurrency=math.ceil(_positive("KG_MODEL_CONCURRENCY", 4)),
            cache=(_variable("KG_MODEL_CACHE") or "").lower() not in ("off", "0", "false", "no"),
            price=_price("KG_MODEL_PRICE"),
            effort=_choice("KG_MODEL_EFFORT", _EFFORTS),
            context=math.ceil(_positive("KG_MODEL_CONTEXT", 8_192)),
            idle_seconds=_positive("KG_MODEL_IDLE", 900),
        )


@dataclass(frozen=True)
class Settings:
    home: Path
    cache: Path
    model: ModelSettings
    own_server: Address | None = None
    embedder: str | None = None
    query_seconds: float = DEFAULT_QUERY_SECONDS
    server_heap: str | None = None
    maven_mirror: str | None = None
    synonyms: Path | None = None

    @classmethod
    def from_environment(cls) -> "Settings":
        uri = _variable("NEO4J_URI")
        own_server = uri and Address(
            uri,
            _variable("NEO4J_USERNAME") or "neo4j",
            os.environ.get("NEO4J_PASSWORD") or None,
            _variable("NEO4J_DATABASE"),
        )
        return cls(
            home=_folder("KG_HOME", platformdirs.user_data_dir("kgplatform")),
            cache=_folder("KG_CACHE", platformdirs.user_cache_dir("kgplatform")),
            model=ModelSettings.from_environment(),
            own_server=own_server or None,
            embedder=_variable("KG_EMBEDDER"),
            query_seconds=_positive("KG_QUERY_TIMEOUT", DEFAULT_QUERY_SECONDS),
            server_heap=_variable("KG_SERVER_HEAP"),
            maven_mirror=_variable("KG_MAVEN_MIRROR"),
            synonyms=Path(path).expanduser() if (path := _variable("KG_SYNONYMS")) else None,
        )

    def overridden(
        self, home: str | Path | None, uri: str | None, model: str | None, **login: str | None
    ) -> "Settings":
        """These settings, with what a program gave to `KnowledgeBase` in their place."""
        given: dict[str, Any] = {key: value for key, value in login.items() if value is not None}
        # The environment's password is for the environment's server, and goes to no other.
        own = Address(uri, "neo4j", None) if uri else self.own_server if home is None else None
        if given and not own:
            raise UsageError(f"{', '.join(given)} needs a server of your own: give uri too.")
        return replace(
            self,
            home=self.home if home is None else Path(home).expanduser().resolve(),
            own_server=own and replace(own, **given),
            model=self.model if model is None else replace(self.model, name=model),
        )


def _variable(name: str) -> str | None:
    return os.environ.get(name, "").strip() or None


def _folder(name: str, default: str) -> Path:
    return Path(_variable(name) or default).expanduser().resolve()


def _positive(name: str, default: float) -> float:
    text = _variable(name)
    try:
        number = float(text or default)
    except ValueError:
        number = math.nan
    if not 0 < number < math.inf:
        raise KgError(f"{name} is '{text}'. Set it to a number above zero.")
    return number


def _choice(name: str, choices: tuple[str, ...]) -> str | None:
    if (text := _variable(name)) and text.lower() not in choices:
        raise KgError(f"{name} is '{text}'. Set it to one of {', '.join(choices)}.")
    return text and text.lower()


def _price(name: str) -> tuple[float, float] | None:
    if (text := _variable(name)) is None:
        return None
    if not (match := re.fullmatch(r"(\d*\.?\d+) *, *(\d*\.?\d+)", text)):
        raise KgError(f"{name} is '{text}'. Set it to two prices, for input and output, like 3,15.")
    return float(match[1]), float(match[2])
