"""Writes the files for Bloom and Browser, without destroying any that the user has changed."""

import json
import time
from pathlib import Path

from kgplatform.files.saving import save
from kgplatform.integrations import bloom, browser
from kgplatform.integrations.search_phrases import phrases
from kgplatform.integrations.style import DomainStyle
from kgplatform.store.read.domain import Domain

_PERSPECTIVE = "perspective.json"


def contents(domain: Domain, folder: Path) -> dict[Path, str]:
    style, searches = DomainStyle(domain), phrases(domain)
    perspective = bloom.perspective(style, searches, _created(folder / _PERSPECTIVE))
    return {
        folder / _PERSPECTIVE: json.dumps(perspective, indent=2) + "\n",
        folder / "style.grass": browser.style_sheet(style),
        **{folder / "scripts" / name: text for name, text in browser.scripts(searches).items()},
    }


def write(files: dict[Path, str], *, overwrite: bool) -> list[Path]:
    return save({path: text.encode() for path, text in files.items()}, overwrite=overwrite)


def _created(perspective: Path) -> int:
    """Reuse the existing file's creation time, so that an unchanged domain gives the same file."""
    try:
        return int(json.loads(perspective.read_bytes())["createdAt"])
    except (OSError, ValueError, LookupError, TypeError):
        return time.time_ns() // 1_000_000
