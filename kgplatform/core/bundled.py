"""Finds the Cypher templates and the sample domains, in a wheel or in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent
_ROOT = _PACKAGE / "_bundled" if (_PACKAGE / "_bundled").is_dir() else _PACKAGE.parent

TEMPLATES = _ROOT / "cypher"
SAMPLES = _ROOT / "import"
DEFAULT_SAMPLE = SAMPLES / "python-programming"
