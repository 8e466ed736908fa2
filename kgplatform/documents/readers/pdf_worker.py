"""Writes a PDF's text and bookmarks as JSON. `pdf.py` runs it as a program, to bound its memory."""

import json
import sys
from contextlib import closing
from pathlib import Path
from typing import Any


def contents(source: str) -> dict[str, Any]:
    import pypdfium2

    try:
        with closing(pypdfium2.PdfDocument(source)) as document:
            bookmarks = [
                (target.get_index(), mark.level, mark.get_title())
                for mark in document.get_toc()
                if (target := mark.get_dest())
            ]
            return {"pages": [_text(page) for page in document], "bookmarks": bookmarks}
    except pypdfium2.PdfiumError as error:
        return {"error": error.err_code}


def _text(page: Any) -> str:
    with closing(page), closing(page.get_textpage()) as layer:
        return str(layer.get_text_range())


if __name__ == "__main__":
    found = json.dumps(contents(sys.argv[1]), ensure_ascii=False)
    Path(sys.argv[2]).write_bytes(found.encode(errors="replace"))
