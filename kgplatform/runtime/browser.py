"""Neo4j Browser's files, and the settings with which the managed server serves them."""

import hashlib
import shutil
import zipfile
from pathlib import Path

from kgplatform.core.settings import Settings
from kgplatform.runtime import disk, jars

_LOCK_FILE = Path(__file__).with_name("browser.lock")
_PAGES, _PREVIEW = "browser/", "browser/preview/"  # The preview is another program, and unused.
_SETTINGS = """\
server.http.enabled=true
server.http.listen_address=127.0.0.1:{port}
server.http.advertised_address=127.0.0.1:{port}
browser.remote_content_hostname_whitelist=127.0.0.1
browser.post_connect_cmd=style {style}
dbms.security.http_static_content_security_policy_header={policy}
"""
# No setting of Community stops Browser's calls to Sentry, Segment and Canny. This policy does.
_POLICY = (
    "default-src 'self'; img-src 'self' data:; font-src 'self' data:; "
    "style-src 'self' 'unsafe-inline'; connect-src 'self' ws://127.0.0.1:{bolt_port}; "
    "base-uri 'none'; object-src 'none'; frame-ancestors 'none'"
)


class BrowserFiles:
    """`folder` goes on the server's class path. It is unpacked, so that our style can join it."""

    def __init__(self, server_home: Path) -> None:
        (self._jar,) = jars.pinned_jars(_LOCK_FILE)
        self.folder = server_home / f"browser-{self._jar.version}"

    def unpack(self, settings: Settings) -> None:
        if self.folder.exists():
            return
        cache, draft = settings.cache / "jars", self.folder.with_name("browser.draft")
        (path,) = jars.fetch([self._jar], cache, settings.maven_mirror, "Neo4j Browser")
        shutil.rmtree(draft, ignore_errors=True)
        with disk.writing_to(draft), zipfile.ZipFile(path) as jar:
            pages = (name for name in jar.namelist() if name.startswith(_PAGES))
            jar.extractall(draft, [name for name in pages if not name.startswith(_PREVIEW)])
        draft.rename(self.folder)

    def settings(self, port: int, bolt_port: int, password: str) -> str:
        style = address(port) + _style_name(password)
        return _SETTINGS.format(port=port, style=style, policy=_POLICY.format(bolt_port=bolt_port))

    def write_style(self, style: str, password: str) -> None:
        """Browser takes this style each time that it signs in."""
        with disk.writing_to(self.folder):
            (self.folder / _PAGES / _style_name(password)).write_text(style, encoding="utf-8")


def address(port: int) -> str:
    return f"http://127.0.0.1:{port}/{_PAGES}"


def _style_name(password: str) -> str:
    """Pages are served to anyone, and the style names the labels, so its name cannot be guessed."""
    return f"{hashlib.sha256(f'style {password}'.encode()).hexdigest()}.grass"
