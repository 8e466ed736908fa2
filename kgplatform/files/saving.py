"""Saves files, and replaces an existing one that differs only when told to."""

import filecmp
import json
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from kgplatform.core.errors import KgError


@contextmanager
def publishing(folder: Path, *, overwrite: bool) -> Iterator[tuple[Path, list[Path]]]:
    """Yields a scratch folder to write in, and a list that receives the files' final paths.

    On exit they all move into `folder`. If one would replace a file that differs, none does.
    """
    folder.mkdir(parents=True, exist_ok=True)
    published: list[Path] = []
    with tempfile.TemporaryDirectory(dir=folder, prefix=".") as name:
        scratch = Path(name)
        yield scratch, published
        files = sorted(filter(Path.is_file, scratch.rglob("*")), key=lambda f: (len(f.parts), f))
        targets = {file: folder / file.relative_to(scratch) for file in files}
        for file, target in targets.items():
            if not overwrite and target.exists() and not filecmp.cmp(file, target, shallow=False):
                raise in_the_way(target)
        for file, target in targets.items():
            target.parent.mkdir(exist_ok=True)
            published.append(file.replace(target))


def save(files: Mapping[Path, bytes], *, overwrite: bool) -> list[Path]:
    """Writes all the files, or none if one would replace a file that differs.

    They are written in place, so that a path may be a link or /dev/stdout.
    """
    for path, content in files.items():
        if not overwrite and path.is_file() and path.read_bytes() != content:
            raise in_the_way(path)
    for path, content in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return list(files)


def in_the_way(path: Path) -> KgError:
    return KgError(f"{path} exists, and would be changed. Choose another name, or use --force.")


def write_json(path: Path, value: Mapping[str, object]) -> None:
    path.write_text(json.dumps(value, ensure_ascii=False, indent=2) + "\n", encoding="utf-8")
