"""Sets Neo4j Browser up on the managed server: its style, its connection and a first query."""

from urllib.parse import quote, urlencode

from kgplatform.core.errors import ServerError
from kgplatform.integrations import browser
from kgplatform.integrations.style import DomainStyle
from kgplatform.runtime.browser import BrowserFiles
from kgplatform.runtime.managed import ManagedServer
from kgplatform.store.catalog import Catalog
from kgplatform.store.cypher.syntax import inline_parameters
from kgplatform.store.cypher.templates import template

# Browser decodes its address before it splits it at these, so they go as Cypher's own escapes.
_SEPARATORS = {ord("&"): "\\u0026", ord("#"): "\\u0023"}


def prepare(server: ManagedServer, catalog: Catalog, domain: str | None) -> str:
    """Return the address that opens on a domain, or on the first. It holds no password."""
    records = catalog.records()
    shown = catalog.open(domain or records[0].name)
    others = (catalog.open(record.name) for record in records if record.name != shown.name)
    # Domains may share a label, and the last style to name it wins.
    style = browser.style_as_json([DomainStyle(each) for each in (*others, shown)])
    status, address = server.status(), server.browser_address()
    if not (address and status.uri and status.password):
        raise ServerError("Neo4j was stopped just after it started. Run the command again.")
    BrowserFiles(server.home).write_style(style, status.password)
    query = template("bloom/overview").fill(node=shown.scope.node("n"), other=shown.scope.node("m"))
    query = inline_parameters(query, {"domain": shown.name}).translate(_SEPARATORS)
    login = status.uri.replace("://", f"://{status.username}@")
    parameters = {"dbms": login, "cmd": "edit", "arg": query}
    return f"{address}?{urlencode(parameters, quote_via=quote)}"
